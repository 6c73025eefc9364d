"""Other tokens and sentence breaks, with as much of the tree as still holds."""

from collections.abc import Sequence

from msgspec.structs import replace

from annotator.core.sentences import ROOT, Sentence, Token, Tree
from annotator.core.spans import Span


def _has_tree(tokens: Sequence[Token]) -> bool:
    return all(token.rel for token in tokens)


def _respelt(token: Token, span: Span, text: str) -> Token:
    form, lemma = text[span[0] : span[1]], token.lemma
    if lemma.lower() == token.form.lower():
        lemma = form.lower() if lemma.islower() else form
    return replace(token, start=span[0], end=span[1], form=form, lemma=lemma)


def _dependent(span: Span, text: str, head: int) -> Token:
    form = text[span[0] : span[1]]
    if head == ROOT:
        return Token(*span, form)
    upos, rel = ("X", "dep") if any(map(str.isalnum, form)) else ("PUNCT", "punct")
    return Token(*span, form, form, upos, head=head, rel=rel)


def only(tokens: Sequence[Token], kept: Sequence[int]) -> list[Token]:
    """Whatever hung from a token that is left out hangs from the nearest kept one above it."""
    tree, numbers = Tree(tokens), {old: new for new, old in enumerate(kept)}
    heads = [next((numbers[up] for up in tree.ancestors(index) if up in numbers), ROOT) for index in kept]
    result = [replace(tokens[index], head=head, deps="") for index, head in zip(kept, heads, strict=True)]
    return _with_one_root(result, "dep")


def _with_one_root(tokens: list[Token], rel: str) -> list[Token]:
    tops = [index for index, token in enumerate(tokens) if token.head == ROOT]
    if not tops or not _has_tree(tokens):
        return tokens
    root = min(tops, key=lambda index: (tokens[index].rel != "root", tokens[index].upos == "PUNCT"))
    for index in tops:
        token = tokens[index]
        tokens[index] = (
            replace(token, rel="root")
            if index == root
            else replace(token, head=root, rel=rel if token.rel == "root" else token.rel)
        )
    return tokens


def recut(tokens: Sequence[Token], first: int, last: int, spans: Sequence[Span], text: str) -> list[Token]:
    """With tokens at `spans` in place of those from `first` up to `last`.

    The longest new token takes the place in the tree of the highest old one, and the others hang from it.
    """
    if len(spans) == last - first:
        respelt = (_respelt(token, span, text) for token, span in zip(tokens[first:last], spans, strict=True))
        return [*tokens[:first], *respelt, *tokens[last:]]
    if not spans:
        return only(tokens, [*range(first), *range(last, len(tokens))])
    tree, growth = Tree(tokens), len(spans) - (last - first)
    longest = max(range(len(spans)), key=lambda at: spans[at][1] - spans[at][0])
    anchor = first + longest if last > first else first - 1 if first else len(spans)

    def renumbered(token: Token) -> Token:
        head = token.head if token.head < first else anchor if token.head < last else token.head + growth
        return replace(token, head=head, deps="")

    new = [_dependent(span, text, anchor if _has_tree(tokens) else ROOT) for span in spans]
    if last > first:
        top = min(range(first, last), key=lambda index: len(tree.ancestors(index)))
        heir = new[longest]
        new[longest] = replace(
            renumbered(tokens[top]), start=heir.start, end=heir.end, form=heir.form, lemma=heir.lemma, misc=""
        )
    return [*map(renumbered, tokens[:first]), *new, *map(renumbered, tokens[last:])]


def still_true(original: dict[str, str]) -> dict[str, str]:
    """Of what a sentence's file held besides: the rows of the CoNLL formats, whose writers fit them to it."""
    return {name: kept for name, kept in original.items() if name.startswith("conll")}


def bare(tokens: Sequence[Token]) -> list[Token]:
    return [Token(token.start, token.end, token.form) for token in tokens]


def joined(sentences: Sequence[Sentence]) -> list[Token]:
    """Later sentences hang from the first, if all have trees."""
    tokens: list[Token] = []
    for sentence in sentences:
        tokens += [
            replace(token, head=token.head if token.head == ROOT else token.head + len(tokens), deps="")
            for token in sentence.tokens
        ]
    if _has_tree(tokens):
        return _with_one_root(tokens, "parataxis")
    return [replace(token, head=ROOT, rel="") for token in tokens]
