"""Items of any shape as flat entries that can be searched and counted."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from annotator.core.chains import is_link
from annotator.core.items import Item, Place, Status
from annotator.core.schema import Layer
from annotator.core.spans import Fragments, covers
from annotator.store.sheet import Sheet

_QUOTED = 40


class Note(Struct, frozen=True, gc=False):
    layer: str
    above: Fragments
    """Those of its predicate or target; for a relation, which stands where it leads, of its source."""
    fragments: Fragments
    label: str
    polarity: str
    whole: str | None
    """For a part or a link, the label of what it hangs from."""
    detail: str
    status: Status
    owner: str
    """Empty for a suggestion that the person has not touched."""
    is_reviewed: bool
    is_corrected: bool
    is_unsure: bool
    has_note: bool
    is_mended: bool

    @property
    def place(self) -> Place:
        return self.above, self.fragments

    @property
    def anchor(self) -> int:
        return (self.above or self.fragments)[0][0]

    @property
    def state(self) -> str:
        state = "corrected" if self.is_corrected else self.status
        return f"{state}, unsure" if self.is_unsure else state


def has_loose_items(layer: Layer) -> bool:
    """Whether each item can be changed by itself, unlike those that make up a chain or a tree."""
    return layer.shape in ("span", "link", "predicate", "opinion")


def read_notes(sheet: Sheet, layer: Layer, items: Sequence[Item]) -> Iterator[Note]:
    """What was drawn and deleted again is left out, and so are the parts of anything rejected."""
    by_id, reviewed = {item.id: item for item in items}, sheet.reviewed(layer.name)
    for item in items:
        parent, is_rejected = by_id.get(item.parent), item.status == "rejected"
        if is_rejected and not item.suggestion:
            continue
        if parent and parent.fragments and parent.status == "rejected":
            continue
        above: Fragments = ()
        fragments, label, whole = item.fragments, item.label, None
        detail = polarity = str(item.values.get("polarity", ""))
        if parent and is_link(item) and not fragments:
            if not (target := by_id.get(item.target)):
                continue
            fragments, whole, detail = parent.fragments, parent.label, f"→ {_quoted(sheet, target)}"
        elif parent and (layer.has_parts or layer.is_relation(item)):
            above, whole = parent.fragments, parent.label
            detail = f"of {_quoted(sheet, parent)}" + (f" ({whole})" if whole else "")
        elif parent and layer.shape == "chain":
            label = parent.label
        if fragments:
            is_own = item.status != "suggested" or item.unsure or item.note
            start = (above or fragments)[0][0]
            yield Note(
                *(layer.name, above, fragments, label, polarity, whole, detail, item.status),
                owner=sheet.annotator if is_own else "",
                is_reviewed=bool(reviewed) and covers(reviewed, (start, start + 1)),
                is_corrected=_is_corrected(item),
                is_unsure=item.unsure,
                has_note=bool(item.note),
                is_mended=item.mended,
            )


def _is_corrected(item: Item) -> bool:
    proposal = item.suggestion
    if item.status != "accepted" or not (proposal and proposal.fragments):
        return False
    return (proposal.label, proposal.fragments) != (item.label, item.fragments)


def _quoted(sheet: Sheet, item: Item) -> str:
    words = item.quote(sheet.text)
    return words if len(words) <= _QUOTED else words[: _QUOTED - 1] + "…"
