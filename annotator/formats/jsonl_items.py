"""Items in JSON Lines, where parts nest inside their predicate or chain. Any layer reads this way."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, get_args

import msgspec
from msgspec.structs import replace

from annotator.core.chains import is_link
from annotator.core.items import Item, Ranking, Status, Suggestion, in_reading_order, is_id, new_id
from annotator.core.opinions import POLARITIES
from annotator.core.schema import Layer, builtin_layers
from annotator.core.spans import Fragments, Span, union

DEEPEST = 100
_ENTRIES, _SPANS = list[dict[str, Any]], list[Span]
_STATUSES: dict[str, Status] = {status: status for status in get_args(Status)}
_PARTS = ("arguments", "opinions", "mentions", "links")


def checked_span(span: Span, text: str, what: str) -> Span:
    if not 0 <= span[0] <= span[1] <= len(text):
        raise ValueError(
            f"{what} runs from {span[0]} to {span[1]}, but the text has {len(text)} characters. "
            "Offsets count code points from 0, end exclusive."
        )
    return span


def read_items(
    layer: str, entries: list[dict[str, Any]], text: str, schema: Layer | None = None
) -> list[Item]:
    ids: dict[str, str] = {}
    schema = schema or builtin_layers().get(layer)
    try:
        items = [item for entry in entries for item in _read(entry, layer, schema, text, "", ids, 1)]
    except msgspec.ValidationError as error:
        raise ValueError(
            f'an item of "{layer}" has the wrong form ({error}). Correct or remove it.'
        ) from error
    if lost := next((item.target for item in items if is_link(item) and item.target not in ids), None):
        raise ValueError(
            f'a link of "{layer}" points at "{lost}", which is no item\'s "id". Correct or remove it.'
        )
    return [replace(item, target=ids[item.target]) if item.target in ids else item for item in items]


def _take(entry: dict[str, Any], key: str, kind: Any, default: Any) -> Any:
    """One of our optional fields. If it has another type it is the user's own, and stays in `entry`."""
    if key not in entry:
        return default
    try:
        value = msgspec.convert(entry[key], kind, strict=kind is not float)
    except msgspec.ValidationError:
        return default
    del entry[key]
    return value


def _fragments(entry: dict[str, Any], layer: str, text: str) -> Fragments:
    span = entry.pop("start", None), entry.pop("end", None)
    given = entry.pop("fragments", None) or ([] if span == (None, None) else [span])
    spans = msgspec.convert(given, _SPANS, strict=False)
    checked = [checked_span(span, text, f'an item of "{layer}"') for span in spans]
    return tuple(checked if len(checked) == 1 else union(checked))


def _read(
    entry: dict[str, Any],
    layer: str,
    schema: Layer | None,
    text: str,
    parent: str,
    ids: dict[str, str],
    depth: int,
) -> Iterator[Item]:
    if depth > DEEPEST:
        raise ValueError(f'the items of "{layer}" nest more than {DEEPEST} deep. Flatten them.')
    entry = dict(entry)
    parts = [
        part for key in _PARTS if (own := entry.pop(key, None)) for part in msgspec.convert(own, _ENTRIES)
    ]
    fragments = _fragments(entry, layer, text)
    label = msgspec.convert(entry.pop("label", None) or "", str)
    if schema and schema.shape == "chain":
        label = _chain_label(schema, label, fragments, entry, depth)
    elif schema and schema.shape == "opinion":
        label = _opinion_label(schema, label, fragments, entry, depth)
    elif schema and schema.shape == "document":
        fragments = ((0, len(text)),)
    elif schema and layer not in builtin_layers():
        if not (fragments or (parent and entry.get("target"))):
            _require_text(schema, fragments)
    elif schema:
        label = _known_label(schema, label, fragments, is_part=bool(parent))
    status = str(entry.pop("status", None) or "accepted").strip().lower()
    if status not in _STATUSES:
        raise ValueError(
            f'an item of "{layer}" has the status "{status}". Use {", ".join(get_args(Status))}.'
        )
    suggestion = Suggestion(
        _take(entry, "model", str, ""),
        _take(entry, "confidence", float, None),
        _take(entry, "ranking", Ranking, ()),
        _take(entry, "suggested_label", str, ""),
        _take(entry, "suggested_fragments", Fragments, ()),
        polarities=_take(entry, "polarity_ranking", Ranking, ()),
    )
    is_proposed = status == "suggested" or suggestion != Suggestion()
    if is_proposed and status != "suggested":
        suggestion = replace(
            suggestion, label=suggestion.label or label, fragments=suggestion.fragments or fragments
        )
    decided = _take(entry, "decided", datetime, None)
    name = _take(entry, "id", str, "")
    item = Item(
        id=name if is_id(name) and name not in ids else new_id(),
        fragments=fragments,
        label=label,
        parent=parent,
        target=_take(entry, "target", str, ""),
        status=_STATUSES[status],
        suggestion=suggestion if is_proposed else None,
        decided=decided.astimezone(UTC).isoformat(timespec="milliseconds") if decided else "",
        unsure=_take(entry, "unsure", bool, False),
        mended=_take(entry, "mended", bool, False),
        note=_take(entry, "note", str, ""),
        values=entry,
    )
    if name:
        ids.setdefault(name, item.id)
    yield item
    for part in parts:
        # A part that states no status has its parent's: the arguments of a suggestion are suggestions.
        inherited = {"status": status} if status == "suggested" else {}
        yield from _read(inherited | part, layer, schema, text, item.id, ids, depth + 1)


def _chain_label(schema: Layer, label: str, fragments: Fragments, entry: dict[str, Any], depth: int) -> str:
    is_mention = bool(fragments) and all(start < end for start, end in fragments)
    if depth > 3 or is_mention != (depth == 2) or (depth == 3 and not entry.get("target")):
        raise ValueError(
            f'"{schema.name}" must list chains with "mentions" that have a "start" and a greater "end". '
            'A mention\'s "links" need a "target" and no offsets.'
        )
    if "flags" in entry:
        entry["flags"] = msgspec.convert(entry["flags"], list[str])
    return schema.canonical(label) if depth == 3 else label


def _require_text(schema: Layer, fragments: Fragments) -> None:
    if not fragments or any(start == end for start, end in fragments):
        raise ValueError(f'an item of "{schema.name}" covers no text. Give it a "start" and a greater "end".')


def _opinion_label(schema: Layer, label: str, fragments: Fragments, entry: dict[str, Any], depth: int) -> str:
    _require_text(schema, fragments)
    where = f'the item of "{schema.name}" at {fragments[0][0]}'
    if depth > 2:
        raise ValueError(f'{where} lies within an opinion. Put it among the "opinions" of a target.')
    given = msgspec.convert(entry.pop("polarity", None) or (label if depth == 2 else ""), str)
    polarity = schema.canonical(given.lower())
    if polarity not in (*POLARITIES, "conflict", *([""] if depth == 1 else [])):
        raise ValueError(f'{where} has the polarity "{given}". Use {", ".join(POLARITIES)}.')
    if depth == 2:
        return polarity
    is_implicit = msgspec.convert(entry.pop("implicit", None) or False, bool, strict=False)
    entry |= ({"polarity": polarity} if polarity else {}) | ({"implicit": True} if is_implicit else {})
    return schema.canonical(label)


def _known_label(schema: Layer, label: str, fragments: Fragments, *, is_part: bool) -> str:
    _require_text(schema, fragments)
    if not label.strip():
        raise ValueError(f'the item of "{schema.name}" at {fragments[0][0]} has no "label". Add one.')
    return label.strip() if schema.shape == "predicate" and not is_part else schema.canonical(label)


def write_items(layer: str, items: Sequence[Item], schema: Layer | None = None) -> list[dict[str, Any]]:
    schema, ids = schema or builtin_layers().get(layer), {item.id for item in items}
    items = [item for item in items if not is_link(item) or (item.target in ids and item.parent in ids)]
    targets = {item.target for item in items}
    written: dict[str, tuple[Item, dict[str, Any]]] = {}
    top = []
    parts = "opinions" if schema and schema.shape == "opinion" else "arguments"
    for item in in_reading_order(items) if any(item.parent for item in items) else items:
        entry = _entry(item, item.id in targets)
        written[item.id] = item, entry
        if item.parent in written:
            parent, holder = written[item.parent]
            holder.setdefault(
                "links" if is_link(item) else parts if parent.fragments else "mentions", []
            ).append(entry)
            if not parent.fragments:
                entry.pop("ranking", None)  # It names chains by ids that the file does not keep.
        else:
            top.append(entry)
            if schema and schema.shape == "predicate":
                entry["arguments"] = []
    return top


def _entry(item: Item, is_target: bool) -> dict[str, Any]:
    entry: dict[str, Any] = {"start": item.start, "end": item.end} if item.fragments else {}
    proposal = item.suggestion or Suggestion()
    optional = {
        "fragments": item.fragments if len(item.fragments) > 1 else (),
        "label": item.label,
        "status": item.status,
        "id": item.id if is_target or item.decided else "",
        "target": item.target,
        "model": proposal.model,
        "ranking": proposal.ranking,
        "polarity_ranking": proposal.polarities,
        "suggested_label": proposal.label if proposal.label != item.label else "",
        "suggested_fragments": proposal.fragments if proposal.fragments != item.fragments else (),
        "decided": item.decided,
        "unsure": item.unsure,
        "mended": item.mended,
        "note": item.note,
    }
    entry |= {key: value for key, value in optional.items() if value}
    if proposal.confidence is not None:
        entry["confidence"] = proposal.confidence
    return entry | {key: value for key, value in item.values.items() if key not in entry}
