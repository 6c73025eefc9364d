"""Documents out as rs3 files, in a folder or a zip, or one document as one file."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path

from lxml import etree

from annotator.core.discourse import (
    NUCLEUS,
    RELATIONS,
    Node,
    is_multinuclear,
    relation_of,
    tree_of,
    tree_over,
)
from annotator.core.documents import Document, by_sentence
from annotator.core.errors import AnnotatorError
from annotator.core.spans import bridged, covers
from annotator.formats.bundles import Names, safe_name, write_files
from annotator.formats.files import writing
from annotator.formats.rs3.nodes import Element
from annotator.formats.rs3.reader import OPENS, SPACE
from annotator.formats.rs3.relations import ABOVE, LAYER, RELNAME, relation_class
from annotator.syntax.alpino.nodes import ILLEGAL

_MARK = b"<!-- Written by Annotator -->\n"
_MULTINUCLEAR = ("comparison", "contrast", "joint", "other", "same-unit", "temporal")


def write(documents: Iterable[Document], path: Path) -> list[str]:
    losses: set[str] = set()
    names = Names()
    files = (
        (f"{names.free(safe_name(each.id))}.rs3", _File(each, losses).to_bytes())
        for each in documents
        if each.sentences
    )
    if path.suffix.lower() not in (".rs3", ".rs4"):
        write_files(files, path, _earlier_export)
    elif (only := next(files, None)) and not next(files, None):
        with writing(path) as stream:
            stream.write(only[1])
    else:
        raise AnnotatorError(f"An rs3 file holds one text, so {path} will not do. Name a folder or a .zip.")
    return sorted(losses)


def _earlier_export(folder: Path) -> list[Path]:
    files = [file for file in folder.iterdir() if file.suffix.lower() == ".rs3"]
    for file in files:
        with file.open("rb") as stream:
            if _MARK not in stream.read(200):
                raise AnnotatorError(
                    f"{folder} holds other rs3 files, such as {file.name}. Name a new folder."
                )
    return files


class _File:
    def __init__(self, document: Document, losses: set[str]) -> None:
        self._document, self._losses = document, losses
        self._segments: list[Element] = []
        self._groups: list[Element] = []
        self._relations = {(name, "rst") for name in RELATIONS if name not in ("joint", "same-unit")}
        self._relations |= {(self._plain(f"N-{name}"), "multinuc") for name in _MULTINUCLEAR}
        examples = by_sentence(document.sentences, document.layers.get(LAYER, []))
        self._trees = [tree_of(each.sentence, each.items) for each in examples]
        self._starts = [segment.start for tree in self._trees for segment in tree.segments()]
        self._sentences = {tree.start for tree in self._trees}
        self._group_ids = count(len(self._starts) + 1)
        self._note_losses([example.sentence.span for example in examples if not example.items])

    def _note_losses(self, bare: Sequence[tuple[int, int]]) -> None:
        document = self._document
        reviewed = bridged(document.reviewed.get(LAYER, ()), document.text)
        items = document.layers.get(LAYER, [])
        others = [name for name, own in document.layers.items() if own and name not in (LAYER, ABOVE)]
        for happened, note in (
            (others, "Left out: the layers other than discourse."),
            (any(each.note or each.unsure for each in items), "Left out: notes, and flags of doubt."),
            (document.meta, "Left out: the documents' metadata."),
            (ILLEGAL.search(document.text), "Control characters, which XML cannot hold, became spaces."),
            (
                any(not covers(reviewed, span) for span in bare),
                "A sentence without a tree became one segment: rs3 cannot say that it is unreviewed.",
            ),
            (
                any(each.status == "suggested" for each in items),
                "Suggested trees look like any other: rs3 cannot mark them.",
            ),
        ):
            if happened:
                self._losses.add(note)

    def to_bytes(self) -> bytes:
        document = self._document
        sentences = iter(self._trees)
        if above := document.layers.get(ABOVE):
            whole = tree_over([tree.span for tree in self._trees], above)
            written = {(node.span, node.label) for node in whole.stored()}
            if written != {(each.span, each.label) for each in above}:
                self._losses.add("Above the sentences, spans that made no whole tree were regrouped.")
            self._add_above(whole, sentences)
        else:
            for tree in sentences:
                self._add(tree)
        root = etree.Element("rst", id=ILLEGAL.sub(" ", document.id), lang=document.lang)
        relations = etree.SubElement(etree.SubElement(root, "header"), "relations")
        for name, kind in sorted(self._relations):
            etree.SubElement(relations, "rel", name=name, type=kind)
        etree.SubElement(root, "body", {SPACE: "preserve"}).extend(self._segments + self._groups)
        etree.indent(root, "\t")
        return (
            b'<?xml version="1.0" encoding="UTF-8"?>\n'
            + _MARK
            + etree.tostring(root, encoding="UTF-8")
            + b"\n"
        )

    def _add_above(self, node: Node, sentences: Iterator[Node]) -> Element:
        if node.children:
            return self._join(node, [self._add_above(child, sentences) for child in node.children])
        # Sentences that were split since the import share one place in the tree.
        parts = [next(sentences)]
        while parts[-1].end < node.end:
            parts.append(next(sentences))
        joint = Node(*node.span, "", tuple(part._replace(label="N-joint", item=None) for part in parts))
        return self._add(joint if len(parts) > 1 else parts[0])

    def _add(self, node: Node) -> Element:
        if node.children:
            return self._join(node, [self._add(child) for child in node.children])
        number, text = len(self._segments), self._document.text
        end = self._starts[number + 1] if number + 1 < len(self._starts) else len(text)
        self._segments.append(segment := etree.Element("segment", id=str(number + 1)))
        segment.text = ILLEGAL.sub(" ", text[node.start if number else 0 : end])
        if node.start in self._sentences:
            segment.set(OPENS, "sentence")
        return segment

    def _join(self, node: Node, elements: Sequence[Element]) -> Element:
        """A satellite hangs from its nucleus, and that from a group."""
        labels = [child.label for child in node.children]
        kind = "span" if NUCLEUS in labels else "multinuc"
        self._groups.append(group := etree.Element("group", id=str(next(self._group_ids)), type=kind))
        names = [self._relname(child) for child in node.children]
        for child, element, name in zip(node.children, elements, names, strict=True):
            parent = elements[labels.index(NUCLEUS)] if child.role == "S" else group
            name = names[0] if kind == "multinuc" else name
            element.attrib.update({"parent": parent.attrib["id"], "relname": name})
            if name != "span":
                self._relations.add((name, "rst" if child.role == "S" else "multinuc"))
        return group

    def _relname(self, node: Node) -> str:
        """The file's own name, unless a person has changed the relation since."""
        given = node.item and node.item.values.get(RELNAME)
        kind = "rst" if is_multinuclear(node.label) else "multinuc"
        is_kept = isinstance(given, str) and relation_class(given) == relation_of(node.label)
        name = str(given) if is_kept and (given, kind) not in self._relations else self._plain(node.label)
        return ILLEGAL.sub(" ", name)

    @staticmethod
    def _plain(label: str) -> str:
        """A name that is of both types would not tell a list's members from its satellites."""
        relation = relation_of(label)
        is_ambiguous = (
            is_multinuclear(label) and relation in RELATIONS and relation not in ("joint", "same-unit")
        )
        return f"{relation}-n" if is_ambiguous else relation or "span"
