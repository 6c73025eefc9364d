"""JSON Lines: a document a line. The one format that holds everything."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from annotator.core.chains import one_mention_a_place
from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError, InputError
from annotator.core.languages import language_code
from annotator.core.mends import Mend, Revision
from annotator.core.opinions import is_implicit
from annotator.core.schema import Layer, builtin_layers
from annotator.core.sentences import ROOT, Sentence, find_cycle
from annotator.core.spans import Span, union
from annotator.formats.files import read_text, warn, writing
from annotator.formats.jsonl_items import checked_span, read_items, write_items
from annotator.formats.layer_files import as_fields, from_fields

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|$)")
_FIELDS = {"id", "text", "lang", "name", "meta", "annotator", "exported", "layers", "reviewed", "syntax"}
_DEFINITIONS = "layer_definitions"
_MENDS = "text_mends"


def read(path: Path) -> Iterator[Document]:
    is_warned = False
    for number, match in enumerate(_LINE.finditer(read_text(path)), 1):
        if not (line := match[1].strip().lstrip("\ufeff")):
            continue
        try:
            document = _document(msgspec.json.decode(line, type=dict[str, Any]), f"{path.stem}-{number}")
        except msgspec.ValidationError as error:
            raise InputError.at(
                path, number, f'{error}. Each line must be one object with a "text".'
            ) from error
        except msgspec.DecodeError as error:
            problem = f'not valid JSON ({error}). Each line must be one whole object with a "text".'
            raise InputError.at(path, number, problem) from error
        except RecursionError as error:
            raise InputError.at(path, number, "nested too deeply. Flatten its fields.") from error
        except ValueError as error:
            raise InputError.at(path, number, str(error)) from error
        if not is_warned and (doubt := _misalignment(document)):
            warn(InputError.at(path, number, doubt))
            is_warned = True
        for layer in [name for name in document.layers if _has_chains(document, name)]:
            document.layers[layer], doubled = one_mention_a_place(document.layers[layer])
            if doubled:
                remark = (
                    f"the mention at {doubled[0].start} stands in two chains. It stays in the first only."
                )
                warn(InputError.at(path, number, remark))
        yield document


def _has_chains(document: Document, layer: str) -> bool:
    return bool((schema := document.schema(layer)) and schema.shape == "chain")


@lru_cache(maxsize=32)
def _definition(fields: bytes, name: str) -> Layer:
    """Every line repeats it, so that each can stand alone."""
    try:
        return from_fields(msgspec.json.decode(fields) | {"name": name})
    except AnnotatorError as error:
        raise ValueError(f'the definition of "{name}" is wrong: {error}') from error


def _misalignment(document: Document) -> str | None:
    """Offsets counted in bytes, in UTF-16 units or in another spelling of the text show this way."""
    for layer in builtin_layers():
        for item in document.layers.get(layer, ()):
            words = document.text[item.start : item.end]
            if words != words.strip() and not is_implicit(item):
                return (
                    f"the item of {layer} at {item.start} covers {words[:30]!r}, which starts or ends with a "
                    "space. Check that the offsets count code points in this very text."
                )
    return None


def _field(fields: dict[str, Any], name: str, kind: Any, default: Any) -> Any:
    try:
        return default if fields.get(name) is None else msgspec.convert(fields[name], kind)
    except msgspec.ValidationError as error:
        raise ValueError(f'"{name}" has the wrong form ({error}). Correct or remove it.') from error


def _document(given: dict[str, Any], default_id: str) -> Document:
    fields = {
        key.lower() if key.lower() in _FIELDS - given.keys() else key: value for key, value in given.items()
    }
    if not isinstance(text := fields.get("text"), str):
        raise ValueError('there is no "text" that is a string. Add one.')
    lang = _field(fields, "lang", str, "")
    if lang and not language_code(lang):
        raise ValueError(
            f'the language "{lang}" is neither English nor Dutch. Use "en" or "nl", or leave it out.'
        )
    definitions = {
        name.lower(): _definition(msgspec.json.encode(each), name.lower())
        for name, each in _field(fields, _DEFINITIONS, dict[str, dict[str, Any]], {}).items()
    }
    mends = _field(fields, _MENDS, list[Mend], [])
    if not Revision(mends).leads_to(text):
        raise ValueError(f'"{_MENDS}" do not lead to this text. Remove them to import it as a new text.')
    fields.pop(_DEFINITIONS, None)
    fields.pop(_MENDS, None)
    # Fields of the user's own, and ours where they mean something else, are kept as metadata.
    foreign = {key for key in ("name", "annotator", "exported") if not isinstance(fields.get(key, ""), str)}
    foreign |= fields.keys() - _FIELDS | (set() if isinstance(fields.get("syntax", []), list) else {"syntax"})
    extra = {key: fields.pop(key) for key in list(fields) if key in foreign}
    layers = {
        name.lower(): read_items(name.lower(), entries, text, definitions.get(name.lower()))
        for name, entries in _field(fields, "layers", dict[str, list[dict[str, Any]]], {}).items()
    }
    whole: list[Span] = [(0, len(text))]
    reviewed = {
        name: [] if any(item.status == "suggested" for item in items) else whole
        for name, items in layers.items()
    }
    for name, stretches in _field(fields, "reviewed", dict[str, list[Span]], {}).items():
        reviewed[name.lower()] = union(checked_span(span, text, f"reviewed {name}") for span in stretches)
    return Document(
        id=str(_field(fields, "id", str | int | float, default_id)),
        text=text,
        lang=language_code(lang) or "",
        name=fields.get("name", ""),
        meta=extra | _field(fields, "meta", dict[str, Any], {}),
        annotator=fields.get("annotator", "").strip(),
        exported=fields.get("exported", ""),
        layers=layers,
        reviewed=reviewed,
        sentences=_checked(_field(fields, "syntax", list[Sentence], []), text),
        mends=mends,
        definitions=definitions,
    )


def _checked(sentences: list[Sentence], text: str) -> list[Sentence]:
    position = 0
    for number, sentence in enumerate(sentences, 1):
        tokens, where = sentence.tokens, f'sentence {number} of "syntax"'
        if not tokens or sentence.start < position:
            raise ValueError(f"{where} is empty or overlaps the one before. Correct or remove it.")
        for token in tokens:
            checked_span((token.start, token.end), text, where)
        if any(not ROOT <= token.head < len(tokens) for token in tokens) or find_cycle(tokens) is not None:
            raise ValueError(f"the heads of {where} form no tree. Correct or remove it.")
        position = sentence.end
    return [
        msgspec.structs.replace(each, source="imported") if each.source == "parser" else each
        for each in sentences
    ]


def as_json(document: Document) -> dict[str, Any]:
    fields = {
        "id": document.id,
        "lang": document.lang,
        "text": document.text,
        "name": document.name,
        "meta": document.meta,
        "annotator": document.annotator,
        "exported": document.exported,
        "layers": {
            name: write_items(name, items, document.definitions.get(name))
            for name, items in document.layers.items()
        },
        # Always stated: a layer without suggestions would otherwise read as reviewed throughout.
        "reviewed": {name: [] for name in document.layers} | document.reviewed,
        "syntax": document.sentences,
        _MENDS: document.mends,
        _DEFINITIONS: {name: as_fields(layer) for name, layer in document.definitions.items()},
    }
    return {key: value for key, value in fields.items() if value or key in ("id", "text", "layers")}


def line(document: Document) -> bytes:
    encoded = msgspec.json.encode(as_json(document))
    # Python's splitlines, among others, would break a line at these.
    for separator in "\x85\u2028\u2029":
        encoded = encoded.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return encoded + b"\n"


def write(documents: Iterable[Document], path: Path) -> list[str]:
    with writing(path) as stream:
        for document in documents:
            stream.write(line(document))
    return []
