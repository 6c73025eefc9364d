"""Parsed public corpora for the simulated annotator: each a pool to correct and other text to test on."""

import lzma
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from random import Random

import craft_signs
import msgspec
from msgspec.structs import replace

import annotator
from annotator.core.documents import Document
from annotator.core.items import Item, new_id
from annotator.jobs.predicting import analysed

sys.path.append(str(Path(__file__).parent.parent / "recipes"))
import coreference_data
import roles_data

Parts = tuple[list[Document], list[Document]]
_AUXILIARIES = ("be.03", "have.01", "do.01")
_SPOKEN = ("conversation", "podcast", "speech", "vlog")
_WRITTEN = ("essay", "fiction", "letter", "textbook", "whow")


def _parsed(documents: Iterable[Document]) -> list[Document]:
    bare = [replace(each, sentences=[]) for each in documents]
    return [replace(each, sentences=result.sentences) for each, result in analysed(bare, [])]


def _craft(corpora: Path) -> Parts:
    articles = list(craft_signs.articles(corpora / "data/craft-treebank/craft-train.tar.xz"))
    draw = Random(0)
    draw.shuffle(articles)
    pool, test = ([each for article in part for each in article] for part in (articles[:40], articles[40:]))
    return _parsed(draw.sample(pool, 3000)), _parsed(draw.sample(test, 1000))


def _gum(genres: Sequence[str], ontonotes: bool, corpora: Path) -> Parts:
    """The genres that the starter model has not seen. Every third document is for testing."""
    documents = []
    for text in coreference_data.gum(corpora, "train-nc", ontonotes=ontonotes):
        if text.name.split("_")[1] not in genres:
            continue
        items = []
        for mentions in (each for each in text.chains if len(each) > 1):
            items.append(chain := Item(id=new_id()))
            items += [Item(id=new_id(), fragments=place, parent=chain.id) for place in mentions]
        whole = {"coreference": [(0, len(text.text))]}
        document = Document(
            id=text.name, text=text.text, lang="en", layers={"coreference": items}, reviewed=whole
        )
        documents.append(replace(document, sentences=text.sentences))
    return [each for at, each in enumerate(documents) if at % 3], documents[::3]


def _hotel(lang: str, corpora: Path) -> Parts:
    pool, test = (corpora / f"benchmarks/aspects-{lang}-hotel{part}.jsonl" for part in (".train", ""))
    return _parsed(annotator.read(pool)), _parsed(annotator.read(test))


def _oats(corpora: Path) -> Parts:
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Some of its offsets are wrong.
        plain = Path(folder) / "hotels.xml"
        plain.write_bytes(lzma.decompress((corpora / "data/oats/hotels-train.xml.xz").read_bytes()))
        reviews = [each for each in annotator.read(plain, lang="en") if each.reviewed.get("aspects")]
    Random(0).shuffle(reviews)
    return _parsed(reviews[:600]), _parsed(reviews[600:760])


def _verbal(document: Document) -> Document:
    """Without the nouns and auxiliaries that the corpus also takes as predicates."""
    verbs = {
        token.start for each in document.sentences for token in each.tokens if token.xpos.startswith("VB")
    }
    verbs -= {
        token.start for each in document.sentences for token in each.tokens if token.rel.startswith("aux")
    }
    items = document.layers["roles"]
    kept = {
        item.id
        for item in items
        if not item.parent and item.start in verbs and item.label not in _AUXILIARIES
    }
    return replace(document, layers={"roles": [item for item in items if (item.parent or item.id) in kept]})


def _web(corpora: Path) -> Parts:
    """The starter model has seen this pool, so it shows only whether retraining does harm."""
    folder, parts = corpora / "data/propbank-ewt", []
    for split in ("train", "dev"):
        documents = roles_data.read_packed(folder / f"ewt-{split}.gold_conll.xz", roles_data.conll2012.read)
        short = [replace(each, lang="en") for each in documents if len(each.sentences) < 80]
        parts.append([_verbal(each) for each in _parsed(Random(0).sample(short, 150))])
    return parts[0], parts[1]


def _development(name: str, corpora: Path) -> Parts:
    """Only to measure the starter model on."""
    return [], _parsed(annotator.read(corpora / f"benchmarks/{name}.jsonl"))


SETS: dict[str, tuple[str, Callable[[Path], Parts]]] = {
    "craft": ("signs", _craft),
    "gum-spoken": ("coreference", partial(_gum, _SPOKEN, True)),
    "gum-written": ("coreference", partial(_gum, _WRITTEN, False)),
    "hotel-en": ("aspects", partial(_hotel, "en")),
    "hotel-nl": ("aspects", partial(_hotel, "nl")),
    "oats": ("aspects", _oats),
    "web": ("roles", _web),
    **{
        name: (name.split("-")[0], partial(_development, name))
        for name in ("signs-en", "coreference-en", "coreference-nl", "aspects-en")
    },
}


def load(name: str, corpora: Path, cache: Path) -> Parts:
    path = cache / f"{name}.json"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        path.write_bytes(msgspec.json.encode(SETS[name][1](corpora)))
    return msgspec.json.decode(path.read_bytes(), type=Parts)
