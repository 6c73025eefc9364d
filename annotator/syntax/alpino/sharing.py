"""Co-indexing: parts that conjuncts share, understood subjects, and fronted relative and question words."""

from annotator.syntax.alpino.choices import Chooser, Question, options
from annotator.syntax.alpino.nodes import VERBAL, Node
from annotator.syntax.alpino.words import FUNCTION_WORDS, Word

_NEVER_SHARED = (*FUNCTION_WORDS, "conj", "cc", "parataxis", "discourse", "vocative", "dislocated", "list")
_SUBJECT_CONTROL = ("beloven", "promise", "dreigen", "lijken", "schijnen", "blijken", "toe_zeggen")


def shared_dependents(first: Word, conjunct: Word, is_enhanced: bool) -> list[Word]:
    """The first conjunct's dependents that belong to a later one too."""
    candidates = [child for child in first.children if child.kind not in _NEVER_SHARED]
    has_subject = conjunct.dependents("nsubj", "csubj")

    def is_shared(child: Word) -> bool:
        if child.kind in ("nsubj", "csubj"):
            return conjunct.is_finite and not has_subject
        if conjunct.echoes:
            return False
        if is_enhanced:
            return any(head == conjunct.index for head, _ in child.enhanced())
        if child.index > conjunct.index:
            return child.kind != "compound" and first.is_clause == conjunct.is_clause
        if first.is_verb and conjunct.is_verb:
            is_bare = all(other.kind in ("cc", *FUNCTION_WORDS) for other in conjunct.children)
            return is_bare and child.index < first.index and child.kind != "compound"
        if child.kind == "det" or child.rel == "nmod:poss":
            is_bare = not conjunct.dependents("det", "nmod:poss", "nummod", "case", "cop")
            return (
                is_bare
                and conjunct.tag.get("ntype") == "soort"
                and conjunct.tag.get("getal") == first.tag.get("getal")
            )
        return False

    return list(filter(is_shared, candidates))


def front(body: Node, wh: Word) -> Node | None:
    """Take the phrase of a relative or question word out of `body`, leaving an index node."""
    parents = {child: node for node in body.walk() for child in node.children}
    node = next((node for node in parents if node.word is wh), None)
    if node is None:
        return None
    while (parent := parents[node]) is not body and parent.conjuncts()[0].cat not in (*VERBAL, "ti", "cp"):
        places = parent.positions()
        strands = parent.cat == "pp" and places[0] == wh.index and node.rel in ("obj1", "pobj1")
        if strands or places[-1] - places[0] >= len(places):
            break
        node = parent
    if node.rel in ("hd", "mwp", "cmp", "cnj", "rhd", "whd"):
        return None
    siblings = parents[node].children
    siblings[siblings.index(node)] = node.copy(node.rel)
    return node


def thread_subjects(top: Node, choose: Chooser) -> None:
    """Give each verbal complement the subject, or in a passive the object, that it lacks."""
    for clause in top.walk():
        head = clause.child("hd")
        if head is None or head.source is None or clause.cat not in VERBAL:
            continue
        for child in list(clause.children):
            # The subject of "is bereid te helpen" is also that of the adjective's complement.
            complement = child.child("vc") if child.rel == "predc" else child
            if complement and complement.source and complement.rel in ("vc", "pc"):
                _thread(clause, head.source, complement, complement.source, choose)


def _thread(clause: Node, verb: Word, complement: Node, word: Word, choose: Chooser) -> None:
    is_auxiliary = verb.kind in ("aux", "cop") and verb.head is word
    controller = clause.child("su") if is_auxiliary else _controller(clause, verb, word)
    for phrase in _verb_phrases(complement):
        head = phrase.child("hd")
        if phrase.child("su") or head is None or head.source is None:
            continue
        if phrase.cat == "ppart" and is_auxiliary and _is_passive(verb, word, phrase):
            rel = "obj2" if phrase.child("obj1") else "obj1"
        elif is_auxiliary and complement.cat != "ti":
            rel = "su"
        else:
            answers = options("su" if is_auxiliary or word.kind == "xcomp" else "none", "su", "none", "obj1")
            answers = [answer for answer in answers if not phrase.child(answer)]
            question = Question(
                "understood", answers, head.source, word.head if verb.kind == "cop" else verb, complement
            )
            rel = choose(question) if controller else "none"
        if controller and rel != "none" and not phrase.child(rel):
            phrase.children.append(controller.copy(rel))
        if (placeholder := clause.child("sup")) and is_auxiliary and rel == "su":
            phrase.children.append(placeholder.copy("sup"))


def _is_passive(auxiliary: Word, word: Word, phrase: Node) -> bool:
    head = phrase.child("hd")
    if head and head.source and head.source.kind in ("aux", "cop"):
        return False
    return auxiliary.rel == "aux:pass" or (
        bool(word.dependents("nsubj:pass", "csubj:pass")) and not word.dependents("aux:pass")
    )


def _controller(clause: Node, verb: Word, complement: Word) -> Node | None:
    arguments = [node for rel in ("obj1", "obj2", "su") if (node := clause.child(rel))]
    for node in arguments:
        edges = node.source.enhanced() if node.source else ()
        if any(head == complement.index and rel.startswith("nsubj") for head, rel in edges):
            return node
    return clause.child("su") if verb.lemma in _SUBJECT_CONTROL else next(iter(arguments), None)


def _verb_phrases(node: Node) -> list[Node]:
    if node.cat in ("inf", "ppart", "ppres"):
        return [node]
    if node.cat not in ("conj", "ti", "oti", "ahi", "pp"):
        return []
    inner = [child for child in node.children if child.rel in ("cnj", "body", "vc")]
    return [phrase for child in inner for phrase in _verb_phrases(child)]
