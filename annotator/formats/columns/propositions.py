"""Predicates and arguments by word, as role columns have them, and as items."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from annotator.core.items import Item, new_id
from annotator.core.schema import DUMMY, get_layer
from annotator.core.sentences import Sentence, Tree
from annotator.formats.columns.blocks import Block, filled
from annotator.formats.columns.comments import runs
from annotator.syntax.phrases import phrase

ROLES = "roles"
VERB = "V"
REST_OF_VERB = "C-V"
_GIVEN_HEAD = "given_head"
"""In an item's values, a head that the tree would not choose, as its offset and the item's length."""


class Part(NamedTuple):
    """A predicate with its roleset, or an argument with its role."""

    label: str
    head: int
    words: list[int]


class Proposition(NamedTuple):
    predicate: Part
    arguments: list[Part]


@lru_cache(maxsize=1024)
def canonical(label: str) -> str:
    """Our spelling, also of the roles that the layer does not list."""
    known = get_layer(ROLES).canonical(label)
    if label.upper() in (VERB, REST_OF_VERB):
        return label.upper()
    match = re.fullmatch(r"((?:[CR]-)*)A(?:RG)?([\dA](?:-.+)?|M-.+)", known.upper())
    return f"{match[1]}Arg{match[2]}" if match else known


def spelt(label: str, prefix: str) -> str:
    """`ARGM-TMP` or `AM-TMP` for `ArgM-TMP`, and nothing that would break a column."""
    return re.sub(r"[\s|()*]+", "_", re.sub(r"^((?:[CR]-)*)Arg", rf"\1{prefix}", label)) or prefix


def proposition(roleset: str, head: int, parts: Iterable[Part]) -> Proposition:
    """Tell the further words of the predicate from its arguments."""
    words = {head}
    arguments = []
    for part in parts:
        if part.label in (VERB, REST_OF_VERB):
            words.update(part.words)
        else:
            arguments.append(part)
    return Proposition(Part(roleset, head, sorted(words)), arguments)


def from_head(tree: Tree, label: str, head: int, predicate: Sequence[int]) -> Part:
    label = canonical(label)
    alone = label in (VERB, REST_OF_VERB) or head in predicate
    return Part(label, head, [head] if alone else phrase(tree, head, predicate))


def read_head_columns(
    block: Block, tree: Tree, rolesets: Sequence[str], cells: Sequence[Sequence[str]], first_row: int = 0
) -> list[Proposition]:
    """`cells` holds, for each word, its role under each predicate in turn."""
    predicates = [index for index, roleset in enumerate(rolesets) if roleset]
    columns = list(zip(*cells, strict=True))
    while len(columns) > len(predicates) and not any(map(filled, columns[-1])):
        columns.pop()
    if len(columns) != len(predicates):
        raise block.error(first_row, miscount(len(predicates), len(columns)))
    found = []
    for predicate, column in zip(predicates, columns, strict=True):
        roles = [
            (label, head) for head, cell in enumerate(column) if filled(cell) for label in cell.split("|")
        ]
        verb = sorted({predicate, *(head for label, head in roles if label in (VERB, REST_OF_VERB))})
        parts = [from_head(tree, label, head, verb) for label, head in roles]
        found.append(proposition(rolesets[predicate], predicate, parts))
    return found


def miscount(predicates: int, columns: int) -> str:
    problem = f"the sentence has {predicates} predicate(s) but {columns} column(s) of roles."
    return f"{problem} Give each predicate a roleset and one column."


def as_items(sentence: Sentence, propositions: Sequence[Proposition]) -> list[Item]:
    tree = Tree(sentence.tokens)

    def item(part: Part, parent: str, values: dict[str, Any]) -> Item:
        fragments = sentence.fragments(part.words)
        if part.words != [part.head] and part.head != tree.head_of(part.words):
            start, end = fragments[0][0], fragments[-1][1]
            values[_GIVEN_HEAD] = [sentence.tokens[part.head].start - start, end - start]
        return Item(id=new_id(), fragments=fragments, label=part.label, parent=parent, values=values)

    items = []
    for predicate, arguments in propositions:
        # Dutch treebanks mark the joint in a particle verb: op_bellen.
        lemma = sentence.tokens[predicate.head].lemma.replace("_", "")
        parent = item(predicate, "", {"lemma": lemma} if lemma else {})
        items += [parent, *(item(argument, parent.id, {}) for argument in arguments)]
    return items


def from_items(sentence: Sentence, items: Sequence[Item], losses: set[str]) -> list[Proposition]:
    """In the order of the predicates, of which a word can head only one."""
    if not items:
        return []
    tree = Tree(sentence.tokens)
    starts = {token.start: index for index, token in enumerate(sentence.tokens)}
    parts: dict[str, Part] = {}
    for item in items:
        words = sentence.indices(item.fragments)
        if not words or sentence.fragments(words) != item.fragments:
            losses.add("Role columns hold whole words of one sentence: other spans were fitted or left out.")
        if words:
            match item.values.get(_GIVEN_HEAD):
                case [int(offset), length] if (
                    length == item.end - item.start and item.start + offset in starts
                ):
                    head = starts[item.start + offset]
                case _:
                    head = tree.head_of(words)
            parts[item.id] = Part(item.label, head, words)
    by_head: dict[int, Proposition] = {}
    by_id: dict[str, Proposition] = {}
    for item in sorted(items, key=lambda item: (bool(item.parent), item.status != "accepted")):
        part = parts.get(item.id)
        if part and item.parent in by_id:
            by_id[item.parent].arguments.append(part)
        elif part and not item.parent and part.head not in by_head:
            predicate = part._replace(label=part.label or DUMMY)
            by_id[item.id] = by_head[part.head] = Proposition(predicate, [])
        elif part:
            losses.add(
                "Role columns hold one predicate on a word: further ones were left out, with their roles."
            )
    return [by_head[head] for head in sorted(by_head)]


def pieces(part: Part, label: str, tree: Tree) -> list[Part]:
    """A part as unbroken stretches. The verb's own stretch is V; an argument's first has its label."""
    stretches = runs(part.words)
    main = next((run for run in stretches if label == VERB and part.head in run), stretches[0])
    continued = label if label.startswith("C-") else f"C-{label}"
    return [
        Part(
            label if run is main else continued,
            part.head if part.head in run or len(stretches) == 1 else tree.head_of(run),
            run,
        )
        for run in stretches
    ]


def same_roles(these: Sequence[Proposition], those: Sequence[Proposition]) -> bool:
    def outline(propositions: Sequence[Proposition]) -> list[Any]:
        return sorted(
            (predicate.words, predicate.label, sorted((part.words, part.label) for part in arguments))
            for predicate, arguments in propositions
        )

    return outline(these) == outline(those)
