"""From a model's verdicts on held-back work to the tables that the Models workspace shows."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import ceil

from annotator.core.chains import clusters
from annotator.core.items import Item
from annotator.core.schema import Layer
from annotator.jobs.courses import Unit
from annotator.learning.calibration import outcomes
from annotator.learning.chain_scores import ChainScores
from annotator.learning.metrics import Counts
from annotator.learning.verdicts import OPTIONAL, OTHER_ROLESET, UNMARKED, Verdict, judge
from annotator.store.models import Band, Case, Confusion, Details, LabelScore, Question

Suggested = Sequence[Sequence[Item]]
_Cells = dict[tuple[str, str], list[Case]]
_MOST_CASES, _MOST_AGREEMENTS = 100, 20
_METRICS = {"mentions": "Mentions", "muc": "MUC", "b_cubed": "B-cubed", "ceaf_e": "CEAF-e", "lea": "LEA"}


def verdicts_on(layer: Layer, units: Sequence[Unit], suggested: Suggested) -> list[tuple[Unit, Verdict]]:
    judged = judge(layer, zip((unit.items for unit in units), suggested, strict=True))
    return [(unit, verdict) for unit, own in zip(units, judged, strict=True) for verdict in own]


def describe(layer: Layer, held: Sequence[Unit], suggested: Suggested, by_starter: Suggested) -> Details:
    verdicts, of_starter = verdicts_on(layer, held, suggested), verdicts_on(layer, held, by_starter)
    earlier, questions = _cells(of_starter), []
    for title, cells in _cells(verdicts).items():
        question = labelled_question(title, cells, earlier[title])
        if layer.shape == "chain":
            question = Question(title, _by_metric(held, suggested, by_starter), question.confusions)
        questions.append(question)
    questions.sort(key=lambda own: (own.title in OPTIONAL, -sum(each.count for each in own.confusions)))
    return Details(questions, _bands(verdicts), _bands(of_starter))


def labelled_question(title: str, cells: _Cells, by_starter: _Cells) -> Question:
    confusions = [
        Confusion(*cell, len(cases), cases[: _MOST_AGREEMENTS if cell[0] == cell[1] else _MOST_CASES])
        for cell, cases in sorted(cells.items(), key=lambda entry: -len(entry[1]))
    ]
    return Question(title, _by_label(cells, by_starter), confusions)


def _bands(verdicts: Sequence[tuple[Unit, Verdict]]) -> list[Band]:
    cases = outcomes(verdict for _, verdict in verdicts)
    counts = Counter((ceil(round(100 * confidence, 6)), is_right) for confidence, is_right in cases)
    percents = sorted({percent for percent, _ in counts})
    return [Band(each, counts[each, True] + counts[each, False], counts[each, False]) for each in percents]


def _cells(verdicts: Sequence[tuple[Unit, Verdict]]) -> dict[str, _Cells]:
    found: dict[str, _Cells] = defaultdict(lambda: defaultdict(list))
    for unit, verdict in verdicts:
        for answer in verdict.answers:
            found[answer.question][answer.cell].append(
                Case(unit.uid, verdict.place, answer.wanted, answer.offered)
            )
    return found


def _counts(cells: _Cells) -> dict[str, Counts]:
    """The commonest label first."""
    gold, predicted = Counter[str](), Counter[str]()
    for (wanted, offered), cases in cells.items():
        gold[wanted] += len(cases)
        predicted[wanted if offered == OTHER_ROLESET else offered] += len(cases)
    return {
        label: Counts(len(cells.get((label, label), ())), gold[label], predicted[label])
        for label in sorted(gold | predicted, key=lambda label: (-gold[label], label))
        if label != UNMARKED
    }


def _by_label(cells: _Cells, by_starter: _Cells) -> list[LabelScore]:
    earlier = _counts(by_starter)
    return [
        LabelScore(label, each.gold, each.precision, each.recall, each.f1, earlier.get(label, Counts()).f1)
        for label, each in _counts(cells).items()
    ]


def _by_metric(held: Sequence[Unit], *sides: Suggested) -> list[LabelScore]:
    """Chains have no labels."""
    ours, starter = ChainScores(), ChainScores()
    for scores, suggested in zip((ours, starter), sides, strict=True):
        for unit, items in zip(held, suggested, strict=True):
            scores.add(clusters(unit.items), clusters(items))
    mentions = sum(len(chain) for unit in held for chain in clusters(unit.items) if len(chain) > 1)
    return [
        LabelScore(title, mentions, *ours.by_metric[name], starter.by_metric[name].f1)
        for name, title in _METRICS.items()
    ]
