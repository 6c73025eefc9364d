"""Times every export and import, beside JSON Lines, on a Dutch treebank with four layers.

python benchmarks/formats.py CORPORA [--tokens N ...] [--only FORMAT ...] [--sentences N]
"""

import argparse
import gc
import lzma
import os
import resource
import tempfile
import time
import warnings
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from html import escape
from itertools import cycle
from pathlib import Path

from msgspec.structs import replace

import annotator
from annotator.core.items import Item, new_id
from annotator.formats import FORMATS, export_formats
from annotator.jobs.garbage import collect_seldom


def treebank(corpora: Path, folder: Path, length: int) -> list[annotator.Document]:
    """Its trees and roles are given, so that no time goes to parsing. The other layers are made up."""
    source = lzma.decompress((corpora / "data/up-dutch/nl_alpino-up-train.conllup.xz").read_bytes()).decode()
    blocks = [
        "\n".join(line for line in block.splitlines() if not line.startswith(("# newdoc", "# global")))
        for block in source.strip().split("\n\n")[: max(2640, length)]
    ]
    for at in range(0, len(blocks), length):
        blocks[at] = f"# newdoc id = {at}\n{blocks[at]}"
    (path := folder / "source.conllup").write_text(
        f"{source.splitlines()[0]}\n" + "\n\n".join(blocks) + "\n\n"
    )
    return [with_layers(document) for document in annotator.read(path, lang="nl")]


def with_layers(document: annotator.Document) -> annotator.Document:
    tokens = [token for sentence in document.sentences for token in sentence.tokens]

    def items(tag: str, **fields: object) -> list[Item]:
        return [Item(id=new_id(), fragments=((t.start, t.end),), **fields) for t in tokens if t.upos == tag]

    chains = [Item(id=new_id()) for _ in range(10)]
    mentions = [replace(item, parent=chain.id) for item, chain in zip(items("PRON"), cycle(chains))]
    layers = document.layers | {
        "signs": items("CCONJ", label="CEV"),
        "aspects": items("ADJ", label="Food-Quality", values={"polarity": "positive"}),
        "coreference": [*chains[: len(mentions)], *mentions],
    }
    return replace(document, layers=layers, reviewed={name: [(0, len(document.text))] for name in layers})


def corpus(source: list[annotator.Document], tokens: int) -> Iterator[annotator.Document]:
    for number, document in enumerate(cycle(source)):
        if tokens <= 0:
            return
        tokens -= sum(len(sentence.tokens) for sentence in document.sentences)
        yield replace(document, id=f"d{number}", name="")


def save_text(name: str, paragraphs: list[str], path: Path) -> None:
    """All of it in one file, which is the hard case."""
    marked = "".join(f"<p>{escape(each, quote=False)}</p>" for each in paragraphs)
    if name == "docx":
        runs = marked.replace("<p>", "<p><r><rPr><i/></rPr><t>").replace("</p>", "</t></r></p>")
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("word/document.xml", f'<document xmlns="urn:w"><body>{runs}</body></document>')
    elif name == "odt":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(
                "content.xml", f'<content xmlns="urn:o"><body><text>{marked}</text></body></content>'
            )
    elif name == "pdf":
        from PySide6.QtGui import QGuiApplication, QPdfWriter, QTextDocument

        _application = QGuiApplication(["", "-platform", "offscreen"])
        QTextDocument("\n".join(paragraphs)).print_(QPdfWriter(str(path)))
    else:
        rich = "\\par ".join(paragraphs).replace("{", "(").replace("}", ")")
        path.write_text({"html": marked, "rtf": f"{{\\rtf1 {rich}}}"}.get(name, "\n\n".join(paragraphs)))


def measured(work: Callable[[], object]) -> str:
    """In a process of its own: seconds of CPU, and megabytes on top of the corpus in memory."""
    answer, question = os.pipe()
    if not (child := os.fork()):
        before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
        try:
            work()
            grown = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) // 1024
            result = f"{time.process_time() - start:.2f}, {grown}"
        except Exception as error:
            result = f"failed: {error!r:.200}"
        os.write(question, result.encode())
        os._exit(0)
    os.close(question)
    os.waitpid(child, 0)
    with os.fdopen(answer) as stream:
        return stream.read()


def measure(documents: list[annotator.Document], folder: Path, only: list[str]) -> None:
    project = folder / "work.annotator"
    if not only or "project" in only:
        store = measured(
            lambda: annotator.import_documents(annotator.Project(project, create=True), documents)
        )
        gather = measured(lambda: annotator.export(annotator.Project(project), folder / "project.jsonl"))
        print(f"| a project, with JSON Lines | {gather} | {store} |", flush=True)
    paragraphs = [each.text[first.start : first.end] for each in documents for first in each.sentences]
    for name, entry in FORMATS.items():
        # MMAX2 has no writer to make its files, and simplified text has a benchmark of its own.
        if name == "mmax2" or entry.holds == "wordings" or (only and name not in only):
            continue
        path, out = folder / f"{name}{entry.suffixes[0]}", ""
        if entry in export_formats():
            layer = "signs" if entry.holds == "vectors" else None
            out = measured(partial(annotator.write, documents, path, name, layer=layer))
        else:
            measured(partial(save_text, name, paragraphs, path))
        if name == "xlsx":  # Only its sheet of texts imports.
            annotator.write([replace(each, layers={}) for each in documents], path, name)
        is_read = name == "csv-texts" or (entry.reader and name != "csv")
        print(
            f"| {name} | {out} | {measured(partial(annotator.read, path)) if is_read else ''} |", flush=True
        )
        path.unlink(missing_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--tokens", type=int, nargs="+", default=[10_000, 1_000_000])
    parser.add_argument("--only", nargs="+", default=[])
    parser.add_argument("--sentences", type=int, default=66, help="in a document")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    collect_seldom()  # As the commands and the workers do.
    for tokens in arguments.tokens:
        with tempfile.TemporaryDirectory() as folder:
            documents = list(corpus(treebank(arguments.corpora, Path(folder), arguments.sentences), tokens))
            gc.freeze()
            print(f"\n| {tokens:,} tokens: CPU seconds, MB | Out | In |\n|---|---|---|", flush=True)
            measure(documents, Path(folder), arguments.only)


if __name__ == "__main__":
    main()
