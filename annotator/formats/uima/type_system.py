"""TypeSystem.xml, which tells references from numbers and lets other programs load our XMI."""

from collections.abc import Iterable
from typing import NamedTuple

from lxml import etree

from annotator.formats.interchange.model import ANY, BOOLEAN, STRING, TOKEN, Type
from annotator.formats.markup import parse_xml
from annotator.formats.uima import types

NAME = "TypeSystem.xml"
ROOT_TAG = "typeSystemDescription"
_NAMESPACE = "http://uima.apache.org/resourceSpecifier"
_BASE, _TOP, _ARRAY = "uima.cas.AnnotationBase", "uima.cas.TOP", "uima.cas.FSArray"


class Declared(NamedTuple):
    parent: str
    features: dict[str, tuple[str, str]]
    """The range of each, and the type of its elements."""


def read_type_system(place: str, data: bytes) -> dict[str, Declared]:
    """Each type with the features that it inherits."""

    def child(element: etree._Element, name: str) -> str:
        return (element.findtext(f"{{*}}{name}") or "").strip()

    own = {
        child(type, "name"): Declared(
            child(type, "supertypeName"),
            {
                child(feature, "name"): (child(feature, "rangeTypeName"), child(feature, "elementType"))
                for feature in type.iter("{*}featureDescription")
            },
        )
        for type in parse_xml(place, data).iter("{*}typeDescription")
    }
    found = {}
    for name, declared in own.items():
        features, seen, parent = declared.features, {name}, declared.parent
        while parent in own and parent not in seen and len(seen) < 100:
            seen.add(parent)
            features, parent = own[parent].features | features, own[parent].parent
        found[name] = Declared(declared.parent, features)
    return found


def _plain(**ranges: str) -> dict[str, tuple[str, str]]:
    return {name: (range, "") for name, range in ranges.items()}


class TypeSystem:
    """Gathers the types of all the documents in an export."""

    def __init__(self) -> None:
        fields = _plain(documentTitle=STRING, documentId=STRING, isLastSegment=BOOLEAN)
        attached = _plain(lemma=types.LEMMA, pos=types.POS, morph=types.MORPHOLOGY)
        self._types = {
            types.METADATA: Declared("uima.tcas.DocumentAnnotation", fields),
            types.FIELD: Declared(ANY, _plain(key=STRING, value=STRING)),
            types.SENTENCE: Declared(ANY, _plain(id=STRING)),
            TOKEN: Declared(ANY, attached),
            **{range: Declared(ANY, {}) for range, _ in attached.values()},
        }

    def _declare(self, name: str, parent: str, features: dict[str, tuple[str, str]]) -> None:
        known = self._types.setdefault(name, Declared(parent, {})).features
        for feature, range in features.items():
            if known.setdefault(feature, range) != range:
                known[feature] = (ANY if feature in ("Governor", "Dependent") else STRING), ""

    def add(self, given: Iterable[Type]) -> None:
        for type in given:
            features = _plain(**type.features)
            for feature, (link, target) in type.slots.items():
                features[feature] = _ARRAY, link
                self._declare(link, _TOP, _plain(role=STRING, target=target))
                if target != ANY:
                    self._declare(target, ANY, {})
            if type.kind == "relation":
                features |= _plain(Governor=type.base or ANY, Dependent=type.base or ANY)
            elif type.kind == "chain":
                features |= _plain(next=type.name)
                self._declare(types.chain_type(type.name), _BASE, _plain(first=type.name))
            self._declare(type.name, _BASE if type.kind == "document" else ANY, features)

    def serialise(self) -> bytes:
        def add(parent: etree._Element, tag: str, **children: str) -> etree._Element:
            element = etree.SubElement(parent, f"{{{_NAMESPACE}}}{tag}")
            for name, text in children.items():
                etree.SubElement(element, f"{{{_NAMESPACE}}}{name}").text = text
            return element

        root = etree.Element(f"{{{_NAMESPACE}}}{ROOT_TAG}", nsmap={None: _NAMESPACE})  # type: ignore[dict-item]
        listed = add(root, "types")
        for name, (parent, features) in self._types.items():
            type = add(listed, "typeDescription", name=name, description="", supertypeName=parent)
            holder = add(type, "features") if features else type
            for feature, (range, element) in features.items():
                more = {"elementType": element} if element else {}
                add(holder, "featureDescription", name=feature, description="", rangeTypeName=range, **more)
        return etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)
