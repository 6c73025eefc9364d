"""What a project's reviewed sentences add to the starter model: three linear models on top of its scores."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax, softmax

from annotator.core.documents import Example
from annotator.core.progress import Progress, stage
from annotator.core.schema import DUMMY
from annotator.core.sentences import Tree
from annotator.layers.roles.marks import batches, read_marks, role_head
from annotator.layers.roles.rolesets import Senses, Verb
from annotator.layers.roles.starter import Reading, Roles, Starter
from annotator.layers.roles.words import PASSIVE, Words
from annotator.learning.codes import Codes, as_hashed, code, cross, normalise_runs, table
from annotator.learning.linear import Linear, Scores, fit_linear
from annotator.learning.model import Model
from annotator.learning.reuse import reused

_OWN_ROLESETS = 8
"""For one lemma, how many of a project's rolesets get weights."""
_NEW_ROLESET, _NEW_ROLE, _IMPOSSIBLE = -1.2, -6.0, -30.0
"""The log probabilities at which they start."""
_CANDIDATE, _SETTLED = np.log(0.98), np.log(0.8)
_ANSWER_WEIGHT = 8
"""How many of a candidate's features repeat the starter's answer, which lessens their penalty."""
_PENALTIES = {"predicates": 2.0, "senses": 8.0, "roles": 6.0}


class Cases(NamedTuple):
    features: Codes
    start: Scores
    targets: Codes


class Adaptation:
    """Without a model it passes the starter's judgements on as they are."""

    def __init__(self, starter: Starter, model: Model | None = None) -> None:
        self.starter = starter
        settings: dict[str, Any] = model.settings if model else {}
        self.labels: list[str] = settings.get("labels", starter.labels)
        self.entries: dict[str, list[str]] = settings.get("entries", {})
        """By lemma, the rolesets that the project uses, the most frequent first."""
        arrays = model.arrays if model else {}
        self._parts = {
            name: Linear.from_arrays(arrays, name) for name in _PENALTIES if f"{name}.weights" in arrays
        }

    def predicates(self, reading: Reading) -> Scores:
        """For each word, the probability that it is a predicate."""
        scores = _two_columns(reading.predicates())
        if "predicates" in self._parts:
            scores += self._parts["predicates"].scores(as_hashed(_word_features(reading.words)))
        return np.asarray(softmax(scores, axis=1)[:, 1])

    def senses(self, reading: Reading, verbs: Sequence[Verb]) -> tuple[Senses, Scores]:
        """Each verb's rolesets and their probabilities."""
        senses, logs, slots = self._start_senses(reading, verbs)
        if "senses" in self._parts:
            added = self._parts["senses"].scores(as_hashed(_sense_features(senses)))
            logs = normalise_runs(logs + added[senses.owner, slots], senses.lengths)
        coverage = [1.0 if verb.lemma in self.entries else self.starter.coverage(verb) for verb in verbs]
        return senses, np.exp(logs) * np.array(coverage, np.float32)[senses.owner]

    def _start_senses(self, reading: Reading, verbs: Sequence[Verb]) -> tuple[Senses, Scores, Codes]:
        """Also each roleset's column in the linear model: its rank in the project, or 0 for all others."""
        options, slots, new = [], [], []
        for verb in verbs:
            own = self.entries.get(verb.lemma, [])
            known = {} if own and not verb.entry else self.starter.options(verb)
            options.append(known | {name: 0 for name in own if name not in known})
            slots += [own.index(name) + 1 if name in own[:_OWN_ROLESETS] else 0 for name in options[-1]]
            # The Dutch starter's counts are too noisy to outweigh a person's choice.
            new += [name in own and (name not in known or reading.words.lang == "nl") for name in options[-1]]
        senses = Senses(reading.words, verbs, options)
        logs = reading.senses(senses)
        logs = normalise_runs(np.where(new, np.maximum(logs, _NEW_ROLESET), logs), senses.lengths)
        return senses, logs, np.array(slots)

    def roles(self, roles: Roles) -> tuple[Codes, Scores]:
        """The pairs that might be arguments, and the probability of each label for them."""
        rows = np.flatnonzero(_candidates(self.starter, roles))
        scores = self._start_roles(roles.logs[rows])
        if "roles" in self._parts:
            scores += self._parts["roles"].scores(as_hashed(_role_features(roles, rows)))
        return rows, softmax(scores, axis=1)

    def _start_roles(self, logs: Scores) -> Scores:
        padding = ((0, 0), (0, len(self.labels) - logs.shape[1]))
        return np.pad(np.maximum(logs, 1.5 * _NEW_ROLE), padding, constant_values=_NEW_ROLE)

    def cases(self, lesson: "_Lesson") -> Iterator[tuple[str, Cases]]:
        """What each of the three models learns from one batch."""
        yield "predicates", lesson.predicates
        if not lesson.verbs:
            return
        senses, logs, slots = self._start_senses(lesson.reading, lesson.verbs)
        start = np.zeros((len(lesson.verbs), _OWN_ROLESETS + 1), np.float32)
        np.add.at(start, (senses.owner, slots), np.exp(logs))
        chosen = np.array(senses.names) == np.array(lesson.rolesets)[senses.owner]
        yield (
            "senses",
            Cases(_sense_features(senses), np.log(start + np.exp(np.float32(_IMPOSSIBLE))), slots[chosen]),
        )
        targets = np.array([self.labels.index(label) for label in lesson.roles], np.int64)
        yield "roles", Cases(lesson.features, log_softmax(self._start_roles(lesson.logs), axis=1), targets)


class _Lesson:
    """A batch of reviewed sentences, as far as it is the same whatever else is learnt."""

    def __init__(self, starter: Starter, examples: Sequence[Example]) -> None:
        self.reading = reading = Reading.of(starter, [example.sentence for example in examples])
        words, marks = reading.words, read_marks(examples)
        predicates = np.array([mark.word for mark in marks])
        marked = np.isin(words.index, predicates).astype(np.int64)
        self.predicates = Cases(_word_features(words), _two_columns(reading.predicates()), marked)
        self.verbs = starter.inventory.verbs(words, predicates, [mark.nominal for mark in marks])
        self.rolesets = [mark.item.label or DUMMY for mark in marks]
        self.roles: list[str] = []
        if not marks:
            return
        roles, given = reading.roles(predicates, self.rolesets), {}
        trees = cache(lambda number: Tree(words.sentences[number].tokens))
        for number, mark in enumerate(marks):
            at = int(words.sentence[mark.word])
            sentence, first = words.sentences[at], int(words.firsts[at])
            for argument in mark.arguments:
                head = role_head(trees(at), sentence.indices(argument.fragments), mark.word - first)
                if head is not None and (row := roles.pairs.row(number, first + head)) is not None:
                    given[row] = argument.label
        rows = np.union1d(np.flatnonzero(_candidates(starter, roles)), np.array([*given], np.int64))
        self.features, self.logs = _role_features(roles, rows), roles.logs[rows]
        self.roles = [given.get(row, "") for row in rows.tolist()]


def learn(starter: Starter, examples: Sequence[Example], name: str, progress: Progress) -> Model:
    lessons, groups = [], list(batches(examples))
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for number, batch in enumerate(groups):
        progress("Reading the sentences", 0.6 * number / len(groups))
        lessons.append(lesson := reused(_Lesson, batch, partial(_Lesson, starter, batch)))
        for verb, roleset in zip(lesson.verbs, lesson.rolesets, strict=True):
            uses[verb.lemma][roleset] += 1
    used = sorted({label for lesson in lessons for label in lesson.roles})
    entries = {lemma: [roleset for roleset, _ in counts.most_common()] for lemma, counts in uses.items()}
    model = Model(name, {"labels": list(dict.fromkeys([*starter.labels, *used])), "entries": entries}, {})
    blank = Adaptation(starter, model)
    found: dict[str, list[Cases]] = defaultdict(list)
    for lesson in lessons:
        for part, cases in blank.cases(lesson):
            found[part].append(cases)
    for number, (part, parts) in enumerate(found.items()):
        features, start, targets = (np.concatenate(column) for column in zip(*parts, strict=True))
        if part == "roles":
            features[~_overruled(start.argmax(axis=1), targets), :_ANSWER_WEIGHT] = 0
        # A feature that goes only with cases which the starter is rightly sure of would learn nothing.
        doubted = log_softmax(start, axis=1)[np.arange(len(targets)), targets] < _SETTLED
        features[~np.isin(features, features[doubted])] = 0
        if len(targets):
            steps = stage(progress, 0.6 + 0.4 * number / len(found), 0.6 + 0.4 * (number + 1) / len(found))
            linear = fit_linear(
                as_hashed(features), targets, start, penalty=_PENALTIES[part], iterations=20, progress=steps
            )
            model.arrays |= linear.to_arrays(part)
    return model


def _candidates(starter: Starter, roles: Roles) -> Any:
    pairs = roles.pairs
    doubted = roles.logs[:, starter.labels.index("")] < _CANDIDATE
    dependent = pairs.direct & ~pairs.words.has(pairs.words.upos, "PUNCT")[pairs.word]
    return (doubted | dependent) & (pairs.word != pairs.verb)


def _overruled(answers: Codes, targets: Codes) -> NDArray[np.bool_]:
    """Whether people mostly change this answer. The odd error must not shift a whole label."""
    given, kept = np.bincount(answers), np.bincount(answers, answers == targets)
    return np.asarray((kept + 1 < 0.4 * given)[answers])


def _two_columns(odds: Scores) -> Scores:
    return np.column_stack([np.zeros_like(odds), odds])


def _word_features(words: Words) -> Codes:
    return table(
        cross("lemma", words.lemma),
        cross("form", words.form),
        cross("tagged", words.lemma, words.upos),
        cross("attached", words.lemma, words.rel),
        cross("function", words.upos, words.rel),
        cross("tag", words.xpos, words.rel),
    )


def _sense_features(senses: Senses) -> Codes:
    lemmas = np.array([code(verb.lemma) for verb in senses.verbs])
    return (senses.context > 0) * cross("lemma", lemmas[:, None], senses.context)


def _role_features(roles: Roles, rows: Codes) -> Codes:
    pairs = roles.pairs
    words, word = pairs.words, pairs.word[rows]
    path = cross("path", pairs.paths.up[rows], pairs.paths.down[rows], words.marker[word])
    roleset = np.array([code(name) for name in roles.rolesets])[pairs.owner[rows]]
    # With the starter's own answer as a feature, a project's different use of a label is soon learnt.
    answer = roles.logs[rows].argmax(axis=1)
    return table(
        *(cross("answer", answer, copy) for copy in range(_ANSWER_WEIGHT)),
        path,
        cross("voice", path, words.parts[pairs.verb[rows]] & PASSIVE),
        cross("tag", path, words.upos[word]),
        cross("word", words.lemma[word]),
        cross("path word", path, words.lemma[word]),
        cross("roleset", roleset, path),
        cross("roleset voice", roleset, path, words.parts[pairs.verb[rows]] & PASSIVE),
    )
