"""A dependency tree read as phrases: where each begins and ends, and of what category it is."""

from collections.abc import Sequence

from annotator.core.sentences import ROOT, Token, Tree
from annotator.layers.signs.finder import is_low_quote

NOTHING = -1
QUOTES = frozenset(('"', "'", "“", "”", "‘", "’", "„", "«", "»", "``", "''", "`", ",,"))
SUBJECTS = frozenset(("nsubj", "csubj", "expl"))
_CATEGORIES = {"ADJ": "A", "ADV": "Adv", "ADP": "P", "INTJ": "I", "NUM": "Q", "PART": "Adv", "SCONJ": "P"}


class Outline:
    """Phrases are named by their head's index. Punctuation and conjunctions are no part of their edges."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.children = Tree(tokens).children
        self.words = [token.form.lower() for token in tokens]
        self.rels = [token.rel.partition(":")[0] for token in tokens]
        self.is_word = [
            word.isalnum() or any(map(str.isalnum, word)) or word in "%$£€" for word in self.words
        ]
        self.quotes = [
            index
            for index, token in enumerate(tokens)
            if (token.form in QUOTES and not (token.xpos == "POS" and self.words[index - 1].endswith("s")))
            or (token.form == "," and is_low_quote(tokens, index))
        ]
        self.left = list(range(len(tokens)))
        self.right = list(range(len(tokens)))
        top_down = [index for index, token in enumerate(tokens) if token.head == ROOT]
        for index in top_down:
            top_down.extend(self.children[index])
        for index in reversed(top_down):
            head = tokens[index].head
            if head != ROOT and (self.children[index] or (self.is_word[index] and self.rels[index] != "cc")):
                self.left[head] = min(self.left[head], self.left[index])
                self.right[head] = max(self.right[head], self.right[index])
        self._categories: dict[int, str] = {}

    def word_before(self, index: int) -> int:
        index -= 1
        while index >= 0 and not self.is_word[index]:
            index -= 1
        return index

    def word_after(self, index: int) -> int:
        for later in range(index + 1, len(self.tokens)):
            if self.is_word[later]:
                return later
        return NOTHING

    def ending_at(self, index: int) -> list[int]:
        """The phrases whose last word this is, innermost first."""
        return self._sharing(index, self.right)

    def starting_at(self, index: int) -> list[int]:
        return self._sharing(index, self.left)

    def _sharing(self, index: int, edges: list[int]) -> list[int]:
        found, node = [], index
        while node != ROOT and edges[node] == index:
            found.append(node)
            node = self.tokens[node].head
        return found

    def child_rels(self, index: int) -> set[str]:
        return {self.rels[child] for child in self.children[index]}

    def has_subject(self, index: int) -> bool:
        return any(self.rels[child] in SUBJECTS for child in self.children[index])

    def is_finite(self, index: int) -> bool:
        verbs = [index, *(child for child in self.children[index] if self.rels[child] in ("aux", "cop"))]
        return any(
            "VerbForm=Fin" in self.tokens[verb].feats or self.tokens[verb].xpos == "MD" for verb in verbs
        )

    def category(self, index: int) -> str:
        """As in the names of the classes: EV for a clause, then V, P, N, A, Adv, Q and I."""
        if index not in self._categories:
            self._categories[index] = self._category(index)
        return self._categories[index]

    def _category(self, index: int) -> str:
        upos, rels = self.tokens[index].upos, self.child_rels(index)
        if not SUBJECTS.isdisjoint(rels):
            return "EV"
        if upos in ("VERB", "AUX") or "cop" in rels:
            return "A" if self.rels[index] == "amod" else "V"
        if any(
            self.rels[child] == "case" and child < index and self.tokens[child].xpos != "POS"
            for child in self.children[index]
        ):
            return "P"
        return _CATEGORIES.get(upos, "N")
