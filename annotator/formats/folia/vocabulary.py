"""FoLiA's elements, and the sets under which our layers stand among them."""

from functools import cache

from lxml import etree

from annotator.core.schema import Layer
from annotator.formats.interchange.model import PART, STRING, Dialect, Kind, Type

Element = etree._Element
NAMESPACE = "http://ilk.uvt.nl/folia"
ID = "{http://www.w3.org/XML/1998/namespace}id"
HREF = "{http://www.w3.org/1999/xlink}href"
OURS = "annotator-"
"""Before a layer's name, it is the set of that layer."""
ENDS = ".ends"
"""After it, the set of spans that are only there for a link to point at."""
LAYERS = {
    "entity": "entities",
    "chunk": "chunking",
    "su": "syntax",
    "observation": "observations",
    "timesegment": "timing",
    "statement": "statements",
    "sentiment": "sentiments",
    "modality": "modalities",
    "predicate": "semroles",
    "semrole": "semroles",
    "dependency": "dependencies",
    "coreferencechain": "coreferences",
    "spanrelation": "spanrelations",
    "complexalignment": "complexalignments",
}
"""The annotations that refer to words, each with the element that holds them."""
INLINE = ("pos", "lemma", "sense", "domain", "lang", "etymology", "subjectivity", "errordetection", "metric")
ROLES = {
    "statement": ("hd", "source", "rel"),
    "sentiment": ("hd", "source", "target"),
    "modality": ("cue", "scope", "source", "target"),
}
"""The first is the span that we label, and the others hang from it."""
_DECLARED_AS = {
    **{"chunk": "chunking", "su": "syntax", "coreferencechain": "coreference", "str": "string"},
    **{"morpheme": "morphological", "phoneme": "phonological", "w": "token", "s": "sentence"},
    **{"p": "paragraph", "t": "text", "desc": "description"},
}


def declared_as(tag: str) -> str:
    return _DECLARED_AS.get(tag, tag)


@cache
def _local(tag: object) -> str:
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def tag_of(element: Element) -> str:
    """ "" for an XML comment."""
    return _local(element.tag)


def type_name(tag: str, set: str) -> str:
    return f"{tag} {set}"


def _new_type(layer: Layer, kind: Kind, role: str) -> Type:
    if role == PART:
        return Type(type_name("entity", OURS + layer.name + ENDS))
    tag = {"relation": "relation", "chain": "coreferencechain"}.get(kind, "entity")
    return Type(type_name(tag, OURS + layer.name), kind, label="class", features={"class": STRING})


FOLIA = Dialect("folia", _new_type, is_rich=True)
