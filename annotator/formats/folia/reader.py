"""FoLiA in: the text, its words and their tags. `annotations` reads the rest."""

import re
from pathlib import Path

from annotator.core.documents import Document
from annotator.core.errors import InputError
from annotator.core.sentences import Sentence, Token
from annotator.formats.files import read_bytes, warn
from annotator.formats.folia.annotations import Gathering
from annotator.formats.folia.header import Header
from annotator.formats.folia.text import STRUCTURE, InconsistentError, Layout, current
from annotator.formats.folia.vocabulary import FOLIA, NAMESPACE, Element, tag_of
from annotator.formats.interchange.documents import as_document, record_beside
from annotator.formats.interchange.model import Annotated
from annotator.formats.interchange.trees import UPOS, plant
from annotator.formats.markup import line_of, parse_xml

_CGN = re.compile(r"([A-Z]+)\(([^()|]*)\)")


def read_file(path: Path, id: str) -> Document:
    place, ours = str(path), record_beside(path)
    root = parse_xml(path, read_bytes(path), keep_blanks=True)
    body = next((child for child in root if tag_of(child) in ("text", "speech")), None)
    if root.tag != f"{{{NAMESPACE}}}FoLiA" or body is None:
        raise InputError.at(path, None, "this is no <FoLiA> with a <text> or <speech>. Choose another file.")
    _require_no_stray_text(place, root)
    header, layout = Header(place, root), _layout(place, root, body, ours.text if ours else "")
    if not layout.text:
        parts = ", ".join(each.get("src", "") for each in body.iter("{*}external"))
        cure = f"It only includes other files: import those ({parts})." if parts else "Choose one that does."
        raise InputError.at(path, None, f"this document holds no text. {cure}")
    lang = header.meta.pop("language", "") or header.meta.pop("lang", "")
    source = Annotated(layout.text, lang=lang, meta=header.meta)
    taken: set[Element] = set()
    for words in layout.sentences:
        tokens = [_token(word, layout, header, taken) for word in words]
        source.sentences.append(Sentence(tokens, "tokens"))
    Gathering(place, source, layout, header, taken).gather(body)
    for name, type in source.types.items():
        if name.startswith("dependency ") and not (ours and name in ours.layers):
            planted = plant(
                source.sentences, [each for each in source.annotations if each.type == name], type.label
            )
            source.annotations = [each for each in source.annotations if each not in planted]
            if planted:
                break
    return as_document(path, id, source, FOLIA, ours)


def _require_no_stray_text(place: str, root: Element) -> None:
    for element in root.iter("{*}FoLiA", *(f"{{*}}{tag}" for tag in STRUCTURE)):
        for holder, text in ((element, element.text), *((child, child.tail) for child in element)):
            if text and not text.isspace():
                problem = f"the text {text.strip()[:30]!r} stands directly in <{tag_of(element)}>."
                raise InputError.at(place, line_of(holder), f"{problem} Put it in a <t>, or delete it.")


def _layout(place: str, root: Element, body: Element, known: str) -> Layout:
    try:
        return Layout(place, body, known)
    except InconsistentError as error:
        if known:
            return _layout(place, root, body, "")
        # Only since version 1.5 must the levels agree.
        if not re.match(r"0\.|1\.[0-4]\b", root.get("version", "0.")):
            raise
        warn(InputError(f"{error} The words were taken."))
        return Layout(place, body, words_first=True)


def _token(word: Element, layout: Layout, header: Header, taken: set[Element]) -> Token:
    """The tags that find no room on it become layers."""
    start, end = layout.spans[word]
    token = Token(start, end, layout.text[start:end])
    for child in current(word):
        tag, value = tag_of(child), child.get("class", "")
        if tag not in ("pos", "lemma"):
            continue
        set = header.set_of(child, tag).lower()
        if tag == "lemma" and not token.lemma:
            token.lemma = value
        elif tag == "pos" and not token.upos and value in UPOS and ("universal" in set or "upos" in set):
            token.upos, token.feats = value, _features(child) or token.feats
        elif tag == "pos" and not token.xpos:
            cgn = _CGN.fullmatch(value)  # Its features only repeat the tag.
            token.xpos = "|".join(filter(None, [cgn[1], *cgn[2].split(",")])) if cgn else value
            token.feats = token.feats or ("" if cgn else _features(child))
        else:
            continue
        taken.add(child)
    return token


def _features(pos: Element) -> str:
    return "|".join(f"{each.get('subset')}={each.get('class')}" for each in pos if tag_of(each) == "feat")
