"""Relative clauses: the noun goes back into the place of the pronoun, in a sentence of its own."""

from typing import NamedTuple

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.attachment import (
    can_stand_alone,
    is_closed,
    is_predicate,
    remainder,
    rivals,
    taken_up,
)
from annotator.analysis.simplification.draft import NOMINAL, Draft, Split, Trigger
from annotator.analysis.simplification.reference import (
    Phrase,
    agrees,
    determiners,
    is_indefinite,
    is_name,
    is_person,
    is_plural,
    pronoun,
    repeated,
)
from annotator.analysis.simplification.scope import exists, modifiers
from annotator.analysis.simplification.verbs import verb_first
from annotator.core.clauses import COMPLEX_NP

_PRONOUNS = lexicon.words("who whom whose which that")
_DUTCH = lexicon.words("die dat welke wat hetgeen wie")
_ABOUT_EVENTS = lexicon.words(
    "mean make lead cause allow result help give prompt enable force explain suggest indicate happen leave put"
)
_CONSEQUENCES = lexicon.words("waardoor waarna waarbij waarmee waarop")
_PREPOSITIONS = {"mee": "met", "toe": "tot"}


class _Relative(NamedTuple):
    noun: int
    clause: int
    cut: int
    """Where the noun phrase ends, at the comma if there is one."""
    body: range
    pronoun: int
    noun_start: int | None
    """Where the clauses layer begins the noun phrase, if it does."""
    is_certain: bool


def _is_pronoun(draft: Draft, index: int) -> bool:
    word = draft.word(index)
    if draft.lang == "en":
        return word in _PRONOUNS and draft.rel(index) != "mark"
    return (word in _DUTCH or (word.startswith("waar") and word != "waarom")) and draft.rel(index) not in (
        "mark",
        "det",
    )


def _find(draft: Draft, trigger: Trigger) -> _Relative | None:
    at = trigger.last + (draft.word(trigger.last) == ",")
    if at >= draft.size:
        return None
    clause = next((each for each in (at, *draft.ancestors(at)) if draft.finite(each) is not None), draft.root)
    start, stop = draft.extent(clause).start, draft.extent(clause).stop
    noun, noun_start = draft.head(clause), None
    if trigger.span:
        if trigger.span_type != COMPLEX_NP:
            return None
        start = start if trigger.span.start < start <= at and draft.upos(start) == "ADP" else at
        stop = draft.trimmed(start, trigger.span.stop).stop
        phrase = draft.trimmed(trigger.span.start, start)
        top, inner = draft.top(phrase), draft.top(range(start, stop))
        if top is None or inner is None:
            return None
        noun, clause, noun_start = top, inner, phrase.start
    elif (
        clause == draft.root
        or not trigger.first - 4 <= start <= at
        or noun > start
        or len(draft.tops(range(start, stop))) > 1
    ) or (draft.tokens[clause].rel != "acl:relcl" and not (
        draft.word(start - 1) == "," and draft.rel(clause) in ("advcl", "acl", "parataxis", "ccomp")
    )):
        return None
    word = next((each for each in range(start, min(start + 5, stop)) if _is_pronoun(draft, each)), None)
    if word is None or draft.finite(clause) is None or any(map(draft.is_finite, range(start, word))):
        return None
    cut = start - (draft.word(start - 1) == ",")
    return _Relative(
        noun, clause, cut, range(start, stop), word, noun_start, trigger.is_certain and bool(trigger.span)
    )


def _may_drop_restriction(draft: Draft, found: _Relative) -> bool:
    """Without a comma the clause may say which ones are meant, so it must be about one known thing."""
    noun, lang = found.noun, draft.lang
    if (
        found.body.stop < draft.size
        or draft.upos(noun) not in NOMINAL
        or draft.lemma(noun) in lexicon.GENERIC[lang]
        or modifiers(draft, noun) & (lexicon.SINGLING_OUT[lang] | {"most", "meest"})
        or any(
            draft.xpos(each) in ("JJS", "RBS") or "|sup" in draft.xpos(each) for each in draft.children[noun]
        )
        or not exists(draft, noun)
    ):
        return False
    if is_predicate(draft, noun):
        subject = draft.dependent(noun, "nsubj")
        return (
            subject is not None
            and is_indefinite(draft, noun)
            and not is_indefinite(draft, subject)
            and not is_plural(draft, noun)
        )
    if is_plural(draft, noun) or rivals(draft, noun, found.cut) or draft.rel(noun) not in ("obj", "obl"):
        return False
    is_one = is_indefinite(draft, noun) and bool(determiners(draft, noun))
    return draft.is_past(draft.root) and (is_one or draft.word(found.pronoun) == "who")


def split_relative(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    found = _find(draft, trigger)
    if not found:
        return None
    is_loose = found.cut < found.body.start
    if not found.is_certain and not (
        is_closed(draft, found.body.stop)
        and (is_loose or _may_drop_restriction(draft, found))
        and draft.quote(found.cut - 1)
        in (
            draft.quote(found.pronoun),
            None if draft.quote(found.pronoun) is not None else draft.quote(found.cut - 1),
        )
        and not (is_loose and draft.word(found.pronoun) == "that")
        and not any(
            _is_pronoun(draft, draft.extent(each).start + 1)
            for each in draft.dependents(found.clause, "conj")
        )
        and not any(
            draft.subject(each) is not None for each in draft.dependents(found.clause, "conj") if not is_loose
        )
    ):
        return None
    made = (_english if draft.lang == "en" else _dutch)(draft, found, schemes)
    rest = remainder(draft, found.cut, found.body.stop, found.noun)
    if not made or not rest:
        return None
    rule, order, phrase = made
    place = draft.tokens[found.pronoun]
    return Split(rule, rest, draft.rebuilt(order, found.clause, {phrase.head: (place.head, place.rel)}))


def _noun_again(draft: Draft, found: _Relative, schemes: frozenset[str], is_human: bool) -> Phrase | None:
    if not found.is_certain and not can_stand_alone(draft, found.noun):
        return None
    if found.noun_start is not None and not is_predicate(draft, found.noun):
        return repeated(draft, found.noun, found.cut, found.noun_start)
    point = (
        found.cut == found.body.start
        and not is_indefinite(draft, found.noun)
        and not is_name(draft, found.noun)
    )
    return taken_up(draft, found.noun, found.cut, schemes, is_human=is_human, point=point)


def _english_antecedent(
    draft: Draft, found: _Relative, schemes: frozenset[str], is_subject: bool
) -> Phrase | None:
    """The parser often picks the wrong noun, so a doubtful one is passed over or left as open as it was."""
    word, noun = draft.word(found.pronoun), found.noun
    verb = draft.finite(found.clause)
    assert verb is not None
    is_human = word in ("who", "whom", "whose")
    if found.noun_start is not None:
        return _noun_again(draft, found, schemes, is_human)

    def fits(each: int) -> bool:
        if draft.upos(each) not in (*NOMINAL, "PRON") or (is_subject and not agrees(draft, each, verb)):
            return False
        if not is_human:
            return not (word == "which" and draft.lemma(each) in lexicon.TIMES)
        is_place = is_name(draft, each) and draft.words(draft.dependents(each, "case")) & {"in", "at"}
        return (
            is_person(draft, each)
            or (is_name(draft, each) and not is_place)
            or draft.upos(each) == "PRON"
            or is_plural(draft, each)
        )

    fitting = [each for each in (noun, *rivals(draft, noun, found.cut)) if fits(each)]
    is_final = found.body.stop == draft.size and found.cut < found.body.start
    if word == "which" and is_subject and is_final:
        is_many = draft.xpos(verb) == "VBP" or draft.word(verb) == "were"
        is_event = draft.lemma(found.clause) in _ABOUT_EVENTS and not draft.dependents(
            found.clause, "aux:pass"
        )
        if not is_many and (is_event or draft.tokens[found.clause].rel != "acl:relcl" or not fitting):
            return pronoun(draft, "this") if exists(draft, draft.root) else None
        if "pronouns" in schemes and len(fitting) > 1 and can_stand_alone(draft, noun):
            if is_many or all(is_plural(draft, each) for each in fitting):
                return pronoun(draft, "these")
            return pronoun(draft, "it" if is_predicate(draft, noun) else "this")
    if noun not in fitting or draft.tokens[found.clause].rel != "acl:relcl":
        return None
    doubts = [each for each in fitting if each != noun and "appos" not in (draft.rel(each), draft.rel(noun))]
    if (
        doubts
        and not is_predicate(draft, noun)
        and (draft.rel(noun) == "conj" or any(each < noun for each in doubts))
    ):
        return None
    return _noun_again(draft, found, schemes, is_human)


def _english(draft: Draft, found: _Relative, schemes: frozenset[str]) -> tuple[str, list[int], Phrase] | None:
    at, body, clause = found.pronoun, found.body, found.clause
    front, rest = list(range(body.start, at)), list(range(at + 1, body.stop))
    subject, word = draft.subject(clause), draft.word(at)
    is_subject = subject == at and not front
    phrase = _english_antecedent(draft, found, schemes, is_subject)
    if not phrase or subject is None or not rest:
        return None
    if is_subject:
        if draft.word(at + 1) == "," or draft.upos(at + 1) in ("PRON", "DET", *NOMINAL):
            return None
        return "subject", [*phrase.words, *rest], phrase
    is_pronoun = draft.tokens[phrase.head].upos == "PRON"
    if word == "whose":
        if front or is_pronoun or draft.head(at) != subject:
            return None
        mark = draft.add(
            "'" if draft.tokens[phrase.words[-1]].xpos == "NNS" else "'s", "PART", "POS", "case", phrase.head
        )
        return "subject", [*phrase.words, mark, *rest], phrase
    if is_pronoun or draft.rel(at) == "det":
        return None
    if len(front) > 1 and draft.word(at - 1) == "of" and at in draft.extent(subject):
        return "prepositional", [*front, *phrase.words, *rest], phrase
    if at in draft.extent(subject) or subject > clause:
        return None
    if len(front) == 1 and draft.upos(front[0]) == "ADP" and draft.word(front[0]) != "of":
        if len(rest) > 8 or draft.dependents(clause, "conj", "advcl", "ccomp") or draft.word(at + 1) == ",":
            return (
                "prepositional",
                [*front, *phrase.words, *draft.add_words("," * (draft.word(at + 1) != ",")), *rest],
                phrase,
            )
        return "prepositional", [*rest, *front, *phrase.words], phrase
    gap = None if front else _gap(draft, found)
    if gap is None:
        return None
    rule = "prepositional" if draft.upos(gap) == "ADP" else "object"
    return rule, [*range(at + 1, gap + 1), *phrase.words, *range(gap + 1, body.stop)], phrase


def _gap(draft: Draft, found: _Relative) -> int | None:
    """The verb or the stranded preposition that lacks its object."""
    verb = draft.head(found.pronoun)
    if draft.dependents(found.clause, "conj", "ccomp"):
        return None
    last = found.body[-1]
    if draft.upos(last) == "ADP" and draft.rel(last) != "compound":
        return last
    if draft.rel(found.pronoun) != "obj" or verb not in found.body or draft.upos(verb) != "VERB":
        return None
    is_filled = len(draft.dependents(verb, "obj", "iobj", "aux:pass")) > 1
    return (
        None
        if is_filled or any(draft.upos(each) == "VERB" for each in draft.dependents(verb, "xcomp"))
        else verb
    )


def _dutch(draft: Draft, found: _Relative, schemes: frozenset[str]) -> tuple[str, list[int], Phrase] | None:
    at, clause, noun = found.pronoun, found.clause, found.noun
    word, is_final = draft.word(at), found.body.stop == draft.size
    rest = verb_first(draft, clause, list(draft.trimmed(at + 1, found.body.stop)))
    subject, verb = draft.subject(clause), draft.finite(clause)
    if not rest or at != found.body.start or subject is None or verb is None or draft.word(at + 1) == ",":
        return None
    is_loose = found.cut < at
    if word in ("wat", "hetgeen") or word.startswith("waar"):
        if word == "waar" or not is_loose or not exists(draft, draft.root):
            return None
        if is_final:
            phrase = pronoun(draft, "d" + word[1:] if word.startswith("waar") else "dat")
            if word == "waarvan" or word == "waaronder":
                return None
            return (
                "prepositional" if word.startswith("waar") else "subject" if subject == at else "object",
                [*phrase.words, *rest],
                phrase,
            )
        again = _noun_again(draft, found, schemes, False)
        if (
            not again
            or word in _CONSEQUENCES
            or word in ("wat", "hetgeen", "waarvan")
            or rivals(draft, noun, found.cut)
        ):
            return None
        preposition = draft.add(_PREPOSITIONS.get(word[4:], word[4:]), "ADP", "VZ|init", "case", again.head)
        return "prepositional", [preposition, *again.words, *rest], again

    def fits(each: int) -> bool:
        tag = draft.xpos(each)
        is_neuter = (
            ("|onz" in tag and tag.startswith("N|soort")) or "het" in draft.words(determiners(draft, each))
        )
        is_gender = is_neuter == (word == "dat") or (is_name(draft, each) and word == "dat" and "|onz" in tag)
        return draft.upos(each) in NOMINAL and is_gender and (subject != at or agrees(draft, each, verb))

    if (
        word == "wie"
        or draft.rel(at) not in ("nsubj", "obj")
        or (subject != at and is_name(draft, noun) and draft.upos(subject) != "PRON")
    ):
        return None
    if not found.is_certain:
        if draft.tokens[clause].rel != "acl:relcl" or not fits(noun):
            return None
        if any(map(fits, rivals(draft, noun, found.cut))) and draft.rel(noun) != "nsubj":
            if not (is_final and is_loose and can_stand_alone(draft, noun)):
                return None
            phrase = pronoun(draft, "dat" if word == "dat" else "die")
            return "subject" if subject == at else "object", [*phrase.words, *rest], phrase
    again = _noun_again(draft, found, schemes, False)
    return ("subject" if subject == at else "object", [*again.words, *rest], again) if again else None
