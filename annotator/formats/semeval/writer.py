"""Documents out as SemEval XML."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from lxml import etree

from annotator.core.documents import Document, deal
from annotator.core.items import Item, in_reading_order, with_status
from annotator.core.opinions import SENTENCE_LEVEL, is_implicit, merged, polarity
from annotator.core.spans import bridged, covers, trimmed
from annotator.formats.files import writing
from annotator.formats.opinions import CONFLICT, net_polarity, opinion_layer
from annotator.formats.semeval.breaks import META, VERDICTS, Break, as_mended, kept_breaks
from annotator.formats.semeval.reader import NULL, Element
from annotator.syntax.alpino.nodes import ILLEGAL


def write_2014(documents: Iterable[Document], path: Path) -> list[str]:
    return _Writer(2014).write(documents, path)


def write_2015(documents: Iterable[Document], path: Path) -> list[str]:
    return _Writer(2015).write(documents, path)


def write_2016(documents: Iterable[Document], path: Path) -> list[str]:
    return _Writer(2016).write(documents, path)


class _Writer:
    def __init__(self, year: int) -> None:
        self._year, self._layer = year, opinion_layer()
        self._losses: set[str] = set()

    def write(self, documents: Iterable[Document], path: Path) -> list[str]:
        root = etree.Element("sentences" if self._year == 2014 else "Reviews")
        for document in documents:
            self._document(root, document)
        etree.indent(root, "    ")
        with writing(path) as stream:
            stream.write(
                etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True) + b"\n"
            )
        return sorted(self._losses)

    def _lose(self, happened: object, note: str) -> None:
        if happened:
            self._losses.add(note)

    def _safe(self, text: str) -> str:
        safe = ILLEGAL.sub(" ", text)
        self._lose(safe != text, "Control characters, which XML cannot hold, became spaces.")
        return safe

    def _add(self, parent: Element, tag: str, attributes: dict[str, str]) -> Element:
        return etree.SubElement(
            parent, tag, {name: self._safe(value) for name, value in attributes.items() if value}
        )

    def _document(self, root: Element, document: Document) -> None:
        items = with_status(
            in_reading_order(document.layers.get(self._layer.name, [])), "accepted", "suggested"
        )
        targets = [item for item in items if not item.parent]
        kept = as_mended(kept_breaks(document), document.sentences)
        breaks = list(_joined(kept or _parsed_breaks(document), targets))
        self._note_losses(document, items, breaks)
        self._lose(
            kept and len(breaks) < len(kept), "Sentences were joined where a target runs through both."
        )
        holder = root
        if self._year > 2014:
            review = self._add(root, "Review", {"rid": document.id})
            holder = etree.SubElement(review, "sentences")
            if self._year == 2016 and (verdicts := document.layers.get(VERDICTS)):
                opinions = etree.SubElement(review, "Opinions")
                for item in verdicts:
                    self._add(
                        opinions,
                        "Opinion",
                        {"category": self._category(item), "polarity": self._polarity(item)},
                    )
        for number, (each, own) in enumerate(
            zip(breaks, deal([each.start for each in breaks], targets), strict=True)
        ):
            id = each.id or (
                document.id if self._year == 2014 and len(breaks) == 1 else f"{document.id}:{number}"
            )
            sentence = self._add(holder, "sentence", {"id": id, "OutOfScope": "TRUE" * each.out_of_scope})
            etree.SubElement(sentence, "text").text = self._safe(document.text[each.start : each.end])
            if own:
                (self._terms if self._year == 2014 else self._opinions)(
                    sentence, own, document.text, each.start
                )

    def _opinions(self, sentence: Element, targets: list[Item], text: str, offset: int) -> None:
        holder = etree.SubElement(sentence, "Opinions")
        for item in targets:
            self._lose(
                polarity(item) == CONFLICT,
                f"SemEval-{self._year} has no `conflict` in sentences: it became neutral.",
            )
            self._lose(not item.label, "Some targets have no category, which other programs may require.")
            said = {"category": self._category(item), "polarity": merged(self._polarity(item))}
            if not is_implicit(item):
                said = {"target": text[item.start : item.end]} | said | _offsets(item, offset)
            elif not item.values.get(SENTENCE_LEVEL):
                said = {"target": NULL} | said | {"from": "0", "to": "0"}
            self._add(holder, "Opinion", said)

    def _terms(self, sentence: Element, targets: list[Item], text: str, offset: int) -> None:
        """Terms and categories stand apart, each once."""
        terms: dict[object, list[Item]] = {}
        categories: dict[str, list[Item]] = {}
        for item in targets:
            if not is_implicit(item):
                terms.setdefault(item.span, []).append(item)
                self._lose(
                    item.label,
                    "SemEval-2014 gives categories to sentences: which term has which was left out.",
                )
            if item.label:
                categories.setdefault(self._category(item), []).append(item)
            self._lose(
                is_implicit(item) and not item.label, "Implicit targets without a category were left out."
            )
        if terms:
            holder = etree.SubElement(sentence, "aspectTerms")
            for same in terms.values():
                said = {"term": text[same[0].start : same[0].end], "polarity": self._net(same)}
                self._add(holder, "aspectTerm", said | _offsets(same[0], offset))
        if categories:
            holder = etree.SubElement(sentence, "aspectCategories")
            for category, same in categories.items():
                self._add(holder, "aspectCategory", {"category": category, "polarity": self._net(same)})

    def _net(self, targets: list[Item]) -> str:
        polarities = {self._polarity(item) for item in targets}
        self._lose(
            len(polarities) > 1,
            "A term or category has one polarity in a sentence: opposite ones became `conflict`.",
        )
        return net_polarity(polarities, CONFLICT)

    def _polarity(self, item: Item) -> str:
        name = polarity(item)
        self._lose(name.startswith("very_"), "very_positive and very_negative became positive and negative.")
        return name.removeprefix("very_")

    def _category(self, item: Item) -> str:
        known = self._layer.labels.get(item.label)
        return next((alias for alias in known.aliases if "#" in alias), item.label) if known else item.label

    def _note_losses(self, document: Document, items: list[Item], breaks: list[Break]) -> None:
        held = (self._layer.name, VERDICTS) if self._year == 2016 else (self._layer.name,)
        for name, found in document.layers.items():
            self._lose(
                found and name not in held, f"The {name} layer was left out: this format cannot hold it."
            )
        reviewed = bridged(document.reviewed.get(self._layer.name, []), document.text)
        spans = (trimmed(document.text, (each.start, each.end)) for each in breaks if not each.out_of_scope)
        self._lose(
            any(start < end and not covers(reviewed, (start, end)) for start, end in spans),
            "Some sentences are unreviewed, which this format cannot say: they look complete.",
        )
        self._lose(
            self._year == 2014 and breaks[1:], "SemEval-2014 has no reviews: each sentence stands alone."
        )
        self._lose(document.meta.keys() - {META}, "The documents' metadata was left out.")
        for item in items:
            self._lose(item.parent, "Opinion expressions were left out.")
            self._lose(item.status == "suggested", "Suggestions were written as if they were annotations.")
            self._lose(item.note or item.unsure, "Notes and marks of doubt were left out.")
            self._lose(
                item.fragments[1:] and not item.parent,
                "Targets with a gap were written with the words in it.",
            )
            self._lose(
                item.values.keys() - {"polarity", "implicit", SENTENCE_LEVEL},
                "Further fields of targets were left out.",
            )


def _offsets(item: Item, offset: int) -> dict[str, str]:
    return {"from": str(item.start - offset), "to": str(item.end - offset)}


def _parsed_breaks(document: Document) -> list[Break]:
    return [Break(*sentence.span) for sentence in document.sentences] or [Break(0, len(document.text))]


def _joined(breaks: list[Break], targets: list[Item]) -> Iterator[Break]:
    """Sentences grown and joined until each holds the words of its targets."""
    current: Break | None = None
    for each, own in zip(breaks, deal([each.start for each in breaks], targets), strict=True):
        if current and each.start >= current.end:
            yield current
            current = None
        named = [item for item in own if not is_implicit(item)]
        first = current or each
        start = min([first.start, *(item.start for item in named)])
        end = max([first.end, each.end, *(item.end for item in named)])
        current = Break(start, end, first.id, first.out_of_scope)
    if current:
        yield current
