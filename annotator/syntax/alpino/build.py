"""Alpino phrase structure from Universal Dependencies."""

from annotator.core.sentences import Sentence
from annotator.syntax.alpino.nodes import FINITE, Node
from annotator.syntax.alpino.relations import (
    category,
    discourse_relation,
    is_complement_clause,
    relation,
    verb_phrase,
    wh_category,
)
from annotator.syntax.alpino.sharing import front, shared_dependents, thread_subjects
from annotator.syntax.alpino.shells import VERBS, Kind, Shell, is_link, shared_shells, shell_for, shells_of
from annotator.syntax.alpino.words import Word, prepare

_LOOSE = ("parataxis", "discourse", "vocative", "dislocated", "list")
Contents = list[list[Node]]
"""For each shell, the dependents that stand in it."""


def build(sentence: Sentence, lang: str) -> Node:
    roots, punctuation = prepare(sentence)
    # A correction changes the basic tree only, which leaves the enhanced one out of date.
    is_enhanced = sentence.source != "corrected" and any(token.deps for token in sentence.tokens)
    builder = _Builder(lang, is_enhanced)
    parts = [*map(builder.phrase, roots), *(Node(word=word) for word in punctuation)]
    top = Node("top", (part.named("--") for part in parts), rel="top")
    thread_subjects(top)
    return top


class _Builder:
    def __init__(self, lang: str, is_enhanced: bool) -> None:
        self.lang, self.is_enhanced = lang, is_enhanced
        self.built: dict[Word, Node] = {}

    def phrase(self, word: Word, shared: tuple[Word, ...] = (), is_complement: bool = False) -> Node:
        """All that hangs from `word`, with index nodes for what it shares with an earlier conjunct."""
        shells = shells_of(word)
        conjuncts = word.dependents("conj")
        links = [
            child
            for child in word.children
            if is_link(child) or (child.kind == "cc" and word.kind != "conj" and not conjuncts)
        ]
        loose = [
            child
            for child in word.dependents(*_LOOSE)
            if word.is_clause or not word.head or word.kind in (*_LOOSE, "conj")
        ]
        apart = {
            *conjuncts,
            *links,
            *loose,
            *word.dependents("cc"),
            *(shell.word for shell in shells if shell.kind != Kind.WH),
        }
        contents: Contents = [[] for _ in shells]
        places = {
            child: shell_for(child, shells) for child in (*word.children, *shared) if child not in apart
        }
        for child, place in places.items():
            node = self.built[child].copy("") if child in shared else self.phrase(child)
            contents[place].append(node.named(relation(child, node, word)))
        is_complement = is_complement or is_complement_clause(word)
        outer = shared_shells(shells, [shells_of(other) for other in conjuncts]) if conjuncts else 0
        if outer:
            is_complement = shells[outer - 1].kind == Kind.TE or shells[outer - 1].word.kind == "aux"
        node = self._core(shells, contents[-1], is_complement)
        node = self._enclose(node, word, shells[outer:-1], contents[outer:-1])
        if conjuncts:
            within = {child for child, place in places.items() if place >= outer}
            node = self._coordinate(node, word, within, is_complement)
            node = self._enclose(node, word, shells[:outer], contents[:outer])
        if links:
            node = Node("du", [*(self.phrase(link).named("dlink") for link in links), node.named("nucl")])
        if loose:
            node = self._discourse_unit(node, loose)
        node.source = word
        self.built[word] = node
        return node

    def _core(self, shells: list[Shell], dependents: list[Node], is_complement: bool) -> Node:
        word = shells[-1].word
        head = Node(word=word)
        if len(word.parts) > 1:
            head = Node("mwu", (Node(word=part, rel="mwp") for part in word.parts))
            head.source = word
        is_governed = len(shells) > 1 and (shells[-2].kind == Kind.TE or shells[-2].word.kind == "aux")
        is_verb_phrase = (
            word.is_verb
            and word.kind not in ("aux", "cop", "mark", "case")
            and (word.form == "pv" or is_complement or is_governed)
        )
        if word.rel == "compound:prt" and not dependents:
            return head
        if not dependents and not is_verb_phrase:
            return head
        return self._clause_type(Node(category(word), [head.named("hd"), *dependents]))

    def _enclose(self, node: Node, word: Word, shells: list[Shell], contents: Contents) -> Node:
        for shell, dependents in zip(shells[::-1], contents[::-1], strict=True):
            node.source = word
            if shell.kind == Kind.WH:
                node = self._wh_clause(node, word, shell.word)
                continue
            marker = self.phrase(shell.word)
            if shell.kind in VERBS:
                rel = "predc" if shell.word.kind == "cop" or not word.is_clause else "vc"
                node = Node(verb_phrase(shell.word), [marker.named("hd"), node.named(rel), *dependents])
                self._clause_type(node)
            elif shell.word.kind == "case":
                is_clause = node.conjuncts()[0].cat in ("cp", "ti", "oti", "whsub") and word.is_clause
                node = Node(
                    "pp", [marker.named("hd"), node.named("vc" if is_clause else "obj1"), *dependents]
                )
            else:
                cat = _complementiser_phrase(shell, node)
                _retype(node, "ssub")
                node = Node(cat, [marker.named("cmp"), node.named("body"), *dependents])
        return node

    def _clause_type(self, node: Node) -> Node:
        """A finite clause that opens with its verb is an sv1. What encloses it may make it an ssub."""
        head = node.child("hd")
        if node.cat == "smain" and head and head.positions()[0] == node.positions()[0]:
            node.cat = "sv1"
        return node

    def _wh_clause(self, body: Node, word: Word, wh: Word) -> Node:
        fronted = front(body, wh)
        if fronted is None:
            return body
        verb = body.conjuncts()[0].head_word()
        cat = wh_category(word, body, verb is not None and verb.index == fronted.positions()[-1] + 1)
        _retype(body, "sv1" if cat == "whq" else "ssub")
        return Node(cat, [fronted.named("rhd" if cat in ("rel", "whrel") else "whd"), body.named("body")])

    def _coordinate(self, first: Node, word: Word, within: set[Word], is_complement: bool) -> Node:
        first.source = word
        parts = [first.named("cnj")]
        conjunctions = word.dependents("cc") if word.kind != "conj" else []
        for conjunct in word.dependents("conj"):
            shared = tuple(
                child for child in shared_dependents(word, conjunct, self.is_enhanced) if child in within
            )
            node = self.phrase(conjunct, shared, is_complement)
            if node.cat == "sv1" and first.cat == "smain" and any(child.target for child in node.children):
                node.cat = "smain"
            parts.append(node.named("cnj"))
            conjunctions += conjunct.dependents("cc")
        return Node("conj", [*parts, *(self.phrase(word).named("crd") for word in conjunctions)])

    def _discourse_unit(self, nucleus: Node, loose: list[Word]) -> Node:
        parts = [(node := self.phrase(word)).named(discourse_relation(word, node, nucleus)) for word in loose]
        equals = [part for part in parts if part.rel == "dp"]
        if len(equals) < len(parts):
            nucleus = Node("du", [nucleus.named("nucl"), *(part for part in parts if part.rel != "dp")])
        return Node("du", [nucleus.named("dp"), *equals]) if equals else nucleus


def _complementiser_phrase(shell: Shell, body: Node) -> str:
    cat = body.conjuncts()[0].cat
    if shell.kind == Kind.TE:
        return "ti"
    if shell.kind == Kind.OM and cat == "ti":
        return "oti"
    if [part.lemma for part in shell.word.parts] == ["aan", "het"]:
        return "ahi"
    return "svan" if shell.word.lemma == "van" and cat != "ti" else "cp"


def _retype(body: Node, cat: str) -> None:
    for clause in body.conjuncts():
        if clause.cat in FINITE:
            clause.cat = cat
