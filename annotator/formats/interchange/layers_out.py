"""Items to typed annotations, by how they hang together."""

import re
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from annotator.core.chains import is_link
from annotator.core.definitions import infer_layer
from annotator.core.documents import Document
from annotator.core.items import Item, in_reading_order, with_status
from annotator.core.schema import Layer
from annotator.core.sentences import ROOT, Sentence
from annotator.core.spans import Fragments
from annotator.formats.interchange import model
from annotator.formats.interchange.layers_in import SLOT
from annotator.formats.interchange.model import Annotated, Annotation, Dialect, Kind, Slot, Type
from annotator.formats.interchange.record import Detail, Places
from annotator.formats.mentions import Words
from annotator.syntax.alpino.nodes import ILLEGAL

_FEATURE = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_OURS = (model.STRING, model.BOOLEAN, model.STRINGS)
_RESERVED = ("begin", "end", "sofa", "Governor", "Dependent", "next", "first", "xmlns")


class Writing:
    """One document. What its annotations cannot say about an item goes into `details`."""

    def __init__(self, document: Document, dialect: Dialect, losses: set[str], aside: set[str]) -> None:
        self._dialect, self._losses, self._aside = dialect, losses, aside
        self.result = Annotated(document.text, self._sentences(document.sentences), lang=document.lang)
        self.details: dict[str, list[Detail]] = {}
        self._made: dict[str, Annotation] = {}
        self._at: dict[tuple[str, Fragments], Annotation] = {}
        self._words = {(token.start, token.end) for each in self.result.sentences for token in each.tokens}
        self._types: dict[tuple[str, Kind, str], Type] = {}
        self._places: dict[str, Places] = {}
        words = Words(self.result.sentences)
        layers = [
            (
                document.schema(name) or infer_layer(name, items),
                with_status(in_reading_order(items), "accepted", "suggested"),
            )
            for name, items in document.layers.items()
        ]
        for schema, items in layers:
            self._places[schema.name] = Places(words, items)
            self._chains(schema, items) if schema.shape == "chain" else self._spans(schema, items)
        # Slots and relations may point into other layers, which are all there now.
        for schema, items in layers:
            self._pointers(schema, items)

    def _sentences(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """These formats have no tokens that overlap or are empty."""
        result, position = [], 0
        for sentence in sentences:
            tokens = []
            for token in sentence.tokens:
                if position <= token.start < token.end:
                    tokens.append(token)
                    position = token.end
            if len(tokens) < len(sentence.tokens):
                self._losses.add(
                    "Words that share their letters became one token, in a sentence without a tree."
                )
                tokens = [replace(token, head=ROOT, rel="", deps="") for token in tokens]
            if tokens:
                result.append(replace(sentence, tokens=tokens))
        return result

    def _given(self, layer: Layer, kind: Kind) -> Type | None:
        try:
            return msgspec.json.decode(layer.origin[model.origin_key(self._dialect, kind)], type=Type)
        except (KeyError, msgspec.MsgspecError):
            return None

    def _type(self, layer: Layer, kind: Kind, role: str = "") -> Type:
        if (key := (layer.name, kind, role)) not in self._types:
            given = None if role == model.PART else self._given(layer, kind)
            type = given or self._dialect.new_type(layer, kind, role)
            while role != model.PART and type.name in self.result.types:  # Two layers, spelt alike.
                type.name += "2"
            type.layer = "" if role == model.PART else layer.name
            self._types[key] = self.result.types.setdefault(type.name, type)
        return self._types[key]

    def _annotation(self, layer: Layer, type: Type, item: Item) -> Annotation:
        features: dict[str, model.Value] = {}
        if item.label and not type.label and not type.closed:
            type.label = "value" if "value" not in type.features else "label"
            type.features[type.label] = model.STRING
        label = ILLEGAL.sub(" ", item.label) if type.label else ""
        if label:
            features[type.label] = label
        exact = {}
        for name, value in item.values.items():
            is_free = not type.closed and _FEATURE.fullmatch(name) and name not in (*_RESERVED, *type.slots)
            written = model.encoded(value)
            if written is None or name == type.label or not (is_free or name in type.features):
                continue
            range = model.STRINGS if isinstance(written, list) else model.STRING
            range = model.BOOLEAN if isinstance(value, bool) else range
            if (known := type.features.setdefault(name, range)) != range and known in _OURS:
                type.features[name] = model.STRING
            features[name] = written
            if isinstance(written, str) and repr(model.decoded(written)) == repr(value):
                exact[name] = not ILLEGAL.search(written)
        annotation = self._made[item.id] = Annotation(type.name, item.fragments, features, note=item.note)
        self._note(layer, item, label, [name for name in exact if exact[name]], list(features))
        return annotation

    def _note(
        self, layer: Layer, item: Item, label: str, exact: Sequence[str] = (), written: Sequence[str] = ()
    ) -> None:
        """`label` is the one that a reader will find, and `exact` are the values that it will."""
        values = {name: value for name, value in item.values.items() if name not in exact}
        unheld = {
            "which items are only suggestions, so that they look like annotations": item.status
            == "suggested",
            "doubts": item.unsure,
            "notes": item.note and not (self._dialect.is_rich and item.id in self._made),
            f"the gaps in spans of {layer.name}": item.fragments[1:] and not self._dialect.is_rich,
            f"some labels of {layer.name}": label != item.label,
        } | {f"the field {name!r}": name not in written for name in values}
        self._aside.update(what for what, is_so in unheld.items() if is_so)
        if item.suggestion and item.suggestion.model:
            self._losses.add("Which model suggested an item, and how surely, was left out.")
        places = self._places[layer.name]
        detail = Detail(
            places.key(item, label),
            fragments=() if places.is_on_words(item) else item.fragments,
            label=None if label == item.label else item.label,
            values=values,
            suggested=item.status == "suggested",
            unsure=item.unsure,
            note=item.note,
        )
        self.details.setdefault(layer.name, []).append(detail)

    def _add(self, annotation: Annotation) -> Annotation:
        self.result.annotations.append(annotation)
        self._at.setdefault((annotation.type, annotation.fragments), annotation)
        self._at.setdefault((model.ANY, annotation.fragments), annotation)
        return annotation

    def _borrows_ends(self, layer: Layer) -> bool:
        """Whether its spans only stand for tokens, or for the annotations of other layers."""
        span, relation = (model.origin_key(self._dialect, kind) for kind in ("span", "relation"))
        return relation in layer.origin and span not in layer.origin

    def _spans(self, layer: Layer, items: list[Item]) -> None:
        spans = [item for item in items if item.fragments and not item.parent]
        if spans and not self._borrows_ends(layer):
            type = self._type(layer, "document" if layer.shape == "document" else "span")
            for item in spans:
                self._add(self._annotation(layer, type, item))

    def _chains(self, layer: Layer, items: list[Item]) -> None:
        type = self._type(layer, "chain")
        chains: dict[str, list[Annotation]] = {item.id: [] for item in items if not item.parent}
        for item in items:
            if item.fragments and item.parent in chains:
                chains[item.parent].append(self._annotation(layer, type, item))
        for item in items:
            if chains.get(item.id):
                self.result.chains.append(chains[item.id])
                name = ILLEGAL.sub(" ", item.label) if self._dialect.is_rich else ""
                if name:
                    chains[item.id][0].features[model.CHAIN_NAME] = name
                self._note(layer, item, name)

    def _end(self, layer: Layer, type: str, fragments: Fragments) -> Annotation | None:
        """What a slot or relation of this type of target points at; a bare span, if nothing is there."""
        if type == model.TOKEN:
            return Annotation(type, fragments) if fragments[0] in self._words and not fragments[1:] else None
        if (type, fragments) not in self._at:
            name = self._type(layer, "span", model.PART).name if type == model.ANY else type
            self.result.types.setdefault(name, Type(name))
            self._add(Annotation(name, fragments))
        return self._at[type, fragments]

    def _pointers(self, layer: Layer, items: list[Item]) -> None:
        by_id = {item.id: item for item in items}
        written = {item.id for item in items if item.id in self._made}
        written |= {item.parent for item in items if item.id in written}
        for item in items:
            holder = self._made.get(item.parent)
            if is_link(item):
                written |= self._relation(layer, item, by_id[item.parent], by_id[item.target])
            elif holder and item.fragments and layer.shape != "chain" and self._slot(layer, item, holder):
                written.add(item.id)
        if len(written - {""}) < len(items):
            self._losses.add(
                f"Items of the {layer.name} layer that the format has no place for were left out."
            )

    def _slot(self, layer: Layer, item: Item, holder: Annotation) -> bool:
        type = self.result.types[holder.type]
        if not type.slots:
            type.slots["parts"] = f"{type.name}PartsLink", self._type(layer, "span", model.PART).name
        named = item.values.get(SLOT, item.label)
        feature = named if isinstance(named, str) and named in type.slots else next(iter(type.slots))
        if not (target := self._end(layer, type.slots[feature][1], item.fragments)):
            return False
        label = ILLEGAL.sub(" ", item.label)
        holder.slots.append(Slot(feature, "" if label == feature else label, target))
        self._note(layer, item, label or feature, [SLOT] if named == feature else [])
        return True

    def _relation(self, layer: Layer, link: Item, source: Item, target: Item) -> set[str]:
        """Returns the items that it has written."""
        type = self._type(layer, "relation", model.TIE)
        borrows = layer.shape == "chain" or self._borrows_ends(layer)
        if not borrows and self._made.keys() >= {source.id, target.id}:
            one, other = self._made[source.id], self._made[target.id]
            type.base = one.type
        elif borrows and source.fragments and target.fragments:
            type.base = type.base or self._type(layer, "span", model.PART).name
            ends = [self._end(layer, type.base, end.fragments) for end in (source, target)]
            if not (ends[0] and ends[1]):
                return set()
            one, other = ends[0], ends[1]
            for end, annotation in ((source, one), (target, other)):
                if end.id not in self._made:
                    self._note(layer, end, "")
                    self._made[end.id] = annotation
        else:
            return set()
        relation = self._annotation(layer, type, link)
        relation.fragments, relation.ends = other.fragments, (one, other)
        self.result.annotations.append(relation)
        return {link.id, source.id, target.id}
