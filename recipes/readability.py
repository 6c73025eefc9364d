"""Train a starter model for readability: python recipes/readability.py CORPORA en|nl

It learns which of two versions of one text is the harder, so no cue can stand in for a subject.
"""

import argparse
import csv
import lzma
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, islice
from math import log10
from pathlib import Path

import msgspec
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from wordfreq import iter_wordlist

from annotator.analysis.readability.cues import (
    CUES,
    Floats,
    Starter,
    Vocabulary,
    cue_counts,
    cue_values,
    oriented,
    unit_vectors,
)
from annotator.analysis.readability.features import Profile
from annotator.analysis.readability.frequencies import packaged_reference
from annotator.core.documents import Document
from annotator.jobs.predicting import analysed
from annotator.learning.model import Arrays, Model

_MODELS = Path(__file__).parents[1] / "annotator" / "resources" / "models"
_PENALTY, _SPREAD, _PIECE, _SENSES = 0.3, 11, 8, 96
_CENTRES = {"en": 50, "nl": 60}
"""Where the corpus's typical text lies: news for learners of English, and a city's letters and policy."""
_CONCRETE = {
    "en": "apple ball bed bird boat book bread cake car cat chair coat cow cup dog door egg finger fish "
    "flower foot garden grass hair hand hat horse house kitchen leaf milk moon mouse nose pig rain river "
    "road rock sand shoe snow spoon table tooth tree water window run jump eat drink sleep swim throw wash "
    "sit laugh red wet cold soft round loud mother baby boy girl teacher",
    "nl": "appel bal bed vogel boot boek brood taart auto kat stoel jas koe kopje hond deur ei vinger vis "
    "bloem voet tuin gras hand hoed paard huis keuken melk maan muis neus varken regen rivier straat steen "
    "zand schoen sneeuw lepel tafel tand boom water raam rennen springen eten drinken slapen zwemmen gooien "
    "wassen zitten lachen rood nat koud zacht moeder baby jongen meisje juf",
}
_ABSTRACT = {
    "en": "concept principle theory notion aspect basis context criterion doctrine essence extent factor "
    "framework function hypothesis implication instance justification legitimacy means mode nature "
    "necessity phenomenon policy premise process purpose relation relevance respect significance status "
    "structure tendency validity virtue constitute imply derive denote entail attribute presume comprise "
    "determine ascertain inherent arbitrary relative subsequent fundamental respective implicit merely "
    "thereby",
    "nl": "concept beginsel theorie begrip aspect grondslag context criterium essentie mate factor kader "
    "functie hypothese implicatie rechtvaardiging legitimiteit wijze aard noodzaak verschijnsel beleid "
    "uitgangspunt proces doelstelling verhouding relevantie opzicht betekenis status structuur tendens "
    "geldigheid impliceren afleiden behelzen veronderstellen omvatten bepalen vaststellen inherent "
    "willekeurig relatief fundamenteel respectievelijk impliciet slechts derhalve",
}


def directions(data: Path, lang: str) -> Floats:
    """Among word vectors: from spoken to written, fitted to subtitles, and from concrete to abstract."""
    with lzma.open(data / f"readability-wordlists/{lang}_50k.txt.xz", "rt", encoding="utf-8") as stream:
        counts = {word: int(count) for word, count in map(str.split, stream)}
    total, rarest = sum(counts.values()), min(counts.values()) / 2
    words = [word for word in islice(iter_wordlist(lang, "large"), 40_000) if word.isalpha()]
    written = np.array([packaged_reference(lang).zipf(word) for word in words])
    spoken = np.array([log10(counts.get(word, rarest) / total) + 9 for word in words])
    rows, weights = np.c_[unit_vectors(words, lang), np.ones(len(words))], np.clip(written - 2, 0.1, 3) ** 2
    bookish = np.linalg.solve(
        rows.T @ (rows * weights[:, None]) + np.eye(rows.shape[1]), rows.T @ (weights * (written - spoken))
    )
    abstract, concrete = (
        unit_vectors(ends[lang].split(), lang).mean(axis=0) for ends in (_ABSTRACT, _CONCRETE)
    )
    return np.array([bookish, [*(abstract - concrete), 0]])


def senses(lang: str) -> Arrays:
    """The word vectors of the aspects starter, in fewer dimensions. As a copy they bind neither model."""
    arrays = Model.from_bytes((_MODELS / f"aspects-{lang}.npz").read_bytes()).arrays
    vectors = arrays["words.vectors"].astype(np.float32)
    axes = np.linalg.eigh(np.cov(vectors.T))[1][:, -_SENSES:]
    reduced = vectors @ axes
    return {
        "hashes": arrays["words.hashes"],
        "senses": np.rint(reduced * 15 / abs(reduced).max(axis=0)).astype(np.int8),
    }


def english(data: Path, split: str) -> Iterator[Document]:
    with tarfile.open(data / f"onestopenglish/{split}.tar.xz") as archive:
        for member in archive:
            if stream := archive.extractfile(member):
                text = stream.read().decode("utf-8-sig", "replace").removeprefix("Intermediate").strip()
                yield Document(id=Path(member.name).name, text=text, lang="en")


def dutch(data: Path, split: str) -> Iterator[Document]:
    """The corpus has sentences, so a run of them stands for a text."""
    by_source = defaultdict(list)
    with (data / f"dutch-municipal-simplification/{split}.csv").open(encoding="utf-8") as stream:
        for row in csv.DictReader(stream):
            by_source[row["Document ID"]].append(row)
    for source, rows in by_source.items():
        for first in range(0, len(rows) - _PIECE // 2, _PIECE):
            for column, level in (("Simple", "ele"), ("Complex", "adv")):
                text = "\n\n".join(row[column] for row in rows[first : first + _PIECE])
                yield Document(id=f"{source}.{first}-{level}.txt", text=text, lang="nl")


def prepared(data: Path, lang: str, split: str, cache: Path | None) -> list[Document]:
    """With trees, roles and chains."""
    kept = cache / f"readability-{lang}-{split}.msgpack" if cache else None
    if kept and kept.exists():
        return msgspec.msgpack.decode(kept.read_bytes(), type=list[Document])
    documents = list((english if lang == "en" else dutch)(data, split))
    for document, result in analysed(documents, []):
        document.sentences = result.sentences
    for document, result in analysed(documents, ["roles", "coreference"]):
        document.layers = result.suggestions
    if kept:
        kept.write_bytes(msgspec.msgpack.encode(documents))
    return documents


def counted(documents: list[Document], along: Floats) -> tuple[Floats, Floats, Floats]:
    """The cues' counts in each text, and the numbers of the easier and the harder text of each pair."""
    profiles = (Profile(each, each.sentences, each.layers) for each in documents)
    counts = np.array([cue_counts(each, Vocabulary(each, along)).sum(axis=0) for each in profiles])
    versions = defaultdict(list)
    for number, document in enumerate(documents):
        name, _, level = document.id.removesuffix(".txt").rpartition("-")
        versions[name.strip()].append((("ele", "int", "adv").index(level), number))
    pairs = [
        (easy, hard) for own in versions.values() for (_, easy), (_, hard) in combinations(sorted(own), 2)
    ]
    return counts, *np.array(pairs).T


def fitted(counts: Floats, easier: Floats, harder: Floats) -> tuple[Floats, Floats]:
    """Typical values and weights. No cue may count against its known direction."""
    values = oriented(cue_values(counts))
    spread = np.nanstd(values, axis=0)
    gaps = np.nan_to_num(values[harder] - values[easier]) / spread

    def loss(weights: Floats) -> tuple[float, Floats]:
        margins = gaps @ weights
        slope = _PENALTY * weights - gaps.T @ expit(-margins) / len(gaps)
        return np.logaddexp(0, -margins).mean() + _PENALTY * weights @ weights / 2, slope

    weights = minimize(loss, np.zeros(len(CUES)), jac=True, bounds=[(0, None)] * len(CUES)).x / spread
    return np.nanmedian(cue_values(counts), axis=0), weights * _SPREAD / np.nanstd(values @ weights)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("lang", choices=list(_CENTRES))
    parser.add_argument("--cache", type=Path, help="A folder in which to keep the parses.")
    options = parser.parse_args()
    data, lang = options.corpora / "data", options.lang
    along = directions(data, lang)
    splits = {split: counted(prepared(data, lang, split, options.cache), along) for split in ("train", "dev")}
    typical, weights = fitted(*splits["train"])
    arrays = {"directions": along, "typical": typical, "weights": weights, **senses(lang)}
    model = Model(f"readability-{lang}", {"centre": _CENTRES[lang]}, arrays)
    (_MODELS / f"{model.name}.npz").write_bytes(model.to_bytes())
    for split, (counts, easier, harder) in splits.items():
        points = Starter(model).points(counts)
        scores = _CENTRES[lang] + points.sum(axis=1)
        print(
            f"{split}: {(scores[harder] > scores[easier]).sum()} of {len(easier)} pairs in order; "
            f"the easier {scores[easier].mean():.0f}, the harder {scores[harder].mean():.0f}"
        )
    for cue, spread in zip(CUES, points.std(axis=0), strict=True):
        print(f"{spread:5.2f} points  {cue.title}")


if __name__ == "__main__":
    main()
