"""The DKPro Core types that INCEpTION builds on, and the names of our layers among them."""

import re

from msgspec.structs import replace

from annotator.core.schema import Layer, is_reserved
from annotator.formats.columns.propositions import ROLES
from annotator.formats.interchange.model import (
    PART,
    STRING,
    TIE,
    Dialect,
    Kind,
    Type,
    short_name,
    spaced,
)
from annotator.formats.mentions import COREFERENCE

API = "de.tudarmstadt.ukp.dkpro.core.api"
SENTENCE, LEMMA, FORM = (f"{API}.segmentation.type.{name}" for name in ("Sentence", "Lemma", "TokenForm"))
POS = f"{API}.lexmorph.type.pos.POS"
MORPHOLOGY = f"{API}.lexmorph.type.morph.MorphologicalFeatures"
DEPENDENCY = f"{API}.syntax.type.dependency.Dependency"
MENTION = f"{API}.coref.type.CoreferenceLink"
PREDICATE, ARGUMENT = f"{API}.semantics.type.SemPred", f"{API}.semantics.type.SemArg"
METADATA, FIELD = f"{API}.metadata.type.DocumentMetaData", f"{API}.metadata.type.MetaDataStringField"
CHAIN_FEATURES = ("referenceType", "referenceRelation")
SENTENCE_ID = "uima-id"
"""The key in a sentence's `original`."""
_CUSTOM = "webanno.custom."
_OURS = f"{_CUSTOM}Annotator"
_FAMILIES = (
    *(POS, DEPENDENCY, f"{API}.ner.type.NamedEntity", f"{API}.syntax.type.chunk.Chunk"),
    f"{API}.syntax.type.constituent.Constituent",
)
"""DKPro has a subtype of these for each tag, in the same package."""
_LABELS = ("value", "label", "posvalue", "dependencytype", "chunkvalue", "constituenttype", "referencetype")
_ALSO_LABELS = ("category", "type", "tag", "class", "labels")
_STANDARD = {MENTION: COREFERENCE, PREDICATE: ROLES, f"{API}.semantics.type.SemanticPredicate": ROLES}


def family(name: str) -> str:
    return next((each for each in _FAMILIES if name.startswith(each.rpartition(".")[0] + ".")), name)


def standard(name: str, kind: Kind, *features: str, base: str = "") -> Type:
    return completed(Type(name, kind, features=dict.fromkeys(features, STRING), base=base))


def completed(type: Type) -> Type:
    """With what follows from its name and features."""
    by_spelling = {name.lower(): name for name in type.features}
    named = [by_spelling[name] for name in (*_LABELS, *_ALSO_LABELS) if name in by_spelling]
    strings = [
        name for name, range in type.features.items() if range == STRING and name not in CHAIN_FEATURES
    ]
    short = short_name(type.name)
    ours = "-".join(spaced(type.name.removeprefix(_OURS).removesuffix(TIE)).lower().split())
    return replace(
        type,
        title=spaced(short.removesuffix("Link") or short if type.kind == "chain" else short),
        label=type.label or next(iter(named + strings), ""),
        layer=_STANDARD.get(type.name) or (ours if type.name.startswith(_OURS) and is_reserved(ours) else ""),
        closed=type.name.startswith(API),
    )


def _camel(name: str) -> str:
    camel = "".join(word[:1].upper() + word[1:] for word in re.findall(r"[A-Za-z0-9]+", name))
    return camel if camel[:1].isalpha() else f"Layer{camel}"


def _new_type(layer: Layer, kind: Kind, role: str) -> Type:
    if layer.name == COREFERENCE and not role:
        return standard(MENTION, kind, *CHAIN_FEATURES)
    if layer.name == ROLES and not role:
        slots = {"arguments": (f"{ARGUMENT}Link", ARGUMENT)}
        return replace(standard(PREDICATE, kind, "category"), slots=slots)
    name = (_OURS if is_reserved(layer.name) else _CUSTOM) + _camel(layer.name) + role
    if kind == "chain":
        return replace(standard(f"{name}Link", kind, *CHAIN_FEATURES), closed=True)
    return Type(name) if role == PART else standard(name, kind, "value")


def chain_type(link_type: str) -> str:
    return link_type.removesuffix("Link") + "Chain"


UIMA = Dialect("uima", _new_type)
