"""Verbs that a conjunct leaves out (*zij nam thee en hij koffie*), put back to become index nodes."""

from annotator.core.sentences import ROOT
from annotator.syntax.alpino.words import Word, position

_CLAUSAL = ("orphan", "nsubj", "csubj", "cc", "mark", "obj", "iobj")


def restore_verbs(first: Word) -> None:
    """In the later conjuncts of `first`."""
    if not first.is_finite:
        return
    for conjunct in first.dependents("conj"):
        if conjunct.is_finite or not conjunct.dependents("orphan", "nsubj"):
            continue
        if first.is_verb and not conjunct.is_clause:
            conjunct = _restore_head(first, conjunct)
        own = {verb.rel for verb in conjunct.dependents("aux", "cop")}
        for verb in first.dependents("aux", "cop"):
            if verb.form == "pv" or verb.rel not in own:
                _adopt(conjunct, verb.echo())


def _restore_head(first: Word, promoted: Word) -> Word:
    verb = first.echo()
    verb.relate("conj")
    verb.head = first
    first.children[first.children.index(promoted)] = verb
    remnants = promoted.dependents(*_CLAUSAL)
    promoted.children = [child for child in promoted.children if child not in remnants]
    promoted.relate("orphan")
    models = [
        child for child in first.children if child.kind in ("nsubj", "obj", "iobj", "obl", "advmod", "xcomp")
    ]
    for remnant in sorted([promoted, *remnants], key=position):
        if remnant.kind == "orphan":
            stated = next((rel for head, rel in remnant.enhanced() if head == ROOT), None)
            model = next((model for model in models if _kind(model) == _kind(remnant)), None)
            remnant.relate(
                "obl:arg"
                if stated and stated.startswith("obl:arg")
                else stated or (model.rel if model else "obl")
            )
        models = [model for model in models if model.rel != remnant.rel]
        _adopt(verb, remnant)
    return verb


def _kind(word: Word) -> tuple[bool, bool]:
    return bool(word.dependents("case")), word.pt in ("bw", "adj")


def _adopt(head: Word, child: Word) -> None:
    child.head = head
    head.children.append(child)
