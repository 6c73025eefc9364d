"""What simplifying gains in readability, and how each system fares against people's work."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from msgspec import Struct

from annotator.analysis.readability.counts import Counts, count
from annotator.analysis.readability.formulas import grade_level, idea_density
from annotator.analysis.rewrites.pairs import Pair
from annotator.analysis.rewrites.rivals import REVIEWED, wordings_by_system
from annotator.analysis.simplification import Simplification
from annotator.analysis.simplification.measures import before_and_after, levenshtein_f1, rule_accuracy, sari
from annotator.core.items import Item
from annotator.core.sentences import Sentence
from annotator.store.rewrites import STATEMENTS, digest, listed, ratings_in

UNCHANGED = "Unchanged text"


class Reading(Struct):
    sentences: int
    words: int
    grade: float | None
    idea_density: float | None


class Readability(Struct):
    before: Reading
    after: Reading


class Closeness(Struct):
    """To the reviewed text."""

    sentences: int
    sari: float
    precision: float
    recall: float
    f1: float


class RuleAccuracy(Struct):
    right: int
    applied: int


class Rating(Struct):
    mean: float
    count: int


class Preference(Struct):
    won: int = 0
    tied: int = 0
    lost: int = 0


class Figures(Struct):
    sentences: int
    changed: int
    """By the wording as it stands, decided or not."""
    accepted: int
    edited: int
    rejected: int
    open: int
    readability: dict[str, Readability]
    """By language."""
    closeness: dict[str, Closeness]
    """By system, like `ratings` and `preferences`."""
    rules: dict[str, RuleAccuracy]
    errors: dict[str, int]
    ratings: dict[str, dict[str, Rating]]
    preferences: dict[str, Preference]


class Tally:
    def __init__(self) -> None:
        self._states: Counter[str] = Counter()
        self._errors: Counter[str] = Counter()
        self._counts: dict[str, tuple[Counts, Counts]] = {}
        self._cases: dict[str, list[tuple[str, list[str], list[str]]]] = {}
        self._applied: list[tuple[Simplification, Sequence[str]]] = []
        self._ratings: dict[str, dict[str, list[float]]] = {}
        self._preferences: dict[str, Counter[str]] = {}

    def add(self, pair: Pair) -> None:
        is_changed, lang = pair.is_changed and pair.status != "rejected", pair.sheet.entry.lang
        state = "edited" if pair.is_edited and pair.status == "accepted" else pair.status
        self._states.update({state: 1, "all": 1, "changed": int(is_changed), "open": int(pair.is_open)})
        self._errors.update(pair.errors)
        before = after = count([[(token.form, token.upos) for token in each] for each in pair.tokens], lang)
        if is_changed:
            after = _after(pair, lang)
        sums = self._counts.get(lang, (Counts(), Counts()))
        self._counts[lang] = sums[0] + before, sums[1] + after
        if pair.status != "suggested" and not pair.sheet.is_blind:
            for system, wording in {**wordings_by_system(pair), UNCHANGED: [pair.original]}.items():
                self._cases.setdefault(system, []).append((pair.original, wording, pair.wording))
            self._applied += [(result, pair.wording) for result in pair.proposals]

    def add_judgements(self, items: Sequence[Item], pair: Pair | None) -> None:
        """One person's, of one sentence. A system that came later shares the verdict on its wording."""
        named = {system for item in items for system in listed(item, "systems")}
        present = wordings_by_system(pair) if pair and not pair.sheet.is_blind else {}
        later = {system: digest(wording) for system, wording in present.items() if system not in named}
        for item in items:
            for system in listed(item, "systems") + [each for each in later if later[each] == item.target]:
                for statement, score in ratings_in(item).items():
                    self._ratings.setdefault(system, {}).setdefault(statement, []).append(score)
                if system != REVIEWED and (preferred := listed(item, "preferred")):
                    self._preferences.setdefault(system, Counter()).update(preferred)

    def figures(self) -> Figures:
        return Figures(
            sentences=self._states["all"],
            **{name: self._states[name] for name in ("changed", "accepted", "edited", "rejected", "open")},
            readability={
                lang: Readability(_reading(before, lang), _reading(after, lang))
                for lang, (before, after) in sorted(self._counts.items())
            },
            closeness={system: _closeness(cases) for system, cases in self._cases.items()},
            rules={rule: RuleAccuracy(*each) for rule, each in rule_accuracy(self._applied).items()},
            errors=dict(self._errors.most_common()),
            ratings={
                system: {name: Rating(fmean(own[name]), len(own[name])) for name in STATEMENTS if name in own}
                for system, own in sorted(self._ratings.items())
            },
            preferences={
                system: Preference(own["yes"], own["tie"], own["no"])
                for system, own in sorted(self._preferences.items(), key=lambda each: -each[1]["yes"])
            },
        )


def _after(pair: Pair, lang: str) -> Counts:
    """An edited wording's words take their classes from the original, and from the simplifier's additions."""
    whole = Sentence([token for each in pair.tokens for token in each])
    if pair.follows_steps:
        return before_and_after(whole, pair.shown, lang)[1]
    outputs = tuple(output for result in pair.proposals for output in result.outputs if result.step)
    return before_and_after(whole, Simplification(pair.span, outputs), lang, pair.sentences)[1]


def _reading(counts: Counts, lang: str) -> Reading:
    return Reading(counts.sentences, counts.words, grade_level(counts, lang), idea_density(counts))


def _closeness(cases: Sequence[tuple[str, list[str], list[str]]]) -> Closeness:
    texts = ((original, " ".join(output), [" ".join(reviewed)]) for original, output, reviewed in cases)
    overlap = levenshtein_f1((output, reviewed) for _, output, reviewed in cases)
    return Closeness(len(cases), sari(texts), *overlap)
