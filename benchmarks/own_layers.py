"""How well a layer of each shape is learnt from nothing, beside a baseline. Give the corpora's folder."""

import sys
import tarfile
import tempfile
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

import msgspec
from msgspec.structs import replace

import annotator
from annotator.core.definitions import infer_layer
from annotator.core.documents import Document
from annotator.core.items import Item, new_id
from annotator.formats.markup import parse_xml
from annotator.jobs.courses import Course, Unit, score, size, tally, units_of
from annotator.jobs.predicting import analysed

LAYER = "own"


def _document(name: str, text: str, items: list[Item]) -> Document:
    return Document(id=name, text=text, lang="en", layers={LAYER: items}, reviewed={LAYER: [(0, len(text))]})


def terms(folder: Path) -> Iterator[Document]:
    for path in sorted(folder.glob("**/annotator1/*/*.xml")):
        text, items = "", []
        for sentence in parse_xml(path, path.read_bytes(), keep_blanks=True).iter("S"):
            text += sentence.text or ""
            for term in sentence:
                start, text = len(text), text + "".join(term.itertext())
                items.append(Item(id=new_id(), fragments=((start, len(text)),), label=term.get("class", "")))
                text += term.tail or ""
            text += "\n\n"
        yield _document(path.name, text, items)


def measurements(folder: Path) -> Iterator[Document]:
    """A paragraph comes once for each of its quantities, and is put together again."""
    texts: dict[str, dict[object, Item]] = {}
    for each in annotator.read(*sorted(folder.glob("**/annotator1/*.ann")), lang="en"):
        known, ids = texts.setdefault(each.text, {}), dict[str, str]()
        for item in sorted(
            (item for items in each.layers.values() for item in items), key=lambda item: bool(item.target)
        ):
            item = replace(item, parent=ids.get(item.parent, ""), target=ids.get(item.target, ""))
            ids[item.id] = known.setdefault((item.fragments, item.parent, item.target), item).id
    return (_document(str(at), text, list(items.values())) for at, (text, items) in enumerate(texts.items()))


def novels(folder: Path) -> Iterator[Document]:
    for each in annotator.read(*sorted(folder.glob("**/coref/conll/*.conll"))[:30], lang="en"):
        yield replace(_document(each.id, each.text, each.layers["coreference"]), sentences=each.sentences)


def reviews(folder: Path) -> Iterator[Document]:
    for path in Random(0).sample(sorted(folder.glob("**/cv*.txt")), 300):
        text = path.read_text("utf-8")
        yield _document(
            path.name, text, [Item(id=new_id(), fragments=((0, len(text)),), label=path.parent.name)]
        )


SETS: dict[str, tuple[str, Callable[[Path], Iterator[Document]]]] = {
    "span": ("acl-rd-tec-2/dev", terms),
    "link": ("measeval-iaa/dev", measurements),
    "chain": ("litbank/litbank-train", novels),
    "document": ("movie-reviews/train", reviews),
}


def parsed(corpora: Path, shape: str) -> list[Document]:
    kept = Path(tempfile.gettempdir(), f"annotator-own-{shape}.json")
    if not kept.exists():
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with tarfile.open(corpora / "data" / f"{SETS[shape][0]}.tar.xz") as archive:
                archive.extractall(folder, filter="data")
            documents = list(SETS[shape][1](Path(folder)))
        done = [replace(each, sentences=result.sentences) for each, result in analysed(documents, [])]
        kept.write_bytes(msgspec.json.encode(done))
    return msgspec.json.decode(kept.read_bytes(), type=list[Document])


def looked_up(shape: str, learnt: list[Unit], test: list[Unit]) -> Iterator[list[Item]]:
    """A document's commonest label; else the words that were marked before, chained if they are equal."""
    seen: dict[str, Counter[str]] = {}
    for unit in learnt:
        for item in (item for item in unit.items if item.fragments):
            words = "" if shape == "document" else item.quote(unit.document.text).lower()
            seen.setdefault(words, Counter())[item.label] += 1
    for unit in test:
        text, found = unit.document.text, list[Item]()
        if shape == "document":
            found = [Item(id=new_id(), fragments=((0, len(text)),), label=seen[""].most_common(1)[0][0])]
        for tokens in (each.tokens for each in unit.sentences if shape != "document"):
            free = 0
            for at, first in enumerate(tokens):
                for last in reversed(tokens[at : at + 8] if first.start >= free else []):
                    if (words := text[first.start : last.end].lower()) in seen:
                        label, free = seen[words].most_common(1)[0][0], last.end
                        chain = words if shape == "chain" else ""
                        found.append(
                            Item(id=new_id(), fragments=((first.start, free),), label=label, parent=chain)
                        )
                        break
        yield found


def main() -> None:
    print("shape     documents  sentences  F1 (look-up)  learning, CPU s  tokens a second")
    for shape in sys.argv[2:] or SETS:
        documents = parsed(Path(sys.argv[1]), shape)
        Random(0).shuffle(documents)
        layer = infer_layer(LAYER, [item for each in documents for item in each.layers[LAYER]])
        layer = replace(layer, shape=shape)
        documents = [replace(each, definitions={LAYER: layer}) for each in documents]
        course, cut = Course(layer, "en"), len(documents) // 3
        test = units_of(documents[:cut], layer)
        for pool in (documents[cut : cut + cut // 2], documents[cut:]):
            learnt, start = units_of(pool, layer), time.process_time()
            model = course.adapt(learnt)
            trained = time.process_time()
            suggested = course.suggest(test, model)
            pace = sum(len(each.tokens) for unit in test for each in unit.sentences) / (
                time.process_time() - trained
            )
            ours, base = (
                score(tally(layer, test, each)) for each in (suggested, [*looked_up(shape, learnt, test)])
            )
            print(
                f"{shape:9} {len(pool):9} {size(learnt):10}  {ours:.3f} ({base:.3f}) "
                f"{trained - start:16.1f} {pace:16,.0f}"
            )


if __name__ == "__main__":
    main()
