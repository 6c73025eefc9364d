"""Marks to items: each layer takes the marks that it knows, and `spans` takes the rest."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from urllib.parse import unquote

from msgspec.structs import replace

from annotator.core.chains import one_mention_a_place
from annotator.core.definitions import new_layer
from annotator.core.errors import InputError
from annotator.core.items import Item, in_reading_order, new_id
from annotator.core.opinions import POLARITIES
from annotator.core.schema import DUMMY, Layer, builtin_layers, is_reserved
from annotator.core.spans import union
from annotator.formats.brat import scheme
from annotator.formats.brat.scheme import as_item, groups
from annotator.formats.brat.standoff import NOTES, Mark
from annotator.formats.files import warn
from annotator.formats.opinions import known_polarity, net_polarity


class _Pool:
    """The marks that no layer has taken yet."""

    def __init__(self, place: str, marks: list[Mark]) -> None:
        self.place, self.free = place, dict.fromkeys(marks)
        self.remarks: dict[str, list[Mark]] = {}
        self.own_layer: str | None = None
        """The layer of a project's own whose turn it is, as its marks name it."""

    def entities(self, type: str) -> list[Mark]:
        return [
            mark
            for mark in self.free
            if mark.kind == "entity"
            and mark.type == type
            and scheme.LAYER not in mark.attributes
            and mark.attributes.get(scheme.SCHEME) == self.own_layer
            and all(start < end for start, end in mark.fragments)
        ]

    def links(self, among: list[Mark], type: str | None = None) -> list[Mark]:
        known = set(among)
        return [
            mark
            for mark in self.free
            if mark.kind in ("relation", "equivalence")
            and (type is None or mark.type.lower() == type.lower())
            and known.issuperset(mark.ends)
        ]

    def take(self, *marks: Mark) -> None:
        for mark in marks:
            self.free.pop(mark, None)

    def remark(self, mark: Mark, problem: str) -> None:
        self.remarks.setdefault(problem, []).append(mark)

    def polarity(self, mark: Mark, attribute: str) -> str:
        given = _popped(mark, attribute, "Polarity")
        if (name := known_polarity(given)) is None:
            problem = f"{mark.id} has the polarity {given!r}. Use {', '.join(POLARITIES)}."
            raise InputError.at(self.place, mark.line, problem)
        return name


def read_layers(place: str, marks: list[Mark]) -> dict[str, list[Item]]:
    pool = _Pool(place, marks)
    layers = {
        name: list(_READERS[layer.shape](pool, layer))
        for name, layer in builtin_layers().items()
        if layer.shape in _READERS
    }
    named = {mark.attributes.get(scheme.SCHEME): mark.type for mark in marks if mark.kind == "entity"}
    for given, type in named.items():
        if isinstance(given, str) and not is_reserved(name := unquote(given).lower()):
            pool.own_layer, layer = given, new_layer(name, "chain" if type == scheme.MENTION else "predicate")
            layers[name] = list(_READERS[layer.shape](pool, layer))
    for name, item in _others(pool):
        layers.setdefault(name, []).append(item)
    for problem, those in pool.remarks.items():
        ids = ", ".join(mark.id for mark in those[:10]) + (
            f" and {len(those) - 10} more" if those[10:] else ""
        )
        warn(InputError.at(place, those[0].line, f"{problem}: {ids}."))
    return {name: in_reading_order(items) for name, items in layers.items() if items}


def _popped(mark: Mark, *names: str) -> str:
    """The value of the first of these attributes that the mark has, in any case."""
    for name in names:
        for given in mark.attributes:
            if given.lower() == name.lower():
                return unquote(str(mark.attributes.pop(given)))
    return ""


def _spans(pool: _Pool, layer: Layer) -> Iterator[Item]:
    # One that takes part in a relation is of another scheme, which happens to share the label.
    linked = {end for mark in pool.free for end in mark.ends}
    for type in dict.fromkeys(mark.type for mark in pool.free if mark.type in layer.labels):
        for mark in pool.entities(type):
            if mark not in linked:
                pool.take(mark)
                yield as_item(mark, type)


def _predicates(pool: _Pool, layer: Layer) -> Iterator[Item]:
    predicates = pool.entities(scheme.PREDICATE)
    roles: dict[Mark, list[Mark]] = {mark: [] for mark in predicates}
    for link in pool.links(predicates + pool.entities(scheme.ARGUMENT)):
        if [end.type for end in link.ends] == [scheme.PREDICATE, scheme.ARGUMENT]:
            roles[link.ends[0]].append(link)
    for mark, links in roles.items():
        roleset = _popped(mark, scheme.ROLESET)
        if roleset or pool.own_layer or any(layer.canonical(link.type) in layer.labels for link in links):
            yield (predicate := as_item(mark, roleset or ("" if pool.own_layer else DUMMY)))
            yield from (
                as_item(link.ends[1], layer.canonical(link.type), parent=predicate.id) for link in links
            )
            pool.take(mark, *links, *(link.ends[1] for link in links))


def _chains(pool: _Pool, layer: Layer) -> Iterator[Item]:
    def flags(mark: Mark) -> dict[str, list[str]]:
        found = [flag.name for flag in layer.flags if _popped(mark, flag.name)]
        return {"flags": found} if found else {}

    mentions = pool.entities(scheme.MENTION)
    ties = pool.links(mentions, scheme.SAME)
    pool.take(*mentions, *ties)
    items: list[Item] = []
    ids: dict[Mark, str] = {}
    for group in groups(mentions, (tie.ends for tie in ties)):
        names = [name for mark in group if (name := _popped(mark, scheme.CHAIN_NAME))]
        chain = Item(id=new_id(), label=names[0] if names else "")
        parts = [as_item(mark, "", flags(mark), parent=chain.id) for mark in group]
        is_open = all(part.status == "suggested" for part in parts)
        items += [replace(chain, status="suggested") if is_open else chain, *parts]
        ids |= {mark: part.id for mark, part in zip(group, parts, strict=True)}
    for link in pool.links(mentions):
        pool.take(link)
        for one, other in pairwise(link.ends):
            items.append(
                as_item(link, layer.canonical(link.type), flags(link), parent=ids[one], target=ids[other])
            )
    items, doubled = one_mention_a_place(items)
    marks = {id: mark for mark, id in ids.items()}
    for item in doubled:
        pool.remark(marks[item.id], "left out, as a second mention of the same words")
    holders = {item.parent for item in items}
    yield from (item for item in items if item.parent or item.id in holders)


def _opinions(pool: _Pool, layer: Layer) -> Iterator[Item]:
    targets, pieces = pool.entities(scheme.TARGET), pool.entities(scheme.OPINION)
    about: dict[Mark, dict[Mark, Mark]] = {}
    for link in pool.links(targets + pieces, scheme.ABOUT):
        if sorted(end.type for end in link.ends) == [scheme.TARGET, scheme.OPINION]:  # Either way round.
            target, piece = sorted(link.ends, key=lambda end: end.type)
            about.setdefault(piece, {})[link] = target
    ties = pool.links(pieces, scheme.JOINED)
    expressions: dict[Mark, list[Item]] = {target: [] for target in targets}
    for group in groups(pieces, (tie.ends for tie in ties)):
        links = {link: target for piece in group for link, target in about.get(piece, {}).items()}
        found = _expressions(pool, group) if links else []
        if not found:
            lacks = "a polarity" if links else "a target"
            pool.remark(group[0], f"kept in the layer {scheme.SPANS}, as an opinion without {lacks}")
            continue
        pool.take(*group, *links)
        for target in dict.fromkeys(links.values()):
            expressions[target] += found
    pool.take(*targets, *(tie for tie in ties if not any(end in pool.free for end in tie.ends)))
    for mark, parts in expressions.items():
        polarity = pool.polarity(mark, scheme.TARGET_POLARITY) or net_polarity(part.label for part in parts)
        values: dict[str, object] = {"polarity": polarity} if polarity else {}
        first, _, rest = mark.notes.get(NOTES, "").partition(" ")
        if first.upper() == scheme.IMPLICIT:
            mark.notes[NOTES], values["implicit"] = rest, True
        for category in _categories(mark, layer):
            yield (item := as_item(mark, category, values))
            yield from (replace(part, id=new_id(), parent=item.id) for part in parts)


def _expressions(pool: _Pool, pieces: list[Mark]) -> list[Item]:
    """Joined spans are one expression, unless they differ in polarity."""
    stated = {piece: pool.polarity(piece, scheme.OPINION_POLARITY) for piece in pieces}
    polarities = [name for name in dict.fromkeys(stated.values()) if name]
    found = []
    for name in polarities:
        own = [piece for piece in pieces if (stated[piece] or polarities[0]) == name]
        fragments = tuple(union(span for piece in own for span in piece.fragments))
        note = " ".join(piece.notes[NOTES] for piece in own if NOTES in piece.notes)
        found.append(replace(as_item(own[0], name, fragments=fragments), note=note))
    return found


def _categories(mark: Mark, layer: Layer) -> list[str]:
    """Schemes differ in what they call the attribute, so one with a known value counts too."""
    found = []
    for name, value in list(mark.attributes.items()):
        given = [
            layer.canonical(unquote(each)) for each in (name if value is True else str(value)).split("|")
        ]
        if (value is not True and name.lower().endswith("category")) or given[0] in layer.labels:
            del mark.attributes[name]
            found += given
    return found or [""]


_READERS: dict[str, Callable[[_Pool, Layer], Iterator[Item]]] = {
    "span": _spans,
    "predicate": _predicates,
    "chain": _chains,
    "opinion": _opinions,
}


def _others(pool: _Pool) -> Iterator[tuple[str, Item]]:
    """An event is an item on its trigger. Arguments, relations and equivalences are links between items."""
    events = [mark for mark in pool.free if mark.kind == "event"]
    triggers = {event.ends[0]: event for event in reversed(events)}
    placed: dict[Mark, tuple[str, Item]] = {}
    for mark in pool.free:
        if mark.kind == "event":
            trigger = mark.ends[0]
            mark.attributes, mark.notes = trigger.attributes | mark.attributes, trigger.notes | mark.notes
            mark.references += trigger.references
            item = as_item(mark, mark.type, {"kind": "event"}, fragments=trigger.fragments)
        elif mark.kind == "entity" and mark not in triggers:
            item = as_item(mark, mark.type)
        else:
            continue
        layer = mark.attributes.get(scheme.LAYER)
        name = unquote(layer).lower() if isinstance(layer, str) else scheme.SPANS
        is_flat = name not in builtin_layers() or builtin_layers()[name].shape in ("span", "tree")
        placed[mark] = name if is_flat else scheme.SPANS, item
    yield from placed.values()
    placed |= {trigger: placed[event] for trigger, event in triggers.items()}
    for mark in pool.free:
        for carrier, values, one, other in _links(mark):
            if one in placed and other in placed and placed[one][0] == placed[other][0]:
                name, parent = placed[one]
                yield (
                    name,
                    as_item(carrier, carrier.type, values, parent=parent.id, target=placed[other][1].id),
                )
            else:
                pool.remark(mark, "left out, as a link that the layers of its ends cannot hold")


def _links(mark: Mark) -> Iterator[tuple[Mark, dict[str, object], Mark, Mark]]:
    if mark.kind == "event":
        for role, end in mark.arguments[1:]:
            yield Mark("relation", role), {"kind": "argument"}, mark, end
    elif mark.kind == "equivalence":
        for one, other in pairwise(mark.ends):
            yield mark, {"kind": "equivalence"}, one, other
    elif mark.kind == "relation":
        arguments = mark.arguments[::-1] if mark.arguments[0][0] == scheme.ROLES[1] else mark.arguments
        (role, one), (other_role, other) = arguments
        yield mark, {} if (role, other_role) == scheme.ROLES else {"roles": [role, other_role]}, one, other
