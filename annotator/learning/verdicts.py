"""Suggestions beside reviewed work, place by place. Calibration, confusions and doubts all start here."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from annotator.core.chains import clusters, is_mention
from annotator.core.items import Item, Place, Suggestion
from annotator.core.opinions import is_implicit, merged, polarity
from annotator.core.schema import Layer
from annotator.learning.metrics import scored_places
from annotator.learning.sentence_level import Unsaid

UNMARKED, OTHER_ROLESET = "(none)", "other roleset"
ROLESETS, MENTIONS = "Rolesets", "Mentions"
OPTIONAL = {"Implicit targets", "Expressions"}
"""Corpora differ in whether they mark these at all."""
_QUESTIONS = {"predicate": (ROLESETS, "Roles"), "link": ("Spans", "Relations")}
_SAME_CHAIN, _OTHER_CHAIN = "in this chain", "in another chain"


class Answer(NamedTuple):
    question: str
    wanted: str
    offered: str
    doubt: float = 0
    """How much likelier the model finds its own answer than the person's; 0 if it does not say."""

    @property
    def cell(self) -> tuple[str, str]:
        """Rolesets run into the thousands, so all that counts is whether two are the same."""
        if self.question != ROLESETS:
            return self.wanted, self.offered
        wanted, offered = (each if each == UNMARKED else "predicate" for each in (self.wanted, self.offered))
        return wanted, OTHER_ROLESET if wanted == offered and self.wanted != self.offered else offered


class Verdict(NamedTuple):
    place: Place
    answers: list[Answer]
    confidence: float | None
    """None if nothing was suggested, or for a part of a wrong suggestion, which is rejected with it."""
    is_part: bool

    @property
    def is_right(self) -> bool:
        return all(answer.wanted == answer.offered for answer in self.answers)


def judge(layer: Layer, units: Iterable[tuple[Sequence[Item], Sequence[Item]]]) -> list[list[Verdict]]:
    """For each unit's reviewed items and its suggestions."""
    found = [list(_mentions(*unit) if layer.shape == "chain" else _spans(layer, *unit)) for unit in units]
    firsts = (verdict.answers[0] for own in found for verdict in own)
    left_out = OPTIONAL - {answer.question for answer in firsts if answer.wanted != UNMARKED}
    return [[each for each in own if each.answers[0].question not in left_out] for own in found]


def _spans(layer: Layer, gold: Sequence[Item], suggested: Sequence[Item]) -> Iterator[Verdict]:
    gold, suggested = map(Unsaid(gold).answerable, (gold, suggested))
    sides: dict[tuple[Place, bool], tuple[list[Item], list[Item]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((gold, suggested)):
        for place, item in scored_places(layer, items):
            sides[place, is_implicit(item)][side].append(item)
    wholes = {item.fragments for item in gold if not item.parent}
    for (place, _), (ours, theirs) in sides.items():
        if place[0]:  # An expression is there once for each category of its target.
            ours, theirs = ours[:1], theirs[:1]
        elif len(ours) + len(theirs) > 2:
            both = {item.label for item in ours} & {item.label for item in theirs}
            ours, theirs = (
                sorted(own, key=lambda item: (item.label not in both, item.label)) for own in (ours, theirs)
            )
            if ours and not any(item.label for item in ours):
                theirs = theirs[: len(ours)]
        for wanted, offered in zip_longest(ours, theirs):
            opinion = offered.suggestion if offered and (not place[0] or place[0] in wholes) else None
            confidence = opinion.confidence if opinion else None
            yield Verdict(place, _answers(layer, wanted, offered, bool(place[0])), confidence, bool(place[0]))


def _answers(layer: Layer, wanted: Item | None, offered: Item | None, is_part: bool) -> list[Answer]:
    opinion = (offered and offered.suggestion) or Suggestion()

    def answer(question: str, names: Sequence[str], ranking: Iterable[tuple[str, float]]) -> Answer:
        if not (wanted and offered):
            return Answer(question, names[0], names[1], 2 * (opinion.confidence or 0.5) - 1)
        shares = dict(ranking)
        return Answer(question, names[0], names[1], shares.get(names[1], 0) - shares.get(names[0], 0))

    if layer.shape != "opinion":
        question = _QUESTIONS.get(layer.shape, ("Labels", "Labels"))[is_part]
        names = [layer.scored_as(each.label) if each else UNMARKED for each in (wanted, offered)]
        return [answer(question, names, [(layer.scored_as(n), p) for n, p in opinion.ranking[::-1]])]
    is_open = wanted and not polarity(wanted)
    names = [
        UNMARKED if not each else "target" if is_open else merged(polarity(each))
        for each in (wanted, offered)
    ]
    if is_part:
        return [answer("Expressions", names, opinion.ranking)]
    is_implied = any(each and is_implicit(each) for each in (wanted, offered))
    found = [answer("Implicit targets" if is_implied else "Polarities", names, opinion.polarities)]
    if wanted and offered and wanted.label:
        found.append(answer("Categories", [wanted.label, offered.label or UNMARKED], opinion.ranking))
    return found


def _mentions(gold: Sequence[Item], suggested: Sequence[Item]) -> Iterator[Verdict]:
    """A mention is right if it belongs with most of its suggested chain. Singletons do not count."""
    home = {place: at for at, chain in enumerate(clusters(gold)) if len(chain) > 1 for place in chain}
    mentions = list(filter(is_mention, suggested))
    votes = Counter((item.parent, home[item.fragments]) for item in mentions if item.fragments in home)
    stands_for = {chain: at for (chain, at), count in votes.most_common()[::-1] if count > 1}
    for item in mentions:
        opinion, at = item.suggestion or Suggestion(), home.pop(item.fragments, None)
        doubt = opinion.confidence or 0
        if at is None:
            answer = Answer(MENTIONS, UNMARKED, _SAME_CHAIN, 2 * doubt - 1)
        else:
            doubt -= sum(share for chain, share in opinion.ranking if stands_for.get(chain) == at)
            offered = _SAME_CHAIN if stands_for.get(item.parent) == at else _OTHER_CHAIN
            answer = Answer(MENTIONS, _SAME_CHAIN, offered, doubt)
        yield Verdict(((), item.fragments), [answer], opinion.confidence, False)
    for place in home:
        yield Verdict(((), place), [Answer(MENTIONS, _SAME_CHAIN, UNMARKED)], None, False)
