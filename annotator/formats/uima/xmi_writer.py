"""UIMA XMI out."""

from collections.abc import Iterator, Mapping
from functools import cache
from io import BytesIO
from itertools import count

from lxml import etree

from annotator.core.spans import Span
from annotator.formats.interchange.model import STRINGS, TOKEN, Annotated, Annotation, Value
from annotator.formats.uima import types
from annotator.formats.uima.syntax import out_of_tokens
from annotator.formats.uima.xmi_reader import ID
from annotator.formats.utf16 import Units
from annotator.syntax.alpino.nodes import ILLEGAL

_XMI, _SOFA = "http://www.omg.org/XMI", "1"
_ATTACHED = {types.LEMMA: "lemma", types.POS: "pos", types.MORPHOLOGY: "morph"}


@cache
def _namespace(type: str) -> str:
    return f"http:///{(type.rpartition('.')[0] or 'uima.noNamespace').replace('.', '/')}.ecore"


def serialise_xmi(source: Annotated, id: str, losses: set[str], aside: set[str]) -> bytes:
    out_of_tokens(source, losses)
    if ILLEGAL.search(source.text):
        aside.add("control characters in the text, which became spaces")
    names = ["uima.cas.Sofa", TOKEN, types.METADATA, *source.types]
    names += [link for type in source.types.values() for link, _ in type.slots.values()]
    namespaces = enumerate(dict.fromkeys(map(_namespace, names)))
    prefixes = {"xmi": _XMI} | {f"type{at}" if at else "cas": each for at, each in namespaces}
    stream = BytesIO()
    with etree.xmlfile(stream, encoding="UTF-8") as file:
        file.write_declaration()
        with file.element(f"{{{_XMI}}}XMI", {f"{{{_XMI}}}version": "2.0"}, nsmap=prefixes):
            for type, features in _Structures(source).all(id):
                plain = {
                    name: ILLEGAL.sub(" ", each) for name, each in features.items() if isinstance(each, str)
                }
                file.write("\n  ")
                with file.element(f"{{{_namespace(type)}}}{type.rpartition('.')[2]}", plain):
                    for name, several in features.items():
                        for each in several if isinstance(several, list) else ():
                            with file.element(name):
                                file.write(ILLEGAL.sub(" ", each))
            file.write("\n")
    return stream.getvalue() + b"\n"


Structure = tuple[str, Mapping[str, Value]]


class _Structures:
    """Each feature structure as its type and its attributes."""

    def __init__(self, source: Annotated) -> None:
        self._source, self._units, self._fresh = source, Units(source.text), map(str, count(2))
        members = [*source.annotations, *(each for chain in source.chains for each in chain)]
        self._ids = {each: next(self._fresh) for each in members}
        self._tokens = {
            (token.start, token.end): next(self._fresh) for each in source.sentences for token in each.tokens
        }
        self._indexed: list[str] = []

    def _id(self, annotation: Annotation) -> str:
        return self._ids.get(annotation) or self._tokens[annotation.span]

    def _on(self, span: Span | None, id: str = "") -> dict[str, Value]:
        self._indexed.append(id := id or next(self._fresh))
        if span is None:
            return {ID: id, "sofa": _SOFA}
        begin, end = self._units.theirs(span[0]), self._units.theirs(span[1])
        return {ID: id, "sofa": _SOFA, "begin": str(begin), "end": str(end)}

    def all(self, id: str) -> Iterator[Structure]:
        source = self._source
        yield "uima.cas.NULL", {ID: "0"}
        about = {"language": source.lang or "x-unspecified", "documentTitle": id, "documentId": id}
        yield types.METADATA, self._on((0, len(source.text))) | about
        for key, value in source.meta.items():
            yield types.FIELD, self._on((0, 0)) | {"key": key, "value": value}
        attached: dict[Span, dict[str, str]] = {}
        for each in (each for each in source.annotations if each.type in _ATTACHED):
            attached.setdefault(each.span, {})[_ATTACHED[each.type]] = self._ids[each]
        for sentence in source.sentences:
            name = sentence.original.get(types.SENTENCE_ID)
            yield types.SENTENCE, self._on(sentence.span) | ({"id": name} if name else {})
        for span, token in self._tokens.items():
            yield TOKEN, self._on(span, token) | attached.get(span, {})
        for each in source.annotations:
            yield from self._annotation(each, {})
        for chain in source.chains:
            yield types.chain_type(chain[0].type), self._on(None) | {"first": self._ids[chain[0]]}
            for each, following in zip(chain, [*chain[1:], None], strict=True):
                yield from self._annotation(each, {"next": self._ids[following]} if following else {})
        sofa = {"sofaNum": "1", "sofaID": "_InitialView", "mimeType": "text", "sofaString": source.text}
        yield "uima.cas.Sofa", {ID: _SOFA} | sofa
        yield "uima.cas.View", {"sofa": _SOFA, "members": " ".join(self._indexed)}

    def _annotation(self, annotation: Annotation, pointers: dict[str, str]) -> Iterator[Structure]:
        type = self._source.types[annotation.type]
        links: dict[str, list[str]] = {}
        for feature, role, target in annotation.slots:
            links.setdefault(feature, []).append(id := next(self._fresh))
            yield (
                type.slots[feature][0],
                {ID: id, "target": self._id(target)} | ({"role": role} if role else {}),
            )
        pointers |= {feature: " ".join(ids) for feature, ids in links.items()}
        if annotation.ends:
            pointers |= {"Governor": self._id(annotation.ends[0]), "Dependent": self._id(annotation.ends[1])}
        features = {
            name: value if type.features.get(name) == STRINGS else annotation.text(name)
            for name, value in annotation.features.items()
        }
        place = self._on(None if type.kind == "document" else annotation.span, self._ids[annotation])
        yield type.name, place | features | pointers
