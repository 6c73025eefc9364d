"""The loop: find a sign that a rule fits, split there, and go on with both results."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from annotator.analysis.simplification.absolutes import split_absolute
from annotator.analysis.simplification.adverbials import split_adverbial
from annotator.analysis.simplification.appositions import split_apposition
from annotator.analysis.simplification.brackets import split_brackets, split_remark
from annotator.analysis.simplification.circumstances import OPENERS, split_circumstance, split_opening
from annotator.analysis.simplification.compounds import split_clauses
from annotator.analysis.simplification.draft import ADDED, Draft, Split, Trigger
from annotator.analysis.simplification.examples import split_examples, split_listing
from annotator.analysis.simplification.fronted import split_fronted
from annotator.analysis.simplification.links import BARE
from annotator.analysis.simplification.participles import split_participle
from annotator.analysis.simplification.phrases import split_phrases
from annotator.analysis.simplification.relatives import split_relative
from annotator.analysis.simplification.repairs import repaired
from annotator.analysis.simplification.results import Change, Options, Output, Simplification, Step, Word
from annotator.analysis.simplification.scope import is_fragment
from annotator.analysis.simplification.surface import Placed, Surface
from annotator.analysis.simplification.tails import MARKS, split_tail
from annotator.analysis.simplification.verb_phrases import split_verb_phrases
from annotator.core.clauses import clause_around
from annotator.core.items import Item
from annotator.core.sentences import Sentence, Token, find_cycle

LONGEST = 200
"""A sentence of more tokens is left alone: it is a list or a table rather than prose."""
MOST_STEPS = 24
CONTENT = frozenset(("NOUN", "PROPN", "VERB", "ADJ", "NUM"))

Rule = Callable[[Draft, Trigger, frozenset[str]], Split | None]
_RULES: tuple[tuple[Rule, tuple[str, ...]], ...] = (
    (split_clauses, ("CEV",)),
    (split_adverbial, ("SSEV", "ESEV", "CEV", "SSMP", "SSMAdv", "")),
    (split_fronted, ("ESMV", "ESMP", "ESMN", "ESMA", "ESEV", "SSEV", "SSMN")),
    (split_verb_phrases, ("CMV1", "CMN1")),
    (split_relative, ("SSEV",)),
    (split_participle, ("SSMV", "SSMA", "")),
    (split_apposition, ("SSMN", "SSMAdv")),
    (split_absolute, ("SSMP", "SSMV")),
    (split_examples, ("SSMV", "SSMP", "")),
    (split_listing, ("SSMN",)),
    (split_tail, ("SSMV", "SSMP", "SSEV", "")),
    (split_phrases, ("CMN1", "CMP")),
    (split_brackets, ("",)),
    (split_remark, ("",)),
    (split_opening, ("ESMP", "ESMV", "ESMAdv")),
    (split_circumstance, ("SSMP", "SSMAdv", "SSMN", "")),
)
"""In the order in which they are tried, each with the labels that set it off."""
_NEED_SPANS = (split_clauses, split_relative)
_TWINS = ("CEV", "CMV1")
_JOINERS = frozenset(("and", "but", ";", ":", "en", "maar"))
_UNSIGNED = OPENERS | MARKS - {"while"} | {"(", "including", "such"}
_DEFAULTS = Options()


def simplify(
    text: str,
    sentence: Sentence,
    signs: Sequence[Item],
    clauses: Sequence[Item] = (),
    lang: str = "en",
    options: Options = _DEFAULTS,
) -> Simplification:
    """Split one sentence of `text`. Nothing is split at a rejected sign or in a rejected clause."""
    if len(sentence.tokens) <= LONGEST:
        surface = Surface(text, sentence, lang)
        if surface.draft:
            run = _Run(surface, signs, clauses, options)
            is_guessed = sentence.source in ("parser", "tokens")
            draft = repaired(surface.draft) if is_guessed else surface.draft
            if step := run.reduce(draft, text[sentence.start : sentence.end], True, True):
                return _aligned(sentence, step, run.results)
    words = tuple(
        Word(
            each.start - sentence.start, each.end - sentence.start, (each.start, each.end), "kept", each.upos
        )
        for each in sentence.tokens
    )
    return Simplification(sentence.span, (Output(text[sentence.start : sentence.end], words),))


class _Run:
    def __init__(
        self, surface: Surface, signs: Sequence[Item], clauses: Sequence[Item], options: Options
    ) -> None:
        self._surface, self._options = surface, options
        usable = [each for each in clauses if options.spans == "clauses" or each.status == "accepted"]
        standing = (sign for sign in signs if sign.status != "rejected" and not _is_dismissed(sign, clauses))
        self._signs = [(sign, clause_around(sign, usable)) for sign in standing]
        self._steps_left = MOST_STEPS
        self.results: dict[str, list[Placed]] = {}
        """By their text, since material that two results share may give the same sentence twice."""

    def reduce(
        self, draft: Draft, before: str, is_first: bool, is_last: bool, used: frozenset[int] = frozenset()
    ) -> Step | None:
        """Each step uses up its sign, so this ends."""
        found = next(self._splits(draft, used | self._options.undone), None) if self._steps_left else None
        if not found:
            return None
        self._steps_left -= 1
        trigger, split = found
        after, then = [], []
        for half, begins, ends in ((split.first, is_first, False), (split.second, False, is_last)):
            text, placed = self._surface.dressed(half, begins, ends)
            after.append(text)
            then.append(self.reduce(half, text, begins, ends, used | {trigger.sign[0]}))
            if not then[-1]:
                self.results.setdefault(text, placed)
        return Step(split.rule, trigger.sign, trigger.label, before, tuple(after), tuple(then))

    def _splits(self, draft: Draft, barred: frozenset[int]) -> Iterator[tuple[Trigger, Split]]:
        triggers = [each for each in self._triggers(draft) if each.sign[0] not in barred]
        schemes = self._options.schemes
        for rule, labels in _RULES:
            needs_span = self._options.spans == "clauses" and rule in _NEED_SPANS
            for trigger in triggers:
                # Taggers confuse the kinds of coordination, and the parse shows which it is.
                is_joiner = trigger.label in _TWINS or draft.word(trigger.last) in _JOINERS
                is_twin = labels[0] in _TWINS and trigger.label and is_joiner and not trigger.is_certain
                if not (trigger.label in labels or is_twin) or (needs_span and not trigger.span):
                    continue
                if draft.open_brackets(range(trigger.first)):
                    continue
                split = rule(draft, trigger, schemes)
                if not (split and split.rule in schemes and _is_sound(draft, split)):
                    continue
                if trigger.is_certain or not (is_fragment(split.first) or is_fragment(split.second)):
                    yield trigger, split

    def _triggers(self, draft: Draft) -> Iterator[Trigger]:
        tokens = draft.tokens[: draft.size]
        for sign, clause in self._signs:
            if not (own := _covered(tokens, sign)):
                continue
            span = _covered(tokens, clause) if clause else None
            is_certain = sign.status == "accepted" or bool(clause and clause.status == "accepted")
            yield Trigger(
                own[0], own[-1], sign.span, sign.label, span, clause.label if clause else "", is_certain
            )
        for index, token in enumerate(tokens):
            is_adjective = token.xpos == "JJ" and token.rel in ("amod", "acl") and token.head < index
            is_participle = is_adjective or (token.xpos in ("VBN", "VBG") and token.rel == "acl")
            is_conjunction = token.form in BARE and token.rel == "mark"
            if (is_participle or is_conjunction or token.form in _UNSIGNED) and token.start != ADDED:
                start = draft.extent(index).start if is_participle else index
                if draft.word(start - 1) != ",":
                    yield Trigger(start, start - 1, (token.start, token.end), "")


def _is_dismissed(sign: Item, clauses: Sequence[Item]) -> bool:
    """A person rejected the clause that was suggested around the sign, and marked no other."""
    rejected = [
        replace(each, status="suggested") for each in clauses if each.status == "rejected" and each.suggestion
    ]
    if not rejected or sign.label not in ("CEV", "SSEV"):
        return False
    accepted = [each for each in clauses if each.status == "accepted"]
    return clause_around(sign, [*clauses, *rejected]) in rejected and not clause_around(sign, accepted)


def _covered(tokens: Sequence[Token], item: Item) -> range | None:
    start, end = item.span
    inside = [index for index, token in enumerate(tokens) if start < token.end and token.start < end]
    return range(inside[0], inside[-1] + 1) if inside else None


def _is_sound(draft: Draft, split: Split) -> bool:
    """Whatever the parse, a step gives two sentences with words in them and loses no content."""
    halves = split.first, split.second
    kept = {token.start for half in halves for token in half.tokens}
    return all(token.start in kept for token in draft.tokens[: draft.size] if token.upos in CONTENT) and all(
        sum(token.form[:1].isalnum() for token in half.tokens) > 1
        and not half.open_brackets(range(half.size))
        and find_cycle(half.tokens) is None
        for half in halves
    )


def _aligned(sentence: Sentence, step: Step, results: dict[str, list[Placed]]) -> Simplification:
    starts = [each.token.start for placed in results.values() for each in placed]
    changes = iter(_changes(starts))
    outputs = tuple(
        Output(
            text,
            tuple(
                Word(
                    start,
                    end,
                    None if token.start == ADDED else (token.start, token.end),
                    next(changes),
                    token.upos,
                )
                for start, end, token in placed
            ),
        )
        for text, placed in results.items()
    )
    present = set(starts)
    dropped = tuple((token.start, token.end) for token in sentence.tokens if token.start not in present)
    return Simplification(sentence.span, outputs, step, dropped)


def _changes(origins: Sequence[int]) -> list[Change]:
    """The longest run of words that are still in their order counts as kept."""
    ends: list[int] = []
    lasts: list[int] = []
    before: dict[int, int] = {}
    for place, origin in enumerate(origins):
        length = bisect_left(ends, origin)
        if origin != ADDED and ends[length : length + 1] != [origin]:
            before[place] = lasts[length - 1] if length else -1
            ends[length : length + 1], lasts[length : length + 1] = [origin], [place]
    kept, place = set(), lasts[-1]
    while place >= 0:
        kept.add(place)
        place = before[place]
    seen = {origins[place] for place in kept}
    changes: list[Change] = []
    for place, origin in enumerate(origins):
        changes.append(
            "added"
            if origin == ADDED
            else "kept"
            if place in kept
            else "copied"
            if origin in seen
            else "moved"
        )
        seen.add(origin)
    return changes
