"""Alpino phrase trees, as lxml elements. Light enough for the window to import."""

from lxml import etree

from annotator.core.sentences import Sentence
from annotator.syntax.alpino.build import build
from annotator.syntax.alpino.nodes import Element, to_xml

__all__ = ["Element", "imported_tree", "phrase_tree"]


def phrase_tree(sentence: Sentence, lang: str) -> Element:
    """The top `node`: the imported one unless a person corrected the sentence, or else one built from UD.

    A word's `begin` is the index of its token. Each call gives a new tree, which the caller may change.
    """
    if sentence.source != "corrected" and (imported := imported_tree(sentence)) is not None:
        return next(imported.iterchildren("node"))
    is_given = sentence.source == "imported" or (sentence.source == "corrected" and bool(sentence.original))
    return to_xml(build(sentence, lang), lang, keeps_lemmas=is_given)


def imported_tree(sentence: Sentence) -> Element | None:
    """The `alpino_ds` that the sentence came from."""
    xml = sentence.original.get("alpino")
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False)) if xml else None
