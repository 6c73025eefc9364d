"""SemEval XML in. A review is a document, and so is each sentence of a file without reviews."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from lxml import etree

from annotator.core.documents import Document
from annotator.core.errors import InputError
from annotator.core.items import Item, new_id
from annotator.core.opinions import SENTENCE_LEVEL
from annotator.core.spans import Span, bridged, trimmed
from annotator.formats.files import head, read_bytes, warn
from annotator.formats.markup import line_of, parse_xml, root_tag
from annotator.formats.opinions import known_polarity, opinion_layer
from annotator.formats.semeval.breaks import META, SEPARATOR, VERDICTS, Break
from annotator.formats.semeval.offsets import Checker

Element = etree._Element
NULL = "NULL"
_LABELS = ("{*}aspectTerm", "{*}aspectCategory", "{*}Opinion")


def is_semeval(path: Path) -> bool:
    if (tag := root_tag(path)) != "sentences":
        return tag in ("Reviews", "Review")
    # MMAX2 has a file with this root too, whose sentences are spans of words.
    return not re.search(r"<sentence\b[^>]*\sspan\s*=", head(path))


def read(path: Path) -> Iterator[Document]:
    yield from _File(str(path), path.stem, read_bytes(path)).documents()


class _File:
    def __init__(self, place: str, stem: str, data: bytes) -> None:
        self._place, self._stem, self._root = place, stem, parse_xml(place, data)
        self._checker, self._layer = Checker(place), opinion_layer()
        self._count = 0

    def documents(self) -> list[Document]:
        root = self._root
        if reviews := list(root.iter("{*}Review")):
            documents = [self._review(review, number) for number, review in enumerate(reviews, 1)]
        else:
            is_labelled = next(root.iter(*_LABELS), None) is not None
            documents = [
                self._document(sentence.get("id") or f"{self._stem}-{number}", [sentence], is_labelled)
                for number, sentence in enumerate(root.iter("{*}sentence"), 1)
            ]
        if not self._count:
            raise InputError.at(
                self._place, None, "there is no SemEval <sentence> here. Choose another file."
            )
        self._checker.report()
        if any(VERDICTS in document.layers for document in documents):
            remark = f"opinions on whole reviews are kept apart from aspects, in the layer {VERDICTS}."
            warn(InputError.at(self._place, None, remark))
        return documents

    def _review(self, review: Element, number: int) -> Document:
        sentences = list(review.iter("{*}sentence"))
        # Corpora hold reviews that nobody got to, which must not teach a model that they have no opinions.
        is_labelled = any(next(sentence.iter(*_LABELS), None) is not None for sentence in sentences)
        id = review.get("rid") or review.get("id") or f"{self._stem}-{number}"
        document = self._document(id, sentences, is_labelled)
        whole = (0, len(document.text))
        if verdicts := review.findall("{*}Opinions/{*}Opinion"):
            document.layers[VERDICTS] = [self._target(each, f"review {id}", whole, {}) for each in verdicts]
            document.reviewed[VERDICTS] = [whole]
        return document

    def _document(self, id: str, sentences: list[Element], is_labelled: bool) -> Document:
        texts, breaks, items, reviewed, start = [], [], [], [], 0
        for sentence in sentences:
            self._count += 1
            own_id = sentence.get("id") or sentence.get("sid") or ""
            name = f'"{own_id}"' if own_id else f"no. {self._count}"
            if (holder := sentence.find("{*}text")) is None:
                raise InputError.at(self._place, line_of(sentence), f"sentence {name} has no <text>. Add it.")
            texts.append(text := "".join(map(str, holder.itertext())))
            is_outside = sentence.get("OutOfScope", "").strip().lower() in ("true", "1")
            breaks.append(Break(start, start + len(text), own_id, is_outside))
            found, is_whole = self._items(sentence, name, text, start)
            items += found
            if is_whole and text and not is_outside:
                reviewed.append((start, start + len(text)))
            start += len(text) + len(SEPARATOR)
        document = Document(id=id, text=SEPARATOR.join(texts), meta={META: msgspec.to_builtins(breaks)})
        if is_labelled:
            document.layers[self._layer.name] = items
            document.reviewed[self._layer.name] = bridged(reviewed, document.text)
        return document

    def _items(self, sentence: Element, name: str, text: str, offset: int) -> tuple[list[Item], bool]:
        """The targets and expressions of a sentence, and whether none had to be left out."""
        items: list[Item] = []
        expressed: dict[object, Item] = {}
        is_whole = True
        for element in sentence.iter(*_LABELS):
            term = element.get("term", element.get("target"))
            values: dict[str, Any] = {}
            if term is not None and not _is_null(element, term, text):
                span = self._checker.find(
                    name, text, term, element, "target_" if "target_from" in element.attrib else ""
                )
            else:
                span = (
                    trimmed(text, (0, len(text)))
                    if text.strip()
                    else self._checker.find(name, text, NULL, element, "")
                )
                values = {"implicit": True} | ({SENTENCE_LEVEL: True} if term is None else {})
            if span is None:
                is_whole = False
                continue
            target = self._target(element, f"sentence {name}", (offset + span[0], offset + span[1]), values)
            phrase, polarity = element.get("opinion_phrase"), target.values.get("polarity")
            # OATS repeats a target for each expression about it.
            key = target.id if phrase is None else (target.fragments, target.label, repr(target.values))
            if expressed.setdefault(key, target) is target:
                items.append(target)
            if phrase and phrase != NULL and polarity:
                if span := self._checker.find(name, text, phrase, element, "opinion_phrase_"):
                    place = ((offset + span[0], offset + span[1]),)
                    label = "neutral" if polarity == "conflict" else polarity
                    items.append(Item(id=new_id(), fragments=place, label=label, parent=expressed[key].id))
                is_whole &= span is not None
        return items, is_whole

    def _target(self, element: Element, where: str, span: Span, values: dict[str, Any]) -> Item:
        given = element.get("polarity", "")
        if (polarity := known_polarity(given)) is None:
            problem = f"{where} has the polarity {given!r}. Use positive, negative, neutral or conflict."
            raise InputError.at(self._place, line_of(element), problem)
        label = self._layer.canonical(element.get("category", ""))
        return Item(
            id=new_id(),
            fragments=(span,),
            label=label,
            values=({"polarity": polarity} if polarity else {}) | values,
        )


def _is_null(element: Element, term: str, text: str) -> bool:
    """A sentence may also have the word "null" as its target."""
    return term.strip().upper() in (NULL, "") and (
        not term.strip() or term not in text or element.get("to", "0") == "0"
    )
