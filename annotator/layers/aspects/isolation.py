"""A sentence with all but one of a target's opinion expressions cut out, to see what that one speaks of."""

from collections.abc import Sequence

from msgspec.structs import replace

from annotator.core.documents import Example
from annotator.core.sentences import ROOT, Sentence, Tree


def isolated(
    example: Example, term: range, own: list[int], others: Sequence[int]
) -> tuple[Example, list[int]]:
    """With the words that remain. "Tender but dear" leaves "tender" or "dear", without the conjunction."""
    tokens, tree, judging = example.sentence.tokens, Tree(example.sentence.tokens), [*own, *others]
    links = {word for word in range(min(judging), max(judging)) if tokens[word].upos in ("CCONJ", "PUNCT")}
    dropped = (links | set(others)) - {*term, *own}
    kept = [word for word in range(len(tokens)) if word not in dropped]
    places, heir = {word: place for place, word in enumerate(kept)}, tree.head_of(own)
    # A later conjunct takes the place of the first.
    is_conjunct = tokens[heir].rel == "conj" and tokens[heir].head in dropped
    first = tokens[heir].head if is_conjunct else heir
    remaining = []
    for word in kept:
        standing = first if word == heir else word
        above = (heir if each == first else each for each in tree.ancestors(standing))
        head = next((places[each] for each in above if each in places), ROOT)
        remaining.append(replace(tokens[word], head=head, rel=tokens[standing].rel))
    return Example(Sentence(remaining), [], example.before, example.after), kept
