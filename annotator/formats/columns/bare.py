"""What CoNLL-2009 and CoNLL-2012 have in common: roles on bare words, and no room for more."""

import re
from collections.abc import Iterator

from annotator.core.documents import Document, by_sentence
from annotator.core.languages import guess_language
from annotator.core.sentences import Sentence
from annotator.core.spans import bridged, covers
from annotator.formats.columns.propositions import ROLES, Proposition, from_items

NO_WORDS = "Documents without words were left out."
_UNIVERSAL_TAGS = {
    "ADJ": "JJ JJR JJS AFX",
    "ADP": "IN RP VZ",
    "ADV": "RB RBR RBS WRB BW",
    "AUX": "MD",
    "CCONJ": "CC VG",
    "DET": "DT PDT LID",
    "INTJ": "UH TSW",
    "NOUN": "NN NNS N",
    "NUM": "CD TW",
    "PART": "TO POS",
    "PRON": "PRP PRP$ WP WP$ WDT EX VNW",
    "PROPN": "NNP NNPS SPEC",
    "PUNCT": ". , : `` '' ( ) -LRB- -RRB- HYPH NFP LET",
    "SCONJ": "",
    "SYM": "$ #",
    "VERB": "VB VBD VBG VBN VBP VBZ WW",
    "X": "FW LS ADD GW",
}
_UPOS = {tag: upos for upos, tags in _UNIVERSAL_TAGS.items() for tag in (upos, *tags.split())}


def universal_tag(xpos: str, rel: str) -> str:
    """The word class behind a Penn or CGN tag, which phrases and models go by."""
    upos = _UPOS.get(xpos) or _UPOS.get(xpos.partition("|")[0], "")
    if upos == "VERB" and rel.partition(":")[0] in ("aux", "cop"):
        return "AUX"
    if upos in ("ADP", "CCONJ") and rel == "mark":
        return "SCONJ"
    return "PROPN" if xpos.startswith("N|eigen") else upos


def as_xpos(cell: str) -> str:
    """`N|soort|ev` for CGN's `N(soort,ev)`; other tags as they are."""
    match = re.fullmatch(r"([A-Z]+)[(\[]([\w,-]*)[)\]]", cell)
    return "|".join(filter(None, [match[1], *match[2].split(",")])) if match else cell


def as_word(value: str, empty: str = "_") -> str:
    """For columns that other programs split at any white space."""
    return "_".join(value.split()) or empty


def with_propositions(
    document: Document, losses: set[str], held: tuple[str, ...] = (ROLES,)
) -> Iterator[tuple[Sentence, list[Proposition]]]:
    """Each sentence with its roles. All but the labels of the `held` layers is added to `losses`."""
    tokens = [token for sentence in document.sentences for token in sentence.tokens]
    others = [name for name, found in document.layers.items() if found and name not in held]
    losses.update(
        f"The {name} layer was left out: this format holds only {' and '.join(held)}." for name in others
    )
    if not tokens:
        losses.add(NO_WORDS)
    elif document.text != " ".join(as_word(token.form) for token in tokens):
        losses.add("The text's own spacing was left out, so offsets differ when the file is read again.")
    if document.lang not in ("", guess_language(document.text)):
        losses.add(
            "The language was left out, and would be guessed wrongly: name it when you import the file."
        )
    if document.meta:
        losses.add("The documents' metadata was left out.")
    for name in held:
        items = document.layers.get(name, [])
        reviewed = bridged(document.reviewed.get(name, []), document.text)
        if any(item.status == "suggested" for item in items):
            kind = ROLES if name == ROLES else "mentions"
            losses.add(f"Suggestions were written like accepted {kind}: the format cannot tell them apart.")
        if any(item.note or item.unsure for item in items):
            losses.add("Notes and marks of doubt were left out.")
        if items and not all(covers(reviewed, sentence.span) for sentence in document.sentences):
            losses.add("The format cannot say which sentences are unreviewed: all will read as reviewed.")
    for each in by_sentence(document.sentences, document.layers.get(ROLES, [])):
        yield each.sentence, from_items(each.sentence, each.items, losses)


def note_foreign(sentence: Sentence, own: str, losses: set[str]) -> None:
    """Name what a sentence brought from another format than `own`."""
    for name in {key.partition(".")[0] for key in sentence.original} - {own}:
        losses.add(f"What only the {name} format holds of the imported sentences was left out.")
