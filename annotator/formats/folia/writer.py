"""FoLiA 2.5 out."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from lxml import etree

from annotator.core.documents import Document
from annotator.core.sentences import ROOT, Sentence, Token
from annotator.core.spans import Fragments
from annotator.formats.folia.text import writable
from annotator.formats.folia.vocabulary import (
    ENDS,
    FOLIA,
    ID,
    INLINE,
    LAYERS,
    NAMESPACE,
    OURS,
    ROLES,
    Element,
    declared_as,
)
from annotator.formats.interchange.documents import write_documents
from annotator.formats.interchange.model import CHAIN_NAME, Annotated, Annotation, Type
from annotator.formats.interchange.trees import has_remarks, unrelated
from annotator.formats.mentions import Words
from annotator.syntax.alpino.tags import split_tag

_SETS = "https://raw.githubusercontent.com/proycon/folia/master/setdefinitions"
_UPOS, _UD = f"{_SETS}/universal-pos.foliaset.ttl", f"{_SETS}/universal-dependencies.foliaset.ttl"
_LANGUAGES = {"en": "eng", "nl": "nld"}
_ATTRIBUTES = {"confidence": r"0(\.[0-9]+)?|1(\.0+)?", "begintime": r"\d\d:\d\d:\d\d\.\d+"}
_ATTRIBUTES["endtime"] = _ATTRIBUTES["begintime"]
_CGN_WITHOUT_PARTS = ("BW", "LET", "TSW")
_AS_ENTITIES = ("semrole", "spanrelation", "complexalignment")


def write_folia(documents: Iterable[Document], path: Path) -> list[str]:
    def serialise(source: Annotated, id: str, losses: set[str], aside: set[str]) -> bytes:
        return _Building(source, id, losses, aside).serialise()

    return write_documents(documents, path, FOLIA, serialise, ".folia.xml")


def _add(
    parent: Element, tag: str, attributes: dict[str, str] | None = None, text: str | None = None
) -> Element:
    given = {name: writable(value) for name, value in (attributes or {}).items() if value}
    element = etree.SubElement(parent, f"{{{NAMESPACE}}}{tag}", given)
    element.text = text and writable(text)
    return element


class _Building:
    def __init__(self, source: Annotated, id: str, losses: set[str], aside: set[str]) -> None:
        self._source, self._losses, self._aside = source, losses, aside
        name = re.sub(r"[^A-Za-z0-9_.-]+", "_", id)[:60]
        self._id = name if name[:1].isalpha() else f"d{name}"
        self._root = etree.Element(
            f"{{{NAMESPACE}}}FoLiA",
            {ID: self._id, "version": "2.5.0", "generator": "Annotator"},
            nsmap={None: NAMESPACE},  # type: ignore[dict-item]
        )
        metadata = _add(self._root, "metadata", {"type": "native"})
        self._declarations, self._declared = _add(metadata, "annotations"), set[tuple[str, str]]()
        for key, value in ({"language": _LANGUAGES.get(source.lang, "")} | source.meta).items():
            if key and value:
                _add(metadata, "meta", {"id": key}, value)
        self._body = _add(self._root, "text", {ID: f"{self._id}.text"})
        self._words = Words(source.sentences)
        self._sentences: list[Element] = []
        self._tokens: list[Element] = []
        self._layers: dict[tuple[Element, str, str], Element] = {}
        self._made: dict[Annotation, Element] = {}

    def _new(self, parent: Element, tag: str, set: str = "", label: str = "", **more: str) -> Element:
        if (tag, set) not in self._declared:
            self._declared.add((tag, set))
            _add(self._declarations, f"{declared_as(tag)}-annotation", {"set": set})
        return _add(parent, tag, {"set": set, "class": label} | more)

    def serialise(self) -> bytes:
        source = self._source
        self._structure()
        by_type: dict[str, list[Annotation]] = {}
        for each in source.annotations:
            by_type.setdefault(each.type, []).append(each)
        arcs = [each for each in source.annotations if each.type.startswith("dependency ")]
        for sentence in unrelated(source.sentences, [each for each in arcs if each.type.endswith(_UD)]):
            self._tree(sentence)
        linked = {end for each in source.annotations for end in self._xref_ends(each)}
        for name, annotations in by_type.items():
            if source.types[name].kind == "document":
                self._losses.add("Labels of whole documents were written as spans over all the text.")
            if source.types[name].kind != "relation":
                wanted = [each for each in annotations if not name.endswith(ENDS) or each in linked]
                self._spans(source.types[name], [each for each in wanted if self._is_on_words(each)])
        for chain in source.chains:
            self._chain([each for each in chain if self._is_on_words(each)])
        for each in source.annotations:
            if each.ends:
                self._relation(each, *each.ends)
        etree.indent(self._root, " ")
        return etree.tostring(self._root, xml_declaration=True, encoding="UTF-8") + b"\n"

    def _xref_ends(self, annotation: Annotation) -> tuple[Annotation, ...]:
        return () if annotation.type.startswith("dependency ") else annotation.ends or ()

    def _structure(self) -> None:
        text, tokens, paragraph, position = self._source.text, self._words.tokens, None, 0
        for sentence in self._source.sentences:
            if paragraph is None or "\n" in text[position : sentence.start]:
                paragraph = self._new(self._body, "p")
                paragraph.set(ID, f"{self._id}.p.{len(self._body)}")
            position = sentence.end
            self._sentences.append(element := self._new(paragraph, "s"))
            element.set(ID, f"{self._id}.s.{len(self._sentences)}")
            for number, token in enumerate(sentence.tokens, 1):
                following = tokens[len(self._tokens) + 1 : len(self._tokens) + 2]
                gap = text[token.end : following[0].start] if following else " "
                word = self._new(element, "w", space="" if gap else "no")
                word.set(ID, f"{element.get(ID)}.w.{number}")
                self._tokens.append(word)
                self._word(word, token)
                if gap not in ("", " ") and (gap != "\n\n" or token.end < position):
                    self._aside.add("the exact white space")

    def _word(self, word: Element, token: Token) -> None:
        self._new(word, "t").text = writable(self._source.text[token.start : token.end])
        tagged = None
        if token.xpos:
            head, *parts = token.xpos.split("|")
            is_cgn = (parts or head in _CGN_WITHOUT_PARTS) and head.isupper() and split_tag(token.xpos)
            label = f"{head}({','.join(parts)})" if is_cgn else token.xpos
            tagged = self._new(word, "pos", f"{_SETS}/frog-mbpos-cgn" if is_cgn else "xpos", label)
        if token.upos:
            tagged = self._new(word, "pos", _UPOS, token.upos)
        for name, _, value in (each.partition("=") for each in token.feats.split("|")):
            if tagged is not None and name and value:
                _add(tagged, "feat", {"subset": name, "class": value})
        if token.lemma:
            self._new(word, "lemma", "lemmas", token.lemma)
        if token.deps or has_remarks(token):
            self._losses.add("Enhanced dependencies and the MISC column of CoNLL-U were left out.")

    def _indices(self, fragments: Fragments) -> list[int]:
        return [at for first, end in self._words.runs(fragments) for at in range(first, end)]

    def _is_on_words(self, annotation: Annotation) -> bool:
        runs = self._words.runs(annotation.fragments) if annotation.span[0] < annotation.span[1] else ()
        if not runs:
            self._losses.add("Spans that cover no word were left out.")
        elif self._words.fragments(runs) != annotation.fragments:
            self._aside.add("the edges of spans within words, which grew to whole words")
        return bool(runs)

    def _refer(self, element: Element, indices: Iterable[int]) -> None:
        for at in indices:
            _add(element, "wref", {"id": self._tokens[at].get(ID, ""), "t": self._words.tokens[at].form})

    def _layer(self, tag: str, set: str, spans: Iterable[Fragments]) -> Element:
        """In the sentence that has all the words, or else after the text."""
        runs = [run for fragments in spans for run in self._words.runs(fragments)]
        homes = {self._words.homes[at][0] for first, end in runs for at in (first, end - 1)}
        holder = self._sentences[homes.pop()] if len(homes) == 1 else self._body
        if (holder, tag, set) not in self._layers:
            self._layers[holder, tag, set] = _add(holder, LAYERS[tag])
        return self._layers[holder, tag, set]

    def _tree(self, sentence: Sentence) -> None:
        first = self._words.runs((sentence.span,))[0][0]
        layer = self._layer("dependency", _UD, [(sentence.span,)])
        for index, token in enumerate(sentence.tokens):
            # A root has no arc, unless nothing else would show that there is a tree.
            if (
                token.head != ROOT
                or sum(each.head == ROOT for each in sentence.tokens) > 1
                or not sentence.tokens[1:]
            ):
                arc = self._new(layer, "dependency", _UD, token.rel)
                self._refer(_add(arc, "hd"), [first + (index if token.head == ROOT else token.head)])
                self._refer(_add(arc, "dep"), [first + index])

    def _named(self, type: Type) -> tuple[str, str]:
        """Its element and its set. A class needs a set."""
        tag, _, set = type.name.partition(" ")
        return tag, set or OURS + type.layer

    def _described(self, element: Element, annotation: Annotation) -> Element:
        for name, given in annotation.features.items():
            if name in _ATTRIBUTES and re.fullmatch(_ATTRIBUTES[name], annotation.text(name)):
                element.set(name, annotation.text(name))
            elif name != CHAIN_NAME and not (name == "class" and "class" in element.attrib):
                for value in [given] if isinstance(given, str) else given:
                    _add(element, "feat", {"subset": name, "class": value or " "})
        if annotation.note.strip():
            self._new(element, "desc").text = writable(annotation.note)
        self._made[annotation] = element
        return element

    def _spans(self, type: Type, annotations: list[Annotation]) -> None:
        tag, set = self._named(type)
        places = [self._indices(each.fragments) for each in annotations]
        most = max(Counter(at for indices in places for at in indices).values(), default=0)
        is_inline = tag in INLINE and most == 1 and all(len(indices) == 1 for indices in places)
        is_inline = is_inline and all(each.text("class") for each in annotations) and not type.slots
        if type.slots and tag not in ROLES:
            tag = "predicate"
        elif not is_inline and (tag not in LAYERS or tag in _AS_ENTITIES):
            tag, set = "entity", OURS + type.layer
        if tag == "su":
            self._units(set, annotations, places)
            return
        # Those on the same words share a holder, which keeps them in their order.
        reach: dict[tuple[int, int], list[Fragments]] = {}
        for each, indices in zip(annotations, places, strict=True):
            spans = [each.fragments, *(slot.target.fragments for slot in each.slots)]
            reach.setdefault((indices[0], indices[-1]), []).extend(spans)
        for each, indices in zip(annotations, places, strict=True):
            slots = [slot for slot in each.slots if self._is_on_words(slot.target)]
            spans = reach[indices[0], indices[-1]]
            holder = self._tokens[indices[0]] if is_inline else self._layer(tag, set, spans)
            element = self._described(self._new(holder, tag, set, each.text("class")), each)
            if not is_inline:
                self._refer(_add(element, ROLES[tag][0]) if tag in ROLES else element, indices)
            for feature, role, target in slots:
                part = (
                    _add(element, feature)
                    if tag in ROLES
                    else self._new(element, "semrole", set, role or feature)
                )
                self._refer(part, self._indices(target.fragments))

    def _units(self, set: str, annotations: list[Annotation], places: list[list[int]]) -> None:
        """Syntactic units nest, and each word stands in the smallest that has it."""
        smallest: dict[int, Element] = {}
        firsts: dict[Element, int] = {}
        for each, indices in sorted(zip(annotations, places, strict=True), key=lambda pair: -len(pair[1])):
            around = {smallest.get(at) for at in indices}
            mother = around.pop() if len(around) == 1 else None
            holder = self._layer("su", set, [each.fragments]) if mother is None else mother
            firsts[unit := self._described(self._new(holder, "su", set, each.text("class")), each)] = indices[
                0
            ]
            self._refer(unit, indices)
            firsts |= zip(unit.iterchildren("{*}wref"), indices, strict=True)
            for word in list(holder.iterchildren("{*}wref")):
                if firsts[word] in indices:
                    holder.remove(word)
            smallest |= dict.fromkeys(indices, unit)
        for unit in (self._made[each] for each in annotations):
            unit[:] = sorted(unit, key=lambda child: firsts.get(child, -1))

    def _chain(self, members: list[Annotation]) -> None:
        if members:
            tag, set = self._named(self._source.types[members[0].type])
            layer = self._layer(tag, set, [each.fragments for each in members])
            chain = self._new(layer, tag, set, members[0].text(CHAIN_NAME))
            for each in members:
                self._refer(
                    self._described(_add(chain, "coreferencelink"), each), self._indices(each.fragments)
                )

    def _relation(self, relation: Annotation, source: Annotation, target: Annotation) -> None:
        tag, set = self._named(self._source.types[relation.type])
        if tag == "dependency" and self._is_on_words(source) and self._is_on_words(target):
            layer = self._layer(tag, set, [source.fragments, target.fragments])
            arc = self._described(self._new(layer, tag, set, relation.text("class")), relation)
            self._refer(_add(arc, "hd"), self._indices(source.fragments))
            self._refer(_add(arc, "dep"), self._indices(target.fragments))
        elif source in self._made and target in self._made:
            link = self._described(
                self._new(self._made[source], "relation", set, relation.text("class")), relation
            )
            end = self._made[target]
            end.set(ID, end.get(ID) or f"{self._id}.a.{len(self._made)}")
            _add(link, "xref", {"id": end.get(ID, ""), "type": etree.QName(end).localname})
        else:
            self._losses.add("Links to spans that cover no word were left out.")
