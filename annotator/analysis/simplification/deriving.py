"""The simplification layer of a whole document."""

from collections.abc import Mapping, Sequence

from annotator.analysis.simplification.engine import simplify
from annotator.core.documents import Document, by_sentence
from annotator.core.items import Item
from annotator.core.sentences import Sentence


def derive(document: Document, sentences: Sequence[Sentence], layers: Mapping[str, list[Item]]) -> list[Item]:
    """A suggestion for each sentence that changes."""
    results = (
        simplify(document.text, sentence, signs, lang=document.lang)
        for sentence, signs in by_sentence(sentences, layers["signs"])
    )
    return [result.as_item() for result in results if result.step]
