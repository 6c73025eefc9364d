"""The coreference models beside TiMBL, and on long texts: python benchmarks/coreference.py CORPORA"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from annotator.core.chains import clusters
from annotator.core.documents import Document, Excerpt, excerpt_of
from annotator.core.items import Item
from annotator.core.progress import silent
from annotator.core.sentences import Sentence
from annotator.core.spans import Fragments
from annotator.core.vectors import Vector
from annotator.formats.timbl import write_vectors
from annotator.layers import load_resolver
from annotator.layers.base import Resolver
from annotator.layers.coreference.corea import POSITIVE

sys.path.append(str(Path(__file__).parent.parent / "recipes"))
import coreference_data as data
from coreference_scores import evaluate, outcomes, score

OVERLAP = 0.1
TIMBL_SENTENCES = {"en": 8, "nl": 12}
"""Taken from the opening of each training text, for English of every fourth one."""
TEST_SENTENCES = {"en": 5, "nl": 35}
Link = tuple[Fragments, Fragments]


def excerpt(text: data.Text, sentences: int | None = None) -> Excerpt:
    items = [Item(id=str(key)) for key in range(len(text.chains))]
    items += [
        Item(id=f"{key} {at}", fragments=at, parent=str(key))
        for key, own in enumerate(text.chains)
        for at in own
    ]
    return excerpt_of(text.sentences[:sentences], items)


def corea_chains(links: Sequence[Link]) -> list[list[Fragments]]:
    """Each markable forms a group with those it is paired with, and groups that overlap enough merge.

    A markable left in several chains goes to the one it has most links with, or else the nearest.
    """
    if not links:
        return []
    markables = sorted({place for link in links for place in link})
    number, size = {place: at for at, place in enumerate(markables)}, len(markables)
    ends = np.array([[number[place] for place in link] for link in links]).T
    paired = coo_matrix((np.ones(len(links)), ends), (size, size))
    paired = (paired + paired.T).tolil()
    groups = paired.copy()
    groups.setdiag(1)
    shared, sizes = (groups.tocsr() @ groups.tocsr()).tocoo(), np.asarray(groups.sum(axis=1)).ravel()
    shared.data *= shared.data / np.maximum(sizes[shared.row], sizes[shared.col]) > OVERLAP
    shared.eliminate_zeros()
    _, merged = connected_components(shared, directed=False)
    chains: dict[int, list[Fragments]] = {}
    for at, partners in enumerate(paired.rows):
        nearest_first = sorted(partners, key=lambda other: (other > at, abs(other - at)))
        [(chain, _)] = Counter(merged[nearest_first].tolist()).most_common(1)
        chains.setdefault(chain, []).append(markables[at])
    return list(chains.values())


def ask_timbl(
    resolver: Resolver, training: Iterable[Excerpt], texts: Sequence[data.Text]
) -> dict[str, float]:
    asked: list[tuple[int, Link]] = []

    def questions() -> Iterator[Vector]:
        for at, text in enumerate(texts):
            for vector in resolver.vectors(Excerpt(text.sentences, [])):
                asked.append((at, (vector.fragments, vector.parent)))
                yield vector

    with tempfile.TemporaryDirectory() as folder:
        known, test, answers = (Path(folder) / name for name in ("training", "test", "answers"))
        nowhere, counts = Document(id="", text=""), {}
        lessons = (vector for each in training for vector in resolver.vectors(each))
        for path, vectors in ((known, lessons), (test, questions())):
            rows = ((nowhere, each) for each in vectors)
            counts[f"{path.name} pairs"] = write_vectors(rows, resolver.feature_names, path, "timbl")
        subprocess.run(
            ["timbl", "-F", "Tabbed", "-f", known, "-t", test, "-o", answers], check=True, capture_output=True
        )
        links: list[list[Link]] = [[] for _ in texts]
        with answers.open(encoding="utf-8") as lines:
            for (at, link), line in zip(asked, lines, strict=True):
                links[at] += [link] * (line.split()[-1] == POSITIVE)
    return score(texts, map(corea_chains, links)) | counts


def training_texts(corpora: Path, lang: str) -> Iterator[data.Text]:
    return islice(data.gum(corpora, "train-open"), 0, None, 4) if lang == "en" else data.openboek(corpora)


def opening(text: data.Text, sentences: int) -> data.Text:
    kept = excerpt(text, sentences)
    return text._replace(sentences=kept.sentences, chains=clusters(kept.items))


def timbl(corpora: Path, lang: str) -> object:
    """On the openings of the texts, since TiMBL takes long over the pairs of whole ones."""
    resolver, size = load_resolver("coreference", lang), TIMBL_SENTENCES[lang]
    training = (excerpt(text, size) for text in training_texts(corpora, lang))
    texts = [opening(text, TEST_SENTENCES[lang]) for text in data.development_set(corpora, lang)]
    return {"timbl": ask_timbl(resolver, training, texts), "starter": evaluate(resolver, texts)}


def starter(corpora: Path, lang: str) -> object:
    resolver, texts = load_resolver("coreference", lang), list(data.development_set(corpora, lang))
    shares, right = np.array(
        [each for text in texts for each in outcomes(text, resolver.resolve(text.sentences))]
    ).T
    bands = np.minimum(shares * 4, 3).astype(int)
    results = {
        "development": evaluate(resolver, texts),
        "right, by quarter of confidence": [round(right[bands == at].mean(), 2) for at in np.unique(bands)],
    }
    if lang == "nl":
        results["CLIN26"] = evaluate(resolver, list(data.clin26(corpora)))
    return results


def repeated(sentences: Sequence[Sentence], tokens: int) -> Iterator[Sentence]:
    offset = 0
    while True:
        for sentence in sentences:
            yield Sentence(
                [replace(at, start=at.start + offset, end=at.end + offset) for at in sentence.tokens]
            )
            if (tokens := tokens - len(sentence.tokens)) <= 0:
                return
        offset += sentences[-1].end + 2


def scaling(corpora: Path, lang: str) -> object:
    """One text over and over, so that chains grow with it. Parsing is not counted. Run it alone."""
    resolver, text = load_resolver("coreference", lang), next(data.development_set(corpora, lang))
    resolver.resolve(text.sentences)
    results, before = {}, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    for tokens in (10_000, 100_000, 500_000):
        sentences, began = list(repeated(text.sentences, tokens)), time.process_time()
        resolver.resolve(sentences)
        seconds = time.process_time() - began
        grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
        results[tokens] = {"CPU seconds": round(seconds, 2), "peak MB added": grown >> 10}
    return results


def adaptation(corpora: Path, lang: str) -> object:
    """To other genres in another scheme, GUM's own; scored on further such texts and the development set."""
    if lang != "en":
        return None
    texts = list(islice(data.gum(corpora, "train-nc", ontonotes=False), 0, None, 3))
    resolver, reviewed = load_resolver("coreference", lang), [excerpt(text) for text in texts[::2]]
    began = time.process_time()
    model = resolver.adapt(reviewed, "adapted", silent)
    seconds, adapted = time.process_time() - began, load_resolver("coreference", lang, model)
    return {
        "sentences": sum(len(each.sentences) for each in reviewed),
        "CPU seconds": round(seconds, 1),
        "before": evaluate(resolver, texts[1::2])["conll"],
        "after": evaluate(adapted, texts[1::2])["conll"],
        "development after": evaluate(adapted, list(data.development_set(corpora, lang)))["conll"],
    }


PARTS = {part.__name__: part for part in (starter, timbl, scaling, adaptation)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--langs", nargs="+", choices=("en", "nl"), default=["en", "nl"])
    arguments = parser.parse_args()
    for name in arguments.parts:
        for language in arguments.langs:
            print(name, language, json.dumps(PARTS[name](arguments.corpora, language)), flush=True)
