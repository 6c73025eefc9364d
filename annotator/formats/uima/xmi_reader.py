"""UIMA XMI in. Without a type system, what a feature is follows from what it points at."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from lxml import etree

from annotator.core.errors import InputError
from annotator.core.sentences import Sentence, Token
from annotator.core.spans import Span
from annotator.formats.files import warn
from annotator.formats.interchange.model import (
    ANY,
    STRING,
    STRINGS,
    TOKEN,
    Annotated,
    Annotation,
    Kind,
    Slot,
    Type,
    Value,
    short_name,
)
from annotator.formats.markup import line_of
from annotator.formats.uima import types
from annotator.formats.uima.type_system import Declared
from annotator.formats.utf16 import Units

Element = etree._Element
ID = "{http://www.omg.org/XMI}id"
_STRUCTURE = frozenset((ID, "sofa", "begin", "end"))
_ENDS = ("Governor", "Dependent")
_PRIMITIVES = ("String", "Boolean", "Byte", "Short", "Integer", "Long", "Float", "Double")
_BOOKKEEPING = (
    *("uima.cas.", "uima.tcas.DocumentAnnotation", f"{types.API}.metadata.", "org.dkpro.core.api.xml."),
    *("org.dkpro.core.api.pdf.", "de.tudarmstadt.ukp.clarin.webanno.api.type.", types.FORM),
    *(f"{types.API}.segmentation.type.{name}" for name in ("Paragraph", "Heading", "Div", "Document")),
)
"""What programs note about a file and its layout, which is nobody's work."""


@cache
def _type_name(tag: str) -> str:
    namespace, _, name = tag.lstrip("{").rpartition("}")
    package = namespace.removeprefix("http:///").removesuffix(".ecore").replace("/", ".")
    return name if package in ("uima.noNamespace", "") else f"{package}.{name}"


def read_xmi(place: str, root: Element, declared: dict[str, Declared]) -> Iterator[tuple[str, Annotated]]:
    """Each view that has a text, with its name."""
    elements = [each for each in root if isinstance(each.tag, str)]
    sofas = [each for each in elements if _type_name(each.tag) == "uima.cas.Sofa"]
    if not any(each.get("sofaString", "").strip() for each in sofas):
        problem = "this XMI holds no text (no sofaString), so its annotations have nothing to stand on."
        raise InputError.at(place, None, f"{problem} Export it again with the text.")
    by_id = {each.get(ID, ""): each for each in elements if _type_name(each.tag) != "uima.cas.Sofa"}
    for sofa in sofas:
        if (text := sofa.get("sofaString", "")).strip():
            own = [each for each in elements if each.get("sofa") == sofa.get(ID)]
            yield sofa.get("sofaID", ""), _View(place, text, by_id, declared).read(own)


class _View:
    def __init__(
        self, place: str, text: str, by_id: dict[str, Element], declared: dict[str, Declared]
    ) -> None:
        self._place, self._by_id, self._declared = place, by_id, declared
        self._result, self._units = Annotated(text), Units(text)
        self._made: dict[Element, Annotation] = {}
        self._left_out: Counter[str] = Counter()

    def _span(self, element: Element) -> Span:
        begin, end = element.get("begin", "0"), element.get("end", "0")
        are_numbers = begin.isdecimal() and end.isdecimal() and len(begin + end) < 24
        if not (are_numbers and int(begin) <= int(end) <= self._units.length):
            problem = f"an annotation runs from {begin} to {end}, but the text ends at {self._units.length}."
            raise InputError.at(
                self._place, line_of(element), f"{problem} Restore the text that was annotated."
            )
        return self._units.ours(int(begin)), self._units.ours(int(end))

    def _target(self, element: Element, id: str | None) -> Element:
        if id not in self._by_id:
            problem = f"this refers to the id {id}, which is not in the file. Export it again."
            raise InputError.at(self._place, line_of(element), problem)
        return self._by_id[id]

    def read(self, elements: list[Element]) -> Annotated:
        by_type: dict[str, list[Element]] = {}
        for element in elements:
            by_type.setdefault(_type_name(element.tag), []).append(element)
        self._about(by_type)
        self._segment(by_type)
        by_type = {name: each for name, each in by_type.items() if not name.startswith(_BOOKKEEPING)}
        for name in [name for name, each in by_type.items() if self._is_chain(name, each)]:
            for element in by_type.pop(name):
                self._chain(element)
        pending = [
            (element, self._annotation(element))
            for each in by_type.values()
            for element in each
            if element not in self._made
        ]
        for element, annotation in pending:
            self._describe(element, annotation)
        self._result.annotations += [annotation for _, annotation in pending]
        self._result.types = {name: types.completed(type) for name, type in self._result.types.items()}
        if self._left_out:
            problem = f"left out {', '.join(sorted(self._left_out))}, which no layer can hold."
            warn(InputError.at(self._place, None, problem))
        return self._result

    def _about(self, by_type: dict[str, list[Element]]) -> None:
        for element in (*by_type.get("uima.tcas.DocumentAnnotation", ()), *by_type.get(types.METADATA, ())):
            self._result.lang = element.get("language", "").replace("x-unspecified", "")
        for element in by_type.get(types.FIELD, ()):
            self._result.meta[element.get("key", "")] = element.get("value", "")

    def _segment(self, by_type: dict[str, list[Element]]) -> None:
        def take(standard: str) -> list[tuple[Span, Element]]:
            """DKPro's type, or else another of its name."""
            alike = (name for name in by_type if short_name(name) == short_name(standard))
            elements = by_type.pop(standard if standard in by_type else next(alike, ""), [])
            return sorted(((self._span(each), each) for each in elements), key=lambda pair: pair[0])

        tokens: list[Token] = []
        for (start, end), element in take(TOKEN):
            self._made[element] = Annotation(TOKEN, ((start, end),))
            if start == end or (tokens and start < tokens[-1].end):
                self._left_out["tokens that are empty or overlap"] += 1
                continue
            tokens.append(token := Token(start, end, self._result.text[start:end]))
            if _type_name(element.tag) != TOKEN:  # DKPro's point at annotations, which are read as such.
                token.lemma, token.xpos = (self._spelt(element.get(name, "")) for name in ("lemma", "pos"))
        breaks, at = take(types.SENTENCE), 0
        if not tokens:  # Sentences without tokens can only be spans.
            by_type |= {_type_name(breaks[0][1].tag): [each for _, each in breaks]} if breaks else {}
            return
        if not breaks:
            self._left_out["tokens without sentences"] += 1
        for (start, end), element in breaks:
            while at < len(tokens) and tokens[at].start < start:
                at += 1
            first = at
            while at < len(tokens) and tokens[at].start < end:
                at += 1
            if first < at:
                original = {types.SENTENCE_ID: element.get("id", "")} if element.get("id") else {}
                self._result.sentences.append(Sentence(tokens[first:at], "tokens", original))

    def _spelt(self, value: str) -> str:
        return "" if value in self._by_id else value

    def _is_chain(self, name: str, elements: list[Element]) -> bool:
        first = self._declared[name].features.get("first") if name in self._declared else None
        is_possible = name.endswith("Chain") or (first and not first[0].startswith("uima.cas."))
        return bool(is_possible) and all("end" not in each.attrib for each in elements)

    def _chain(self, chain: Element) -> None:
        members, id, element = [], chain.get("first", "0"), chain
        while id != "0" and (element := self._target(element, id)) not in self._made:
            members.append(member := self._annotation(element, "chain"))
            self._describe(element, member)
            id = element.get("next", "0")
        self._result.chains += [members] if members else []

    def _annotation(self, element: Element, kind: Kind | None = None) -> Annotation:
        given = _type_name(element.tag)
        name, is_placed = types.family(given), "end" in element.attrib or "begin" in element.attrib
        if name not in self._result.types:
            is_relation = all(end in element.attrib for end in _ENDS)
            kind = kind or ("relation" if is_relation else "span" if is_placed else "document")
            self._result.types[name] = self._new_type(name, kind)
        span = self._span(element) if is_placed else (0, len(self._result.text))
        self._made[element] = Annotation(name, (span,))
        if given != name and name.endswith("NamedEntity") and "value" not in element.attrib:
            element.set("value", short_name(given))
        return self._made[element]

    def _new_type(self, name: str, kind: Kind) -> Type:
        type = Type(
            name, kind, features=dict.fromkeys(types.CHAIN_FEATURES if kind == "chain" else (), STRING)
        )
        for feature, (range, link) in self._declared[name].features.items() if name in self._declared else ():
            fields = self._declared[link].features if link in self._declared else {}
            if "target" in fields and kind == "span":
                type.slots[feature] = link, types.family(fields["target"][0])
            elif self._is_plain(range):
                is_several = range.endswith(("Array", "List"))
                type.features[feature] = (
                    STRINGS if is_several else range if range.startswith("uima.") else STRING
                )
        return type

    def _is_plain(self, range: str) -> bool:
        if range in self._declared:
            return self._declared[range].parent == STRING
        return range.startswith("uima.cas.") and short_name(range).startswith(_PRIMITIVES)

    def _describe(self, element: Element, annotation: Annotation) -> None:
        type = self._result.types[annotation.type]
        declared = self._declared[type.name].features if type.name in self._declared else {}
        given: dict[str, Value] = {
            str(name): str(value) for name, value in element.items() if name not in _STRUCTURE and value
        }
        for tag in dict.fromkeys(child.tag for child in element if isinstance(child.tag, str)):
            given[tag] = [child.text or "" for child in element.iterchildren(tag)]
        if type.kind == "chain":
            given.pop("next", None)
        if type.kind == "relation":
            source, target = (
                self._made.get(self._target(element, str(given.pop(end, "0")))) for end in _ENDS
            )
            if source and target:
                annotation.ends, annotation.fragments = (source, target), target.fragments
                is_one = source.type == target.type and type.base in ("", source.type)
                type.base = source.type if is_one else ANY
            else:
                problem = "this relation lacks an end that is an annotation of its text. Delete it."
                raise InputError.at(self._place, line_of(element), problem)
        for name, value in given.items():
            is_plain = self._is_plain(declared[name][0]) if name in declared else None
            if isinstance(value, str) and not is_plain and self._points(element, annotation, name, is_plain):
                continue
            if isinstance(value, str) and type.features.get(name) == STRINGS:
                value = self._several(value)
            type.features.setdefault(name, STRING if isinstance(value, str) else STRINGS)
            annotation.features[name] = value

    def _several(self, value: str) -> list[str]:
        """An array stands in the attribute, or is an element of its own."""
        array = self._by_id.get(value)
        if (
            array is None
            or not _type_name(array.tag).startswith("uima.cas.")
            or not array.tag.endswith("Array")
        ):
            return value.split()
        return array.get("elements", "").split() or [child.text or "" for child in array]

    def _points(self, element: Element, holder: Annotation, feature: str, is_plain: bool | None) -> bool:
        """Whether the feature refers to other things, which then fill a slot or are left out."""
        type, ids = self._result.types[holder.type], element.get(feature, "").split()
        if len(ids) == 1 and ids[0] in self._by_id and self._by_id[ids[0]].tag.endswith("}FSArray"):
            ids = self._by_id[ids[0]].get("elements", "").split()
        links = [self._by_id.get(id) for id in ids if id != "0"]
        are_links = bool(links) and all(
            link is not None and "target" in link.attrib and "end" not in link.attrib for link in links
        )
        is_known = type.name.startswith(types.API) and feature in (
            "arguments",
            "parent",
            "children",
            "splits",
        )
        if is_plain is None and not (are_links or is_known):
            return False
        for link in links if feature not in ("parent", "children") or not is_known else ():
            pointed = self._target(link, link.get("target")) if are_links and link is not None else link
            target = self._made.get(pointed) if pointed is not None else None
            if link is None or not target or type.kind != "span":
                self._left_out[f"the feature {feature} of {short_name(type.name)}"] += 1
                continue
            link_type = _type_name(link.tag) if are_links else f"{type.name}{feature.title()}Link"
            if type.slots.setdefault(feature, (link_type, target.type))[1] != target.type:
                type.slots[feature] = link_type, ANY
            holder.slots.append(Slot(feature, link.get("role", ""), target))
        return True
