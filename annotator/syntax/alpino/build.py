"""Alpino phrase structure from Universal Dependencies."""

from annotator.core.sentences import Sentence
from annotator.syntax.alpino.choices import Chooser, Question, by_model, by_rule, dutch_weights, options
from annotator.syntax.alpino.gapping import restore_verbs
from annotator.syntax.alpino.nodes import FINITE, Node
from annotator.syntax.alpino.relations import (
    categories,
    discourse_relations,
    is_complement_clause,
    relations,
    verb_phrase,
    wh_categories,
)
from annotator.syntax.alpino.sharing import front, shared_dependents, thread_subjects
from annotator.syntax.alpino.shells import (
    VERBS,
    Kind,
    Shell,
    in_predicate,
    is_link,
    marker_shell,
    shared_shells,
    shells_of,
)
from annotator.syntax.alpino.words import FUNCTION_WORDS, Word, limit_depth, prepare

_LOOSE = ("parataxis", "discourse", "vocative", "dislocated", "list")
Contents = list[list[Node]]
"""For each shell, the dependents that stand in it."""


def marks_arguments(sentence: Sentence) -> bool:
    """Whether the tree follows the treebanks, which unlike the pipeline have `obl:arg`."""
    return "alpino" in sentence.original or any(
        token.deps or token.rel == "obl:arg" for token in sentence.tokens
    )


def build(sentence: Sentence, lang: str, choose: Chooser | None = None) -> Node:
    if choose is None:
        choose = by_model(dutch_weights(), marks_arguments(sentence)) if lang == "nl" else by_rule
    roots, punctuation = prepare(sentence)
    roots = limit_depth(roots)
    for word in [word for root in roots for word in root.subtree()]:
        restore_verbs(word)
    # A correction changes the basic tree only, which leaves the enhanced one out of date.
    builder = _Builder(
        choose, sentence.source != "corrected" and any(token.deps for token in sentence.tokens)
    )
    parts = [*map(builder.phrase, roots), *(Node(word=word) for word in punctuation)]
    top = Node("top", (part.named("--") for part in parts), rel="top")
    thread_subjects(top, choose)
    for node in top.walk():
        body = node.child("body")
        if node.cat == "ti" and body and body.cat == "inf" and len(body.children) == 1:
            node.children[node.children.index(body)] = body.children[0].named("body")
    return top


class _Builder:
    def __init__(self, choose: Chooser, is_enhanced: bool) -> None:
        self._choose, self._is_enhanced = choose, is_enhanced
        self._built: dict[Word, Node] = {}
        self._heads: dict[Word, Node] = {}

    def _ask(self, question: Question) -> str:
        return self._choose(question) if len(question.answers) > 1 else question.answers[0]

    def phrase(self, word: Word, shared: tuple[Word, ...] = (), is_complement: bool = False) -> Node:
        """All that hangs from `word`, with index nodes for what it shares with an earlier conjunct."""
        shells = shells_of(word)
        conjuncts = word.dependents("conj")
        stands_alone = word.is_clause or not word.head or word.kind in (*_LOOSE, "conj")
        loose = word.dependents(*_LOOSE) if stands_alone else []
        conjunctions = word.dependents("cc") if conjuncts or word.kind == "conj" else []
        links = [
            child for child in word.children if stands_alone and is_link(child) and child not in conjunctions
        ]
        apart = {
            *conjuncts,
            *conjunctions,
            *links,
            *loose,
            *(each.word for each in shells if each.kind != Kind.WH),
        }
        contents: Contents = [[] for _ in shells]
        places = {}
        for child in (child for child in (*word.children, *shared) if child not in apart):
            node = self._built[child].copy("") if child.head is not word else self.phrase(child)
            node.rel = self._ask(Question("relation", relations(child, node, word), child, word, node))
            places[child] = self._place(child, node, shells)
            contents[places[child]].append(node)
        outer = shared_shells(shells, [shells_of(other) for other in conjuncts]) if conjuncts else 0
        is_complement = _governs(shells[outer - 1]) if outer else is_complement or is_complement_clause(word)
        node = self._core(shells, contents[-1], is_complement)
        node = self._enclose(node, word, shells[outer:-1], contents[outer:-1])
        if conjuncts:
            between = [
                part for part in loose if word.index < part.index < conjuncts[0].index and not part.is_clause
            ]
            loose = [part for part in loose if part not in between]
            within = {child for child, place in places.items() if place >= outer}
            node = self._coordinate(self._discourse_unit(node, word, between), word, within, is_complement)
            node = self._enclose(node, word, shells[:outer], contents[:outer])
        if word.rel == "acl:relcl" and node.conjuncts()[0].cat in FINITE:  # As in "the book I borrowed".
            _retype(node, "ssub")
            node = Node("rel", [node.named("body")])
        if links:
            node = Node("du", [*(self.phrase(link).named("dlink") for link in links), node.named("nucl")])
        node = self._discourse_unit(node, word, loose)
        node.source = word
        self._built[word] = node
        return node

    def _place(self, dependent: Word, node: Node, shells: list[Shell]) -> int:
        """In `shells`, of the phrase that a dependent of the content word belongs to."""
        word, core = shells[-1].word, len(shells) - 1
        verbs = [place for place, shell in enumerate(shells[:-1]) if shell.kind in VERBS]
        if (place := marker_shell(dependent, shells)) is not None:
            return place
        if verbs and node.rel in ("su", "sup", "predm"):
            return verbs[0]
        if verbs and not word.is_verb:
            answers = options(
                "predicate" if in_predicate(dependent, word) else "clause", "predicate", "clause"
            )
            if (
                node.rel != "det"
                and self._ask(Question("place", answers, dependent, word, node, node.rel)) == "clause"
            ):
                return verbs[-1]
        marker = shells[core - 1]
        precedes = marker.kind == Kind.PREDICATE and dependent.index < marker.word.index < word.index
        return core - 1 if precedes else core

    def _head(self, word: Word) -> Node:
        if word.echoes:
            return self._head(word.echoes).copy("")
        if word not in self._heads:
            parts = [Node(word=part, rel="mwp") for part in word.parts]
            self._heads[word] = Node("mwu", parts) if len(parts) > 1 else parts[0]
            self._heads[word].source = word
        return self._heads[word]

    def _core(self, shells: list[Shell], dependents: list[Node], is_complement: bool) -> Node:
        word, head = shells[-1].word, self._head(shells[-1].word)
        first = word.head if word.kind == "conj" and word.head else word
        is_lexical = word.is_verb and first.kind not in FUNCTION_WORDS and word.rel != "compound:prt"
        is_governed = is_complement or (len(shells) > 1 and _governs(shells[-2]))
        if not dependents and not (is_lexical and (word.form == "pv" or is_governed)):
            return head
        cat = self._ask(Question("category", categories(word), word, word.head))
        head.source = word
        return _typed(Node(cat, [head.named("hd"), *dependents]))

    def _enclose(self, node: Node, word: Word, shells: list[Shell], contents: Contents) -> Node:
        for shell, dependents in zip(shells[::-1], contents[::-1], strict=True):
            node.source = word
            if shell.kind == Kind.WH:
                node = self._wh_clause(node, word, shell.word)
                continue
            marker = self.phrase(shell.word)
            if shell.kind in VERBS:
                cat, rels = verb_phrase(shell.word), ("hd", "predc" if shell.word.kind == "cop" else "vc")
            elif shell.word.kind == "case":
                is_clause = node.conjuncts()[0].cat in ("cp", "ti", "oti", "whsub") and word.is_clause
                cat, rels = "pp", ("hd", "vc" if is_clause else "se" if word.rel == "expl:pv" else "obj1")
            else:
                cat, rels = _complementiser_phrase(shell, node), ("cmp", "body")
                _retype(node, "ssub")
            node = _typed(Node(cat, [marker.named(rels[0]), node.named(rels[1]), *dependents]))
        return node

    def _wh_clause(self, body: Node, word: Word, wh: Word) -> Node:
        fronted = front(body, wh)
        if fronted is None:
            return body
        if not word.is_clause:  # As in "drie gasten, onder wie de burgemeester", where nothing is missing.
            body.children = [child for child in body.children if child.target is not fronted]
            body = body.children[0] if len(body.children) == 1 else body
        verb = body.conjuncts()[0].head_word()
        answers = wh_categories(word, verb is not None and verb.index == fronted.positions()[-1] + 1)
        cat = self._ask(Question("clause", answers, word, word.head, fronted, wh.lemma))
        _retype(body, "sv1" if cat == "whq" else "ssub")
        return Node(cat, [fronted.named("rhd" if cat in ("rel", "whrel") else "whd"), body.named("body")])

    def _coordinate(self, first: Node, word: Word, within: set[Word], is_complement: bool) -> Node:
        first.source = word
        parts = [first.named("cnj")]
        conjunctions = word.dependents("cc") if word.kind != "conj" else []
        for conjunct in word.dependents("conj"):
            shared = tuple(filter(within.__contains__, shared_dependents(word, conjunct, self._is_enhanced)))
            node = self.phrase(conjunct, shared, is_complement)
            if shared and first.cat in FINITE and node.cat in FINITE:
                node.cat = first.cat
            parts.append(node.named("cnj"))
            conjunctions += conjunct.dependents("cc")
        return Node("conj", [*parts, *(self.phrase(each).named("crd") for each in conjunctions)])

    def _discourse_unit(self, nucleus: Node, word: Word, loose: list[Word]) -> Node:
        parts = [self.phrase(part) for part in loose]
        for part, node in zip(loose, parts, strict=True):
            answers = discourse_relations(part, node, nucleus)
            node.rel = self._ask(Question("discourse", answers, part, word, node, nucleus.cat))
        # A reporting clause has scope over the other loose parts.
        reports = [part for part in parts if part.rel == "tag" and part.cat in (*FINITE, "pp")]
        equals = [part for part in parts if part.rel == "dp"]
        asides = [part for part in parts if part not in reports and part.rel != "dp"]
        for rel, group in (("nucl", asides), ("dp", equals), ("nucl", reports)):
            nucleus = Node("du", [nucleus.named(rel), *group]) if group else nucleus
        return nucleus


def _governs(shell: Shell) -> bool:
    """Whether what it encloses is a verb phrase even if that is one word."""
    return shell.kind == Kind.TE or shell.word.kind == "aux"


def _typed(node: Node) -> Node:
    """A finite clause that opens with its verb is an sv1. What encloses it may make it an ssub."""
    if node.cat == "smain" and node.children[0].positions()[:1] == node.positions()[:1]:
        node.cat = "sv1"
    return node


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
