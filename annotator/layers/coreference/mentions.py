"""A document's candidate mentions in their context. A word that opens a coordination heads two."""

from collections.abc import Iterable

import numpy as np

from annotator.core.spans import Fragments
from annotator.layers.coreference.candidates import (
    LARGEST,
    POSSESSOR,
    PREDICATE,
    SUBJECT,
    Description,
    describe,
    is_candidate,
)
from annotator.layers.coreference.lexicon import Kind
from annotator.layers.coreference.meanings import Meanings
from annotator.layers.coreference.voices import Voices
from annotator.layers.coreference.words import Words, bucket, coded
from annotator.learning.codes import Codes, code, cross, table

_LATELY, _SOON = 100, 8
"""In candidates."""


def _gaps(keys: Codes, places: Codes) -> tuple[Codes, Codes]:
    """How far back and how far on each key comes again, in buckets; 0 if it never does."""
    order = np.argsort(keys, kind="stable")
    steps = (bucket(np.diff(places[order])) + 1) * (np.diff(keys[order]) == 0)
    back, on = np.zeros((2, len(keys)), np.int64)
    back[order[1:]], on[order[:-1]] = steps, steps
    return back, on


class Mentions:
    def __init__(self, words: Words) -> None:
        self.words, self.voices, self.meanings = words, Voices(words), Meanings(words)
        described = []
        tokens = words.tokens
        for word in range(len(words)):
            if is_candidate(words, word):
                if conjuncts := [at for at in words.children.get(word, ()) if tokens[at].rel == "conj"]:
                    described.append(describe(words, word, conjuncts[:LARGEST]))
                described.append(describe(words, word, ()))
        self.rows = np.array(described, np.int64).reshape(-1, len(Description._fields))
        self.columns: dict[str, Codes] = dict(
            zip(Description._fields, np.ascontiguousarray(self.rows.T), strict=True)
        )
        self.head, self.kind, self.role, self.key = (self[name] for name in ("head", "kind", "role", "key"))
        self._place_in_context()

    def __len__(self) -> int:
        return len(self.head)

    def __getitem__(self, column: str) -> Codes:
        return self.columns[column]

    def _place_in_context(self) -> None:
        words, voices, head = self.words, self.voices, self.head
        parent = words.head[head]
        verbal = np.isin(words.upos, coded(["VERB", "AUX"])) | (words.head == np.arange(len(words)))
        verbal[head[self.role == PREDICATE]] = True
        clause = np.where(self.role == PREDICATE, head, parent)
        for _ in range(4):
            clause = np.where(verbal[clause], clause, words.head[clause])
        key_of, speaks = np.zeros((2, len(words) + 1), np.int64)
        key_of[head], speaks[voices.speaker] = self.key, 1
        asks = np.zeros(len(words.lengths), np.int64)
        asks[words.sentence[words.form == code("?")]] = 1
        edge = words.first[head] - 1
        self.columns |= {
            "sentence": words.sentence[head],
            "paragraph": words.paragraph[head],
            "parent": parent,
            "grandparent": words.head[parent],
            "clause": clause,
            "outer_clause": words.head[clause],
            "governor": words.lemma[parent],
            "form": words.form[head],
            "first": words.first[head],
            "last": words.last[head],
            "quoted": voices.quoted[head].astype(np.int64),
            "turn": voices.turn[head],
            "speaker": voices.speaker[head],
            "addressee": voices.addressee[head],
            "speaker_key": key_of[voices.speaker[head]],
            "speaks": speaks[head],
            "asks": asks[words.sentence[head]],
            "speech_length": bucket(np.bincount(words.paragraph)[words.paragraph[head]] // 8) // 3,
            "before": np.where(edge >= words.bounds[words.sentence[head]], words.form[edge], 0),
            "cluster": self.meanings.cluster[words.row[head]] * (self.kind >= Kind.NAME),
            "sex": self.meanings.sex[words.row[self["given"]]] * (self["name"] > 0),
            "shape": words.shape[head],
            "asked": np.cumsum(asks)[words.sentence[head]],
        }
        for column in ("key", "string", "last_name"):
            back, on = _gaps(self[column], self["sentence"])
            self.columns |= {
                f"{column}_back": back * (self[column] > 0),
                f"{column}_on": on * (self[column] > 0),
            }

        self._read_document()

    def _read_document(self) -> None:
        """What the other mentions of the same word say about a candidate."""
        kind, count = self.kind, len(self)
        words = np.where((kind == Kind.NAME) & (self["last_name"] > 0), self["last_name"], self.key)
        _, groups = np.unique(words, return_inverse=True)
        filed = np.sort(groups * 2 * count + np.arange(count))
        own = groups * 2 * count + np.arange(count)
        for name, (back, on) in {"recent": (_LATELY, 0), "frequent": (5 * _LATELY, 5 * _LATELY)}.items():
            near = filed.searchsorted(own + min(on, count)) - filed.searchsorted(own - min(back, count))
            self.columns[name] = np.minimum(bucket(near), 8)
        # The first third-person pronoun after a subject tends to be its own.
        pronouns = np.flatnonzero((kind >= Kind.HE) & (kind <= Kind.THEY))
        following = np.append(pronouns, 2 * count + _SOON)[pronouns.searchsorted(np.arange(count), "right")]
        voters = np.flatnonzero((self.role == SUBJECT) & (following - np.arange(count) < _SOON))
        votes = np.zeros((count, 4), np.int64)
        np.add.at(votes, (groups[voters], kind[following[voters]] - Kind.HE), 1)
        lead = np.minimum(2 * votes.max(axis=1) - votes.sum(axis=1), 3)
        self.columns["called"] = np.where(lead > 0, 3 * votes.argmax(axis=1) + lead, 0)[groups] * (
            kind >= Kind.NAME
        )

    def within(self, block: slice) -> slice:
        """The candidates whose heads are among these words."""
        return slice(*self.head.searchsorted([block.start, block.stop]).tolist())

    def features(self, chosen: slice | Codes) -> Codes:
        words, head, kind = self.words, self.head[chosen], self.kind[chosen]
        names = ["kind", "number", "gender", "role", "determiner", "preposition", "quoted", "speaks", "asks"]
        names += ["recent", "frequent", "called", "cluster", "sex"]
        names += [f"{column}_{side}" for column in ("key", "string", "last_name") for side in ("back", "on")]
        return table(
            *(cross(name, self[name][chosen]) for name in names),
            cross("kind as", kind, words.rel[head]),
            cross("kind again", kind, self["key_back"][chosen] > 0, self["string_back"][chosen] > 0),
            cross("size", bucket(self["size"][chosen])),
            cross("width", bucket(words.last[head] - words.first[head])),
            cross("depth", bucket(words.depth[head])),
            cross("length", bucket(words.lengths[words.sentence[head]])),
            cross("opening", np.minimum(self["sentence"][chosen], 3)),
        )

    def align(self, places: Iterable[Fragments]) -> dict[Fragments, int]:
        """The candidate that stands for each annotated place, where one is left for it."""
        words, found, taken = self.words, {}, set()
        for place in sorted(places, key=lambda place: (place[-1][1] - place[0][0], place)):
            first, last = words.extent(place)
            inside = self.within(slice(first, last + 1))
            ranked = []
            for candidate in range(inside.start, inside.stop):
                head = int(self.head[candidate])
                joined = any(
                    words.tokens[child].rel == "conj" and child <= last
                    for child in words.children.get(head, ())
                )
                if candidate not in taken:
                    misfit = joined != (self.kind[candidate] == Kind.COORDINATION)
                    ranked.append((self.role[candidate] == POSSESSOR, words.depth[head], misfit, candidate))
            if ranked:
                found[place] = min(ranked)[-1]
                taken.add(found[place])
        return found
