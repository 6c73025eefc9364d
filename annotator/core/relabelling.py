"""Items under the present names of their labels. Models and older files go on using the former ones."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from annotator.core.items import Item, Ranking
from annotator.core.schema import Layer, is_reserved


def _pooled(ranking: Ranking, names: Mapping[str, str]) -> Ranking:
    if not any(label in names for label, _ in ranking):
        return ranking
    shares: dict[str, float] = {}
    for label, share in ranking:
        name = names.get(label, label)
        shares[name] = min(1.0, round(shares.get(name, 0) + share, 3))
    return tuple(sorted(shares.items(), key=lambda pair: -pair[1]))


def renamed(item: Item, names: Mapping[str, str]) -> Item:
    """Also in what was proposed, so that an accepted suggestion does not turn into a corrected one."""
    proposal = item.suggestion and replace(
        item.suggestion,
        label=names.get(item.suggestion.label, item.suggestion.label),
        ranking=_pooled(item.suggestion.ranking, names),
    )
    return replace(item, label=names.get(item.label, item.label), suggestion=proposal)


def up_to_date(item: Item, layer: Layer) -> Item:
    names = layer.renamed[layer.is_relation(item)]
    return renamed(item, names) if names and layer.is_labelled(item) else item


def as_offered(suggested: list[Item], layer: Layer) -> list[Item]:
    """Suggestions in the present labels: once each where labels were merged, and none of removed ones."""
    is_own = not is_reserved(layer.name)
    if not (is_own or any(layer.renamed)):
        return suggested
    kept: dict[str, Item] = {}
    seen: set[object] = set()
    for item in _spans_first(up_to_date(each, layer) for each in suggested):
        claim = (item.parent, item.target, item.fragments or item.id, item.label)
        if layer.is_labelled(item) and (claim in seen or (is_own and not _is_listed(item, layer))):
            continue
        if not item.parent or (item.parent in kept and (not item.target or item.target in kept)):
            kept[item.id] = item
            seen.add(claim)
    return list(kept.values())


def _spans_first(items: Iterable[Item]) -> list[Item]:
    return sorted(items, key=lambda item: bool(item.parent and item.target))


def _is_listed(item: Item, layer: Layer) -> bool:
    return not item.label or layer.knows(item.label, of_links=layer.is_relation(item))
