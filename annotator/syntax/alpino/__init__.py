"""Alpino phrase trees, as lxml elements. Light enough for the window to import."""

from lxml import etree

from annotator.core.sentences import Sentence
from annotator.syntax.alpino.build import build
from annotator.syntax.alpino.nodes import Element, leaves, to_xml
from annotator.syntax.alpino.tags import tag_of
from annotator.syntax.alpino.universal import dependencies

__all__ = ["Element", "imported_tree", "phrase_tree", "retained_tree"]


def phrase_tree(sentence: Sentence, lang: str) -> Element:
    """The top `node`: the imported one while it still holds, or else one built from UD.

    A word's `begin` is the index of its token. Each call gives a new tree, which the caller may change.
    """
    if (retained := retained_tree(sentence, lang)) is not None:
        return next(retained.iterchildren("node"))
    is_given = sentence.source == "imported" or (sentence.source == "corrected" and bool(sentence.original))
    return to_xml(build(sentence, lang), lang, keeps_lemmas=is_given)


def imported_tree(sentence: Sentence) -> Element | None:
    """The `alpino_ds` that the sentence came from."""
    xml = sentence.original.get("alpino")
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False)) if xml else None


def retained_tree(sentence: Sentence, lang: str) -> Element | None:
    """The imported `alpino_ds` with corrected lemmas and tags; None once a head or relation has changed."""
    root = imported_tree(sentence)
    if root is None or sentence.source != "corrected":
        return root
    top = next(root.iterchildren("node"))
    given = dependencies(top)
    if [(token.head, token.rel) for token in given] != [(token.head, token.rel) for token in sentence.tokens]:
        return None
    built = leaves(to_xml(build(sentence, lang), lang, keeps_lemmas=True))
    for leaf, fresh, old, new in zip(leaves(top), built, given, sentence.tokens, strict=True):
        changed = {"lemma", "root"} if old.lemma != new.lemma else set()
        if (old.upos, old.xpos) != (new.upos, new.xpos):
            changed |= {"pos", *tag_of(old), *tag_of(new)}
        for name in sorted(changed):
            if (value := fresh.get(name)) is not None:
                leaf.set(name, value)
            elif name in leaf.attrib:
                del leaf.attrib[name]
    etree.strip_elements(root, "ud", "root", "conllu")  # These would contradict the corrections.
    return root
