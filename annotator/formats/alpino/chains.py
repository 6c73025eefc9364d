"""Chains in trees. A mention's label is its chain's tag, such as `c3`, which holds throughout a document."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from annotator.core.chains import is_link, is_mention
from annotator.core.items import Item
from annotator.formats.alpino.marks import OURS, add_data
from annotator.formats.mentions import in_order, with_chains
from annotator.syntax.alpino.nodes import Element, as_text

HEAD = f"{OURS}head:"
NAME = f"{OURS}name"
FLAG = f"{OURS}flag"
LINK = f"{OURS}link:"


def chain_tags(items: Iterable[Item]) -> dict[str, str]:
    """By the id of each chain and each mention."""
    mentions = in_order(items)
    chains = dict.fromkeys(item.parent for item in mentions)
    tags = {chain: f"c{number}" for number, chain in enumerate(chains, 1)}
    return tags | {item.id: tags[item.parent] for item in mentions}


def describe(node: Element, chain: Item, parts: Sequence[Item], tags: Mapping[str, str]) -> None:
    """For queries alone, what is known of a mention. `parts` are that mention and its links."""
    if chain.label:
        add_data(node, NAME, as_text(chain.label))
    for link in filter(is_link, parts):
        add_data(node, LINK + as_text(link.label), tags.get(link.target, ""))
    for flag in dict.fromkeys(flag for item in parts for flag in item.values.get("flags", ())):
        add_data(node, FLAG, as_text(str(flag)))


def regrouped(items: Sequence[Item], tags: Mapping[str, str]) -> list[Item]:
    """Each mention in the chain that its tag names, which is a new one if no file has its record."""
    chains = {tags.get(item.id, item.id): item for item in items if not item.parent and not item.fragments}
    mentions = [replace(item, parent=tags.get(item.id, item.parent)) for item in items if is_mention(item)]
    return with_chains(mentions, chains) + list(filter(is_link, items))
