"""COREA's mention-pair vectors (Hendrickx et al. 2008; De Clercq 2015)."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from annotator.core.chains import is_mention
from annotator.core.items import Item
from annotator.core.spans import Fragments, Span
from annotator.core.vectors import Vector
from annotator.layers.coreference.candidates import Description, describe
from annotator.layers.coreference.lexicon import COMMON, NEUTER, Kind
from annotator.layers.coreference.mentions import Mentions
from annotator.layers.coreference.words import plain
from annotator.learning.codes import Codes

POSITIVE, NEGATIVE = "POS", "NEG"
FEATURE_NAMES = (
    *("sentence_distance", "np_distance", "over_two_nps"),
    *(f"left_{what}_{place}" for what in ("lemma", "tag") for place in (3, 2, 1)),
    *(f"right_{what}_{place}" for what in ("lemma", "tag") for place in (1, 2, 3)),
    *("apposition", "anaphor_function", "antecedent_function", "same_function"),
    *("anaphor_pronoun", "antecedent_pronoun", "both_pronouns"),
    *("anaphor_demonstrative", "antecedent_demonstrative", "anaphor_reflexive"),
    *("anaphor_proper", "antecedent_proper", "both_proper", "pronoun_and_proper", "anaphor_person"),
    *("anaphor_definite", "antecedent_definite", "anaphor_indefinite"),
    *("same_gender", "same_number", "alias", "complete_match", "partial_match", "head_match"),
    *("anaphor_type", "antecedent_type", "same_type"),
    *("synonym", "hypernym", "anaphor_cluster", "antecedent_cluster", "same_cluster"),
)
_SENTENCES_BACK, _SYNONYMY = 20, 0.7
_EDGE, _BIT = "==", "01"
_PERSONS = {Kind.I: "1p", Kind.WE: "1p", Kind.YOU: "2p"}
_TYPES = dict.fromkeys((1, 2, 3), "person") | dict.fromkeys((4, 5), "organisation")
_TYPES |= dict.fromkeys((6, 7), "location")


class _Markable(NamedTuple):
    fragments: Fragments
    chain: str
    about: Description
    sentence: int
    parent: int
    function: str
    context: list[str]
    text: str
    content: set[str]
    lemma: str
    cluster: int
    type: str
    pronoun: bool
    proper: bool
    demonstrative: bool
    definite: bool


def nominal(mentions: Mentions) -> Codes:
    """The candidates that are constituents, rather than the first part of a compound."""
    tokens = mentions.words.tokens
    return np.flatnonzero([tokens[head].rel != "compound" for head in mentions.head.tolist()])


def _markable(mentions: Mentions, fragments: Fragments, chain: str, about: Description) -> _Markable:
    words, head, kind = mentions.words, about.head, about.kind
    first, last = words.extent(fragments)
    sentence = int(words.sentence[head])
    inside = range(words.bounds[sentence], words.bounds[sentence + 1])
    context = []
    for side in (range(first - 3, first), range(last + 1, last + 4)):
        around = [words.tokens[at] if at in inside else None for at in side]
        context += [each.lemma or each.form if each else _EDGE for each in around]
        context += [each.xpos or each.upos if each else _EDGE for each in around]
    cluster = int(mentions.meanings.cluster[words.row[head]]) * (kind >= Kind.NAME)
    token, own = words.tokens[head], words.tokens[first : last + 1]
    return _Markable(
        fragments,
        chain,
        about,
        sentence,
        int(words.head[head]),
        token.rel,
        context,
        " ".join(words.plain[first : last + 1]),
        {plain(each.form) for each in own if each.upos in ("NOUN", "PROPN", "ADJ", "VERB", "NUM")},
        plain(token.lemma or token.form),
        cluster,
        "person" if kind <= Kind.SHE else _TYPES.get(cluster, "other" if kind == Kind.NAME else "none"),
        kind < Kind.NAME,
        kind == Kind.NAME,
        kind in (Kind.THIS, Kind.THESE, Kind.DEMONSTRATIVE),
        kind in (Kind.DEFINITE, Kind.DEMONSTRATIVE, Kind.POSSESSED),
    )


def _markables(mentions: Mentions, detected: Mapping[int, Span], items: Sequence[Item]) -> list[_Markable]:
    """An annotated mention takes the place of the detected one that has its head."""
    words = mentions.words
    chains = {item.fragments: item.parent for item in items if is_mention(item)}
    candidates = mentions.align(chains)
    taken = set(candidates.values())
    candidates = {(span,): each for each, span in detected.items() if each not in taken} | candidates
    found = []
    for place in sorted(candidates.keys() | chains.keys()):
        first, last = words.extent(place)
        if place in candidates:
            about = Description(*mentions.rows[candidates[place]].tolist())
        elif first <= last:
            about = describe(words, first + int(words.depth[first : last + 1].argmin()), ())
        else:
            continue
        found.append(_markable(mentions, place, chains.get(place, ""), about))
    return found


def _agreement(one: int, other: int, unknown: str) -> str:
    return _BIT[one == other] if one and other else unknown


def _values(one: _Markable, other: _Markable, between: int, cosine: float) -> list[str]:
    ours, theirs = one.about, other.about
    nouns, same_head = not (one.pronoun or other.pronoun), one.lemma == other.lemma
    genders = ours.gender, theirs.gender
    if COMMON in genders:  # It is male or female, without saying which.
        genders = (
            ours.gender and 1 + (ours.gender == NEUTER),
            theirs.gender and 1 + (theirs.gender == NEUTER),
        )
    shorter, longer = sorted((one.lemma, other.lemma), key=len)
    apposed = (one.function == "appos" and one.parent == theirs.head) or (
        other.function == "appos" and other.parent == ours.head
    )
    return [
        str(one.sentence - other.sentence),
        str(between),
        _BIT[between > 2],
        *one.context,
        _BIT[apposed],
        one.function,
        other.function,
        _BIT[one.function == other.function],
        _BIT[one.pronoun],
        _BIT[other.pronoun],
        _BIT[one.pronoun and other.pronoun],
        _BIT[one.demonstrative],
        _BIT[other.demonstrative],
        _BIT[ours.reflexive],
        _BIT[one.proper],
        _BIT[other.proper],
        _BIT[one.proper and other.proper],
        _BIT[(one.pronoun and other.proper) or (one.proper and other.pronoun)],
        _PERSONS.get(Kind(ours.kind), "3p") if one.pronoun else "na",
        _BIT[one.definite],
        _BIT[other.definite],
        _BIT[ours.kind in (Kind.INDEFINITE, Kind.BARE, Kind.QUANTIFIED)],
        _agreement(*genders, "na"),
        _agreement(ours.number, theirs.number, "num_na"),
        _BIT[ours.acronym == theirs.acronym > 0 and ours.name != theirs.name],
        _BIT[one.text == other.text],
        _BIT[not one.content.isdisjoint(other.content)],
        _BIT[same_head],
        one.type,
        other.type,
        _BIT[one.type == other.type != "none"],
        _BIT[nouns and not same_head and cosine > _SYNONYMY],
        _BIT[nouns and not same_head and len(shorter) > 2 and longer.endswith(shorter)],
        str(one.cluster),
        str(other.cluster),
        _BIT[one.cluster == other.cluster > 0],
    ]


def vectors(mentions: Mentions, detected: Mapping[int, Span], items: Sequence[Item]) -> Iterator[Vector]:
    words, markables = mentions.words, _markables(mentions, detected, items)
    rows = words.row[[each.about.head for each in markables]]
    first = 0
    for at, anaphor in enumerate(markables):
        while anaphor.sentence - markables[first].sentence > _SENTENCES_BACK:
            first += 1
        cosines = (words.vectors[rows[first:at]] @ words.vectors[rows[at]]).tolist()
        for back, cosine in enumerate(cosines, first):
            other = markables[back]
            yield Vector(
                _values(anaphor, other, at - back - 1, cosine),
                POSITIVE if anaphor.chain and anaphor.chain == other.chain else NEGATIVE,
                words.sentences[anaphor.sentence],
                anaphor.fragments,
                other.fragments,
            )
