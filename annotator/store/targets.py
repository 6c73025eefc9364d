"""What is particular to the targets of opinions, several of which can stand in one place."""

from collections.abc import Sequence

from msgspec.structs import replace

from annotator.core.items import Item, Suggestion, proposed_label
from annotator.core.opinions import is_implicit
from annotator.core.schema import Layer, get_layer
from annotator.core.spans import touch


def same_target(one: Item, other: Item) -> bool:
    """Whether these are categories of one target."""
    return (one.parent, one.fragments, is_implicit(one)) == (
        other.parent,
        other.fragments,
        is_implicit(other),
    )


def decision_on(suggestion: Item, own: Sequence[Item]) -> Item | None:
    """The person's target that settles a suggested one.

    Deciding one category leaves open the others that the same model suggests for those words.
    """
    alike = [item for item in own if is_implicit(item) == is_implicit(suggestion)]
    model = (suggestion.suggestion or Suggestion()).model
    proposed_here = [
        item for item in alike if item.suggestion and item.suggestion.fragments == suggestion.fragments
    ]
    # A span that was drawn and deleted again says nothing about the suggestions under it.
    touching = [
        item
        for item in alike
        if (item.status != "rejected" or item.suggestion) and touch(item.fragments, suggestion.fragments)
    ]
    matches = [item for item in proposed_here if proposed_label(item) == suggestion.label]
    matches += [item for item in touching if item.label == suggestion.label]
    if not any(item.suggestion and item.suggestion.model == model for item in proposed_here):
        matches += proposed_here + touching
    return matches[0] if matches else None


def within_scheme(suggested: list[Item], layer: Layer) -> list[Item]:
    """Without the built-in categories that a project has dropped; their targets stay, once each."""
    if not (dropped := get_layer(layer.name).labels.keys() - layer.labels.keys()):
        return suggested
    kept: list[Item] = []
    taken = {item.fragments for item in suggested if not item.parent and item.label not in dropped}
    for item in suggested:
        if item.parent or item.label not in dropped:
            kept.append(item)
        elif item.fragments not in taken:
            taken.add(item.fragments)
            kept.append(replace(item, label=""))
    return kept
