"""What the roles and coreference models say about a target. They are asked only when that may matter."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from annotator.core.documents import Example
from annotator.core.items import Item
from annotator.core.sentences import Sentence, Token, Tree
from annotator.core.spans import covers
from annotator.layers import load_predictor, load_resolver
from annotator.layers.aspects.features import Batch, Targets
from annotator.learning.codes import Codes, code
from annotator.learning.linear import Scores

PREDICATE = "rel"
_ANAPHORS = {
    "en": {"it", "they", "them", "he", "she", "him"},
    "nl": {"die", "deze", "het", "ze", "zij", "hij", "hem"},
}
_REACH = 2
"""How many sentences back an antecedent is sought."""
_labeller, _resolver = cache(load_predictor), cache(load_resolver)


class Context(NamedTuple):
    role: str = ""
    """The smallest that covers the target or, for an implicit one, its pronoun."""
    predicate: str = ""
    antecedent: Token | None = None


def contexts(examples: Sequence[Example], batch: Batch, targets: Targets, asked: Codes) -> list[Context]:
    """For every target; empty for those whose rows are not in `asked`."""
    found = [Context()] * len(targets.head)
    homes = batch.sentence[targets.head].tolist()
    anchors: dict[int, Token] = {}
    for row in asked.tolist():
        if not targets.implicit[row]:
            anchors[row] = batch.tokens[targets.head[row]]
        elif pronoun := _anaphor(examples[homes[row]].sentence, batch.lang):
            anchors[row] = pronoun
            found[row] = Context(antecedent=_antecedent(examples[homes[row]], pronoun, batch.lang))
    roles = {homes[row]: examples[homes[row]].given.get("roles") for row in anchors}
    if needed := sorted(at for at, given in roles.items() if given is None):
        sentences = [Example(examples[at].sentence, []) for at in needed]
        roles.update(zip(needed, _labeller("roles", batch.lang).suggest(sentences), strict=True))
    for row, token in anchors.items():
        found[row] = Context(*_role(token, roles[homes[row]] or ()), found[row].antecedent)
    return found


def encoded(found: Sequence[Context], batch: Batch) -> tuple[Codes, Scores]:
    """The codes of the roles, and the antecedents' vectors."""
    names = [(f"role {role}", f"predicate {predicate}") if role else () for role, predicate, _ in found]
    codes = np.array([[*map(code, each)] or [0, 0] for each in names], np.int64)
    rows = [batch.vocabulary.row(each.antecedent.form) if each.antecedent else 0 for each in found]
    return codes, batch.vocabulary.vectors(np.array(rows))


def _anaphor(sentence: Sentence, lang: str) -> Token | None:
    pronouns = (
        token for token in sentence.tokens if token.upos == "PRON" and token.rel.startswith(("nsubj", "obj"))
    )
    return next((token for token in pronouns if token.form.lower() in _ANAPHORS[lang]), None)


def _antecedent(example: Example, pronoun: Token, lang: str) -> Token | None:
    """The head of the nearest noun phrase in the pronoun's chain."""
    sentences = [*example.before[-_REACH:], example.sentence]
    if (chains := example.given.get("coreference")) is None:
        chains = _resolver("coreference", lang).resolve(sentences)
    mentions = [item for item in chains if item.parent]
    chain = next((item.parent for item in mentions if item.span == (pronoun.start, pronoun.end)), None)
    earlier = [item for item in mentions if item.parent == chain and item.end <= pronoun.start]
    for mention in sorted(earlier, key=lambda item: -item.end):
        for sentence in sentences:
            if words := sentence.indices(mention.fragments):
                head = sentence.tokens[Tree(sentence.tokens).head_of(words)]
                if head.upos in ("NOUN", "PROPN"):
                    return head
    return None


def _role(token: Token, roles: Sequence[Item]) -> tuple[str, str]:
    covering = [item for item in roles if covers(item.fragments, (token.start, token.end))]
    if not covering:
        return "", ""
    smallest = min(covering, key=lambda item: item.end - item.start)
    predicate = next((item for item in roles if item.id == smallest.parent), smallest)
    lemma = predicate.values.get("lemma") or predicate.label.rpartition(".")[0]
    return smallest.label if smallest.parent else PREDICATE, str(lemma)
