"""The phrase that a word heads, as a role's span."""

from collections.abc import Sequence

from annotator.core.sentences import Token, Tree

_CLAUSAL = frozenset(
    {"nsubj", "csubj", "cop", "aux", "expl", "mark", "advcl", "parataxis", "discourse", "vocative", "obj"}
)
_CLOSERS = {"(": ")", "[": "]", "“": "”", "‘": "’", "«": "»", '"': '"'}
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items()}
_WORDLIKE = frozenset("%&#@§")


def relation(token: Token) -> str:
    """Without its subtype."""
    return token.rel.partition(":")[0]


def is_punctuation(token: Token) -> bool:
    return token.upos == "PUNCT" and token.form not in _WORDLIKE and not token.form[:1].isalnum()


def phrase(tree: Tree, head: int, predicate: Sequence[int] = ()) -> list[int]:
    """The tokens, in order, of the argument that `head` heads; never empty.

    A noun loses the relative clause that holds the predicate, and the complement of a copula loses
    the rest of its clause. Outer punctuation goes, unless it closes a bracket or a quotation.
    """
    tokens = tree.tokens
    barred = {index for part in predicate for index in (part, *tree.ancestors(part))}
    above = head in barred
    own = [child for child in tree.children[head] if child not in barred]
    if above:
        own = _beside_predicate(tree, head, own, predicate)
    members = [head]
    for child in own:
        if tokens[child].rel != "cc" or child > head or not _opens_clause(tree, head):
            members += tree.subtree(child)
    return trim(tokens, sorted(members)) or [head]


def _opens_clause(tree: Tree, head: int) -> bool:
    """Whether a conjunction before this word ties it to something outside its phrase."""
    return tree.tokens[head].rel in ("conj", "root", "parataxis")


def _beside_predicate(tree: Tree, head: int, children: list[int], predicate: Sequence[int]) -> list[int]:
    """The dependents that stay with a word which stands above the predicate."""
    tokens = tree.tokens
    if head in predicate:
        return []
    supports = any(
        tokens[part].head == head and relation(tokens[part]) in ("cop", "aux") for part in predicate
    )
    copulas = tree.dependents(head, "cop")
    if supports or copulas:
        children = [child for child in children if not _belongs_to_clause(tree, child, head, copulas)]
    if supports:
        return children
    # A noun's preposition, and what lies beyond the predicate's clause, belong to the outer clause.
    first = min(predicate)
    return [
        child
        for child in children
        if relation(tokens[child]) not in ("cc", "mark")
        and tokens[child].rel != "case"
        and not head < first < child
        and not child < first < head
    ]


def _belongs_to_clause(tree: Tree, child: int, head: int, copulas: Sequence[int]) -> bool:
    token = tree.tokens[child]
    rel = relation(token)
    if rel == "conj":
        return bool(tree.dependents(child, "nsubj", "cop", "aux")) or tree.tokens[child].upos == "VERB"
    if rel in ("advmod", "obl", "punct", "cc") and any(child < copula < head for copula in copulas):
        return True
    return rel in _CLAUSAL or token.lemma in ("not", "never", "niet", "nooit")


def trim(tokens: Sequence[Token], members: Sequence[int]) -> list[int]:
    """Without outer punctuation, but for marks whose partners stay inside."""
    words = [place for place, index in enumerate(members) if not is_punctuation(tokens[index])]
    if not words:
        return []
    first, last = words[0], words[-1]
    inside = [tokens[index].form for index in members[first : last + 1]]
    if last + 1 < len(members) and _awaited(inside, tokens[members[last + 1]].form, _OPENERS):
        last += 1
    elif first and _awaited(inside, tokens[members[first - 1]].form, _CLOSERS):
        first -= 1
    return list(members[first : last + 1])


def _awaited(inside: Sequence[str], mark: str, partners: dict[str, str]) -> bool:
    if mark not in partners:
        return False
    partner = partners[mark]
    return inside.count(mark) % 2 == 1 if partner == mark else inside.count(partner) > inside.count(mark)
