"""A dependency tree made ready for building phrases: no punctuation, and multiword units as one word."""

import re
from collections.abc import Iterator

from annotator.core.sentences import ROOT, Sentence, Token
from annotator.syntax.alpino.tags import split_particle, split_tag, tag_of

FUNCTION_WORDS = ("aux", "cop", "mark", "case")
R_PRONOUNS = ("er", "daar", "hier", "waar")
_TAKE_PARTICIPLES = ("hebben", "zijn", "worden", "have", "be")
_MOST_FUNCTION_WORDS = 8
_DEEPEST = 230
"""XML parsers refuse more than 256 levels, so a deeper branch starts again under the top node."""
_WH = re.compile(r"waar(?!schijn|lijk|d$|achtig)\w*|hoe(?:veel\w*|zeer|ver\w*|lang)?|wanneer|hetgeen|vanwaar")


class Word:
    __slots__ = ("children", "echoes", "head", "index", "kind", "lemma", "parts", "pt", "rel", "tag", "token")

    def __init__(self, index: int, token: Token) -> None:
        self.index, self.token = index, token
        self.tag = tag_of(token)
        self.pt = self.tag["pt"]
        self.lemma = (token.lemma or token.form).lower()
        self.rel = token.rel.lower()
        self.kind = self.rel.partition(":")[0]
        """The relation without its subtype."""
        self.head: Word | None = None
        self.children: list[Word] = []
        self.parts = [self]
        """Of a multiword unit."""
        self.echoes: Word | None = None
        """The verb that this one repeats, unspoken."""

    def echo(self) -> "Word":
        word = Word(self.index, self.token)
        word.echoes = self
        return word

    def dependents(self, *rels: str) -> list["Word"]:
        return [child for child in self.children if child.kind in rels or child.rel in rels]

    def subtree(self) -> list["Word"]:
        found = [self]
        for word in found:
            found.extend(word.children)
        return sorted(found, key=position)

    def enhanced(self) -> Iterator[tuple[int, str]]:
        """Heads and relations in the enhanced graph; an elided head counts as the root."""
        for edge in self.token.deps.split("|"):
            head, _, rel = edge.partition(":")
            if rel:
                yield int(head) - 1 if head.isdecimal() else ROOT, rel

    def relate(self, rel: str) -> None:
        self.rel, self.kind = rel, rel.partition(":")[0]

    @property
    def form(self) -> str:
        """`pv`, `inf`, `vd` or `od` for a verb."""
        return self.tag.get("wvorm", "")

    @property
    def is_verb(self) -> bool:
        """Used as one: not a nominalised infinitive, nor part of a name."""
        return self.pt == "ww" and self.tag.get("positie") != "nom" and not self.dependents("det", "cop")

    @property
    def is_clause(self) -> bool:
        return self.is_verb or bool(self.dependents("cop", "aux"))

    @property
    def is_finite(self) -> bool:
        """Heads a finite clause."""
        return (self.is_verb and self.form == "pv") or any(
            verb.form == "pv" for verb in self.dependents("aux", "cop")
        )

    @property
    def dutch_lemma(self) -> str:
        """The treebanks write `op_bellen` where the pipeline has *bellen* or *opbellen*."""
        lemma = self.token.lemma or self.token.form
        if self.pt != "ww" or "_" in lemma:
            return lemma
        for particle in self.dependents("compound:prt"):
            if particle.pt == "vz" and len(particle.parts) == 1 and not particle.children:
                prefix = particle.token.form.lower()
                return f"{prefix}_{lemma.removeprefix(prefix)}"
        return split_particle(lemma, self.token.form.lower())

    @property
    def is_wh(self) -> bool:
        return self.tag.get("vwtype") in ("vb", "vrag", "betr", "excl") or (
            self.pt in ("bw", "tw", "vnw") and bool(_WH.fullmatch(self.lemma))
        )


def position(word: Word) -> int:
    return word.index


def prepare(sentence: Sentence) -> tuple[list[Word], list[Word]]:
    """The roots, and the punctuation that hangs from the top node."""
    words = [Word(index, token) for index, token in enumerate(sentence.tokens)]
    below: dict[int, list[Word]] = {}
    for word in words:
        below.setdefault(word.token.head, []).append(word)
    roots: list[Word] = []
    punctuation: list[Word] = []
    queue: list[tuple[Word, Word | None]] = [(word, None) for word in below.get(ROOT, ())]
    for word, head in queue:
        stands_for: Word | None = head
        if head and _is_part(word, head):
            head.parts.append(word)
        elif word.pt == "let" and (word.kind == "punct" or word.token.upos != "SYM"):
            punctuation.append(word)
        else:
            stands_for, word.head = word, head
            (head.children if head else roots).append(word)
        queue += [(child, stands_for) for child in below.get(word.index, ())[::-1]]
    for word in words:
        word.children.sort(key=position)
        word.parts.sort(key=position)
        if word.form == "pv" and not word.token.xpos and not word.token.feats:
            word.tag = _unmarked_verb(word)
    for word in words:
        if (
            word.pt == "vz"
            and word.kind in ("obl", "nmod", "case")
            and not word.children
            and len(word.parts) == 1
        ):
            _rejoin_preposition(word)
    return roots, punctuation


def _unmarked_verb(word: Word) -> dict[str, str]:
    """The tag of a verb that has no other, as after a correction of its word class."""
    auxiliaries = word.dependents("aux")
    if any(verb.lemma in _TAKE_PARTICIPLES for verb in auxiliaries):
        return split_tag("WW(vd,vrij,zonder)")
    is_marked = any(mark.lemma in ("te", "to") for mark in word.dependents("mark"))
    return split_tag("WW(inf,vrij,zonder)") if auxiliaries or is_marked or word.kind == "xcomp" else word.tag


def _rejoin_preposition(word: Word) -> None:
    """Give the *op* of *waar wacht je op* to its pronoun; the pipeline often hangs it from the verb."""
    head = word.head
    if head and head.lemma in R_PRONOUNS:
        word.relate("case")
    elif head and head.is_clause and not head.dependents("expl") and (head.is_verb or word.kind != "case"):
        for other in head.dependents("advmod", "obl", "obj")[::-1]:
            if other.lemma in R_PRONOUNS and other.index < word.index and not other.children:
                head.children.remove(word)
                other.children.append(word)
                other.relate("obl")
                word.relate("case")
                word.head = other
                return


def _is_part(word: Word, head: Word) -> bool:
    if word.rel == "compound":  # English names; other compounds are modifiers.
        return word.token.upos == head.token.upos and word.token.upos in ("PROPN", "NUM")
    return word.kind in ("flat", "fixed", "goeswith")


def limit_depth(roots: list[Word]) -> list[Word]:
    queue = [(root, 0) for root in roots]
    for word, depth in queue:
        function_words = word.dependents(*FUNCTION_WORDS)
        for extra in function_words[_MOST_FUNCTION_WORDS:]:
            extra.relate("dep")
        levels = 10 + 2 * len(function_words[:_MOST_FUNCTION_WORDS])
        if word.head and depth + levels > _DEEPEST:
            word.head.children.remove(word)
            word.head, depth = None, 0
            roots.append(word)
        queue += [(child, depth + levels) for child in word.children]
    for root in roots:
        root.relate("root")
    return roots
