"""Coordinated verb phrases and predicates: the second gets a subject, and any auxiliary that it shared."""

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.conjuncts import (
    Conjuncts,
    both_halves,
    by_parse,
    has_loose_end,
    is_correlated,
    is_verb_second,
    may_continue_subclause,
)
from annotator.analysis.simplification.draft import NOMINAL, Draft, Split, Trigger
from annotator.analysis.simplification.nouns import (
    agrees,
    core,
    determiners,
    is_person,
    is_plural,
    is_predicate,
    wants_plural,
)
from annotator.analysis.simplification.reference import subject_again
from annotator.analysis.simplification.scope import (
    conditions,
    is_asserted,
    is_conditional,
    is_negated,
)
from annotator.analysis.simplification.verbs import may_be_past

_SELDOM_PASSIVE = lexicon.words(
    """die become remain live grow go come arrive rise fall last appear serve work graduate retire stay emerge
    have receive begin continue return move play win reach peak debut join spend attend study settle try
    decide act refuse attempt seek fail manage agree travel start compete sail"""
)
_OPENERS = lexicon.words("then thus so therefore hence")


def split_verb_phrases(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    found = by_parse(draft, trigger)
    if not found or not _shares_subject(draft, found) or not _keeps_meaning(draft, trigger, found):
        return None
    _, right, first, second = found
    is_verbless = draft.upos(second) not in ("VERB", "AUX") and not draft.dependents(second, "cop", "aux")
    # Against the sign, only a verb form that cannot be a noun or an adjective counts.
    is_sure = draft.xpos(second) == "VBD" or draft.dependents(second, "aux", "cop", "obj")
    if not (is_verbless or is_sure or trigger.label in ("CEV", "CMV1")):
        return None
    helpers = (_shared_copula if is_verbless else _shared_auxiliaries)(draft, found)
    if helpers is None or _shares_complement(draft, trigger, found):
        return None
    if not trigger.is_certain and may_continue_subclause(draft, trigger, found):
        return None
    if not (subject := subject_again(draft, first, schemes, trigger.first)):
        return None
    if is_verbless and draft.word(trigger.last) == "and" and "also" not in draft.words(right[:2]):
        helpers.insert(1, draft.add("also", "ADV", "RB", "advmod"))
    leads = _lead(draft, found, bool(helpers))
    body = [*right[:leads], *subject.words, *helpers, *right[leads:]]
    attach = {subject.head: (second, "nsubj")} | {each: (second, draft.tokens[each].rel) for each in helpers}
    return both_halves("verb-phrases", draft, trigger, found, schemes, body, attach)


def _lead(draft: Draft, found: Conjuncts, has_helpers: bool) -> int:
    """How many words of the second conjunct go in front of its new subject."""
    start = found.right.start
    if draft.upos(start) == "ADP" or draft.word(start + 1) == ",":
        return draft.verbs(found.second)[0] - start if draft.upos(found.second) == "VERB" else 0
    precedes_auxiliary = has_helpers or draft.upos(start + 1) == "AUX"
    return int(draft.word(start) == "so" or (draft.word(start) in _OPENERS and precedes_auxiliary))


def _shares_subject(draft: Draft, found: Conjuncts) -> bool:
    left, right, first, second = found
    return (
        draft.is_clause(first)
        and draft.rel(second) == "conj"
        and draft.subject(second) is None
        and not draft.dependents(second, "mark")
        and len(right) > 1
        # The first half would be a list without its "and".
        and all(draft.dependents(each, "cc") for each in draft.dependents(first, "conj") if each < second)
        and not has_loose_end(draft, found)
        and (draft.lang == "en" or (first == draft.root and is_verb_second(draft, left, first)))
    )


def _keeps_meaning(draft: Draft, trigger: Trigger, found: Conjuncts) -> bool:
    _, right, first, second = found
    word, lacks_tense = draft.word(trigger.last), draft.finite(second) is None
    is_contrast = word in lexicon.BUT[draft.lang]
    # After a negation, "but" mostly corrects rather than contrasts.
    corrects = is_contrast and (
        draft.lang == "nl"
        or bool(draft.words(right[:3]) & {"rather", "instead"} or draft.dependents(first, "cop"))
    )
    return is_asserted(draft, first) and not (
        word in lexicon.OR[draft.lang]
        or (is_negated(draft, first) and (lacks_tense or corrects))
        or is_conditional(draft, first)
        or (conditions(draft, second) and lacks_tense and not is_contrast)
        or is_correlated(draft, found)
        or "both" in draft.words(draft.children[first])
    )


def _shares_complement(draft: Draft, trigger: Trigger, found: Conjuncts) -> bool:
    """As in "washed and dried the cups"."""
    last, first, second = found.left[-1], found.first, found.second
    if draft.lang == "nl":
        return draft.is_finite(last) and first in (last, draft.head(last))
    if last != first and last in draft.dependents(first, "conj") and draft.upos(last) == "VERB":
        return True
    if draft.upos(last) == "ADP":
        return draft.rel(last) != "compound"
    has_own_voice = draft.dependents(first, "aux:pass") and (
        draft.dependents(second, "obj", "xcomp", "aux", "cop") or draft.lemma(second) in _SELDOM_PASSIVE
    )
    return (
        last == first and draft.upos(first) == "VERB" and not has_own_voice and trigger.first == trigger.last
    )


def _shared_copula(draft: Draft, found: Conjuncts) -> list[int] | None:
    """As in "Hove is a town in Sussex and a resort": each noun has an article, the first a modifier."""
    left, right, first, second = found
    subject = draft.dependent(first, "nsubj")
    is_described = draft.upos(second) in NOMINAL and determiners(draft, second) and len(right) > 2
    is_defined = (is_predicate(draft, first) and determiners(draft, first)) or (
        draft.word(first) == "one" and draft.dependents(first, "cop") and first == draft.root
    )
    if not is_defined or draft.head(second) != first or draft.dependents(second, "case"):
        return None
    if (
        not (is_described or draft.word(second) in ("one", "part", "home"))
        or core(draft, first).stop == left.stop
    ):
        return None
    if subject is None or is_plural(draft, subject) or is_plural(draft, second) or draft.lang != "en":
        return None
    is_list = draft.dependents(first, "conj") != [second] or draft.words(left) & {"between", "both"}
    return None if is_list or right.stop < draft.size else draft.verbs(first)[:-1]


def _shared_auxiliaries(draft: Draft, found: Conjuncts) -> list[int] | None:
    """Those of the first verb that the second needs too; None if that is unclear."""
    left, right, first, second = found
    own, verb, subject = draft.verbs(second)[0], draft.finite(first), draft.subject(first)
    assert verb is not None and subject is not None
    if draft.lang == "nl":
        is_same_number = draft.xpos(right.start).endswith("|mv") == draft.xpos(verb).endswith("|mv")
        # After "daar scheen de zon en", the "object" of "stroomde het water" is its subject.
        may_have_subject = subject > verb and draft.word(right.start + 1) in ("de", "het")
        return [] if draft.finite(second) == right.start and is_same_number and not may_have_subject else None
    has_stray_word = any(draft.upos(each) not in ("ADV", "PUNCT", "PART") for each in range(right.start, own))
    if (has_stray_word and (draft.upos(right.start) != "ADP" or draft.upos(second) != "VERB")) or draft.word(
        own + 1
    ) == "-":
        return None
    has_infinitive = any(draft.xpos(each) == "TO" for each in left)
    # In "the aim is finding and selling it" the verbs are gerunds, with no auxiliary to share.
    is_actor = draft.upos(subject) != "NOUN" or is_person(draft, subject) or is_plural(draft, subject)
    tag, helpers = draft.xpos(own), [each for each in draft.verbs(first) if each != first]
    if tag in ("VBD", "VBN") and own == second:
        shared = _past_or_participle(draft, found, helpers)
    elif tag == "VB" or (
        tag == "VBP" and own == second and draft.upos(own) == "VERB" and (helpers or has_infinitive)
    ):
        if has_infinitive:
            return None
        shared = (
            [verb]
            if draft.xpos(verb) == "MD"
            else []
            if draft.xpos(verb) == "VBP" and (verb == first or tag == "VBP")
            else None
        )
    elif draft.is_finite(own):
        is_alike = wants_plural(draft, own) == wants_plural(draft, verb)
        shared = [] if is_alike or agrees(draft, subject, own) else None
    else:
        shared = helpers if tag == "VBG" == draft.xpos(first) and helpers and is_actor else None
    is_contracted = draft.word(verb)[0] in "'’" and draft.upos(subject) != "PRON"
    return None if shared and is_contracted else shared


def _past_or_participle(draft: Draft, found: Conjuncts, helpers: list[int]) -> list[int] | None:
    """The tagger cannot tell "was born and raised" from "was born and died", so the complements decide."""
    first, second = found.first, found.second
    is_participle, is_regular = draft.xpos(second) == "VBN", draft.word(second).endswith("ed")
    is_active = bool(draft.dependents(second, "obj", "ccomp")) or draft.lemma(second) in _SELDOM_PASSIVE
    # "Told that" has nobody to tell, so it is passive.
    is_active &= draft.lemma(second) != "tell" or bool(draft.dependents(second, "obj", "iobj"))
    has_agent = draft.word(second + 1) == "by" or bool(draft.dependents(second, "obl:agent"))
    if (
        is_participle
        and not is_active
        and any(draft.xpos(each) == "VBN" and draft.rel(each) == "acl" for each in found.left)
    ):
        return None  # It may go on with that participle.
    if draft.dependents(first, "aux:pass", "cop"):
        if has_agent or (is_participle and not is_active):
            return helpers
        if not is_active and is_regular:
            return (
                helpers
                if draft.lemma(second) in lexicon.MADE or draft.word(second + 1) in ("as", "into")
                else None
            )
    elif has_agent and draft.lemma(second) not in _SELDOM_PASSIVE:
        return None
    elif draft.xpos(first) == "VBN" and helpers:
        return helpers if is_participle or is_regular else []
    is_past = draft.lemma(second) == "be" or may_be_past(draft, second)
    return [] if is_past and (draft.is_past(first) or not (is_participle or is_regular)) else None
