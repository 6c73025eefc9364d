"""Signs with classes derived by rule from the human Penn trees of CRAFT, which has no such labels itself."""

import re
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from annotator.core.documents import Document
from annotator.core.items import Item, new_id
from annotator.core.sentences import Token
from annotator.layers.signs.finder import CONJUNCTIONS, Sign, find_signs

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_SILENT = {",", ":", ".", "``", "''", "-LRB-", "-RRB-", "HYPH", "CC", "CONJP"}
_CLAUSES = {"S", "SBAR", "SINV", "SQ", "SBARQ"}
_PHRASES = {"NP": "MN", "NML": "MN", "ADJP": "MA", "ADVP": "MAdv", "PP": "MP", "VP": "MV", "INTJ": "MI"}
_WORDS = {"NN": "N", "JJ": "A", "RB": "Adv", "VB": "V", "IN": "P", "TO": "P", "CD": "Q"}


@dataclass(eq=False)
class Node:
    label: str
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)
    word: str = ""

    @property
    def kind(self) -> str:
        return self.label if self.word else re.split("[-=]", self.label)[0]

    def leaves(self) -> list["Node"]:
        return [self] if self.word else [leaf for child in self.children for leaf in child.leaves()]


def _tree(line: str) -> Node:
    """Without traces."""
    node = root = Node("")
    for label, word, _ in re.findall(r"\(([^\s()]*)\s*([^\s()]*)|(\))", line):
        if not _:
            node.children.append(node := Node(label, node, word=word))
        elif node.parent:
            if node.label == "-NONE-" or not (node.word or node.children):
                node.parent.children.pop()
            node = node.parent
    return root


def _category(node: Node) -> str:
    """As the classes of boundaries spell it."""
    inner = [child for child in node.children if child.kind not in _SILENT]
    if node.kind == "PRN" and inner:
        return _category(inner[0])
    if node.kind in _CLAUSES:
        verbs = [leaf.label for leaf in node.leaves() if leaf.label[:2] in ("VB", "MD", "TO")]
        return "MV" if verbs and verbs[0] in ("VBG", "VBN", "TO") and inner[0].kind == "VP" else "EV"
    return _PHRASES.get(node.kind) or f"M{_WORDS.get(node.kind[:2], 'X').replace('Q', 'N')}"


def _coordination(parent: Node, left: Node, right: Node) -> str:
    if parent.kind == "UCP":
        return "CMX"
    if right.word and parent.kind not in _CLAUSES:
        is_nominal = left.kind == "NML" or (right.kind[:2] != left.kind[:2] and parent.kind in ("NP", "NML"))
        return "CIN" if is_nominal else f"CL{_WORDS.get(right.kind[:2], 'N')}"
    if right.kind == "NML":
        return "CIN"
    kind = _category(right)
    return f"C{kind}1" if kind in ("MN", "MV", "MA") else f"C{kind}".replace("CMI", "CMX")


def _classify(sign: Sign, leaves: list[Node]) -> str:
    node = leaves[sign.last]
    if sign.word and sign.word not in CONJUNCTIONS["en"]:
        return "SPECIAL" if node.label == "DT" else "SSEV"
    while node.parent and node.parent.parent:
        at, sisters = node.parent.children.index(node), node.parent.children
        before = [each for each in sisters[:at] if each.kind not in _SILENT]
        after = [each for each in sisters[at + 1 :] if each.kind not in _SILENT]
        if before and after:
            break
        if node.parent.kind == "PRN" and (before or after):
            return ("ES" if before else "SS") + _category(node.parent)
        node = node.parent
    else:
        return "CEV" if sign.word else "SPECIAL"
    left, right, parent = before[-1], after[0], node.parent
    if sign.word:
        # An adverb after the conjunction is not what it joins.
        joined = next((each for each in after if each.kind[:2] == left.kind[:2]), right)
        return _coordination(parent, left, joined)
    is_list = any(each.kind in ("CC", "CONJP") for each in sisters[at:]) or parent.kind != "NP" or right.word
    if left.kind[:2] == right.kind[:2] and is_list and left.kind not in ("PP", "ADVP"):
        return _coordination(parent, left, right)
    if left.kind == right.kind == parent.kind == "PP":
        return "CMP"
    earlier = sisters[sisters.index(left) - 1].kind if len(before) > 1 else ""
    is_fronted = (
        parent.kind in _CLAUSES and "SBJ" not in left.label and all(each.kind != "VP" for each in before)
    )
    if is_fronted or (earlier == "," and left.kind != "VP"):
        return "ES" + _category(left)
    if right.kind == "VP" and "SBJ" in left.label and left.children:
        return "ES" + _category(left.children[-1])
    return "SS" + _category(right)


def articles(archive: Path) -> Iterator[list[Document]]:
    """Each article's running sentences, a document each."""
    with tarfile.open(archive) as packed:
        for member in sorted(packed, key=lambda each: each.name):
            if stream := packed.extractfile(member):
                lines = [line for line in stream.read().decode().splitlines() if line.startswith("( (S ")]
                yield [_sentence(f"{member.name}:{number}", line) for number, line in enumerate(lines)]


def _sentence(name: str, line: str) -> Document:
    leaves, text, tokens, is_glued = _tree(line).leaves(), "", [], True
    for leaf in leaves:
        form = _BRACKETS.get(leaf.word, leaf.word)
        text += "" if is_glued or leaf.label in (",", ".", "-RRB-", "HYPH", "POS") or form in ";:%" else " "
        tokens.append(Token(len(text), len(text) + len(form), form))
        text, is_glued = text + form, leaf.label in ("-LRB-", "HYPH")
    items = [
        Item(id=new_id(), fragments=(sign.span(tokens),), label=_classify(sign, leaves))
        for sign in find_signs(tokens, "en")
    ]
    return Document(
        id=name, text=text, lang="en", layers={"signs": items}, reviewed={"signs": [(0, len(text))]}
    )
