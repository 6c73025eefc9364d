"""Lexicons made from a wordnet: by mapping English scores (SMAP), or from those of seed words (SPROP)."""

from collections.abc import Mapping
from statistics import fmean

from msgspec.structs import replace

from annotator.core.wordnets import Wordnet

Scores = dict[tuple[str, str], float]
"""By lemma and part of speech."""
DECAY, STEPS = 0.9, 8
_SEEDS = {
    "en": (
        "good excellent beautiful pleasant happy kind love enjoy admire success joy praise",
        "bad awful ugly unpleasant sad cruel hate suffer despise failure misery insult",
    ),
    "nl": (
        "goed uitstekend prachtig prettig blij aardig liefde genieten bewonderen succes vreugde lof",
        "slecht vreselijk lelijk akelig droevig wreed afkeer lijden minachten mislukking ellende belediging",
    ),
}


def usual_seeds(lang: str) -> dict[str, float]:
    """The two kinds take turns, since the earlier seed wins a tie."""
    pairs = zip(*map(str.split, _SEEDS[lang]), strict=True)
    return {word: score for pair in pairs for word, score in zip(pair, (1.0, -1.0), strict=True)}


def with_relations(wordnet: Wordnet, english: Wordnet | None) -> Wordnet:
    """A wordnet without relations, as most of the Open Multilingual Wordnet are, borrows the English ones."""
    if not english or any(synset.links for synset in wordnet.synsets):
        return wordnet
    by_index = any(synset.ili for synset in wordnet.synsets) and any(each.ili for each in english.synsets)
    names = [synset.ili if by_index else synset.key for synset in english.synsets]
    ours = {
        name: at for at, each in enumerate(wordnet.synsets) if (name := each.ili if by_index else each.key)
    }
    synsets = list(wordnet.synsets)
    for name, theirs in zip(names, english.synsets, strict=True):
        if name in ours:
            links = {
                relation: [ours[names[at]] for at in places if names[at] in ours]
                for relation, places in theirs.links.items()
            }
            synsets[ours[name]] = replace(synsets[ours[name]], links=links)
    return replace(wordnet, synsets=synsets)


def by_mapping(wordnet: Wordnet, scores: Mapping[int, float]) -> Scores:
    """Each word gets the mean of its synsets that have a score."""
    found: dict[tuple[str, str], list[float]] = {}
    for place, score in scores.items():
        synset = wordnet.synsets[place]
        for word in synset.words:
            found.setdefault((word, synset.upos), []).append(score)
    return {term: mean for term, own in found.items() if (mean := fmean(own))}


def by_propagation(
    wordnet: Wordnet, seeds: Mapping[str, float], decay: float = DECAY, steps: int = STEPS
) -> Scores:
    """Synonyms share a score, which decays at each link and turns at an antonym. The nearest seed wins."""
    found: Scores = {}
    reached, frontier, visited = set(seeds), dict(seeds), set[int]()
    for _ in range(steps):
        senses = [
            (word, score, at) for word, score in frontier.items() for at in wordnet.senses.get(word, ())
        ]
        for word, score, place in senses:
            found.setdefault((word, wordnet.synsets[place].upos), score)
        frontier = {}
        for _, score, place in senses:
            if place in visited:
                continue
            visited.add(place)
            synset = wordnet.synsets[place]
            for word in synset.words:
                found.setdefault((word, synset.upos), score)
            for relation, places in synset.links.items():
                for word in (
                    word for at in places for word in wordnet.synsets[at].words if word not in reached
                ):
                    reached.add(word)
                    frontier[word] = score * decay * (-1 if relation == "antonym" else 1)
    return found
