"""FoLiA's annotations as typed ones: a type for each element and set."""

import re
from collections.abc import Iterable, Iterator

from annotator.core.definitions import layer_name
from annotator.core.errors import InputError
from annotator.core.schema import is_reserved
from annotator.core.spans import Fragments, Span, union
from annotator.formats.columns.propositions import ROLES as PREDICATES
from annotator.formats.files import warn
from annotator.formats.folia import vocabulary
from annotator.formats.folia.header import Header
from annotator.formats.folia.text import STRUCTURE, Layout, content, current, spelt
from annotator.formats.folia.vocabulary import ENDS, HREF, ID, INLINE, LAYERS, OURS, ROLES, Element, tag_of
from annotator.formats.interchange.model import (
    ANY,
    CHAIN_NAME,
    STRING,
    Annotated,
    Annotation,
    Kind,
    Slot,
    Type,
)
from annotator.formats.markup import line_of
from annotator.formats.mentions import COREFERENCE, Words

_BOOKKEEPING = frozenset(
    ("set", "processor", "annotator", "annotatortype", "datetime", "textclass", "typegroup", "auth", "space")
)
_UNREAD = {
    **dict.fromkeys(("alt", "altlayers"), "alternatives"),
    **{"gap": "gaps", "external": "external files", "hiddenw": "hidden words", "phonology": "phonemes"},
}
_STANDARD = {"coreferencechain": COREFERENCE, "predicate": PREDICATES}
_TITLES = {"su": "syntax", "str": "string", "coreferencechain": "chain"}
_RELATIONS, _REFERENCES = ("relation", "alignment"), ("xref", "aref")


class Gathering:
    def __init__(
        self, place: str, source: Annotated, layout: Layout, header: Header, taken: set[Element]
    ) -> None:
        self._place, self._source, self._layout, self._header = place, source, layout, header
        self._taken, self._words = taken, Words(source.sentences)
        self._spans = {id: span for element, span in layout.spans.items() if (id := element.get(ID))}
        self._by_id: dict[str, Annotation] = {}
        self._relations: list[tuple[Element, Annotation]] = []
        self._left_out: set[str] = set()

    def gather(self, body: Element) -> None:
        for element, span in self._layout.spans.items():
            self._structure(element, span)
        for element, span in self._layout.spans.items():
            for layer in current(element) if tag_of(element) != "w" else ():
                for child in current(layer) if tag_of(layer) in LAYERS.values() else ():
                    if tag_of(child) in LAYERS:
                        self._referring(child, span)
        for element, holder in self._relations:
            self._relate(element, holder)
        if body.find(".//{*}ph") is not None and body.find(".//{*}t") is not None:
            self._left_out.add("phonetic transcriptions")
        if self._left_out:
            problem = f"left out {', '.join(sorted(self._left_out))}, which no layer can hold."
            warn(InputError.at(self._place, None, problem))

    def _type(self, element: Element, tag: str, kind: Kind) -> Type:
        set = self._header.set_of(element, tag)
        if (name := vocabulary.type_name(tag, set)) not in self._source.types:
            title, layer = _TITLES.get(tag, tag).capitalize(), ""
            if set.startswith(OURS) and not set.endswith(ENDS):
                title = set.removeprefix(OURS)
                layer = title if is_reserved(title) else layer_name(title)
                title = title.replace("-", " ").capitalize()
            elif tag in _STANDARD and all(
                each.layer != _STANDARD[tag] for each in self._source.types.values()
            ):
                layer = _STANDARD[tag]
            elif set and self._header.has_several(tag):
                title += " " + re.sub(r"\.foliaset.*|\.(xml|ttl)$", "", set.rstrip("/").rpartition("/")[2])
            self._source.types[name] = Type(name, kind, title, "class", layer=layer)
        return self._source.types[name]

    def _annotation(self, element: Element, type: Type, fragments: Fragments) -> Annotation:
        made = Annotation(type.name, fragments)
        for name, value in element.items():
            if name not in _BOOKKEEPING and not str(name).startswith("{"):
                made.features[str(name)] = str(value)
        if len(self._header.people) > 1 and (person := self._header.people.get(element.get("processor", ""))):
            made.features["annotator"] = person
        for child in current(element):
            tag, value = tag_of(child), child.get("class", "")
            if tag == "feat":
                known = made.features.get(subset := child.get("subset", ""))
                made.features[subset] = (
                    [*([known] if isinstance(known, str) else known), value] if known else value
                )
            elif tag in ("desc", "comment"):
                made.note = f"{made.note}\n{child.text or ''}".strip()
            elif tag in INLINE and tag_of(element) not in STRUCTURE:
                made.features.setdefault(value if tag == "metric" else tag, child.get("value", value))
            elif tag in _RELATIONS:
                self._relations.append((child, made))
        type.features |= dict.fromkeys(made.features, STRING)
        if id := element.get(ID):
            self._by_id[id] = made
        return made

    def _add(self, element: Element, fragments: Fragments, **more: str) -> Annotation:
        made = self._annotation(element, self._type(element, tag_of(element), "span"), fragments)
        made.features |= {name: value for name, value in more.items() if value}
        self._source.annotations.append(made)
        return made

    def _structure(self, element: Element, span: Span) -> None:
        """What is said about a word, a sentence or any larger part."""
        if tag_of(element) == "event":
            self._add(element, (span,))
        for child in current(element):
            tag = tag_of(child)
            if tag in _UNREAD:
                self._left_out.add(_UNREAD[tag])
            elif child in self._taken or tag_of(element) == "hiddenw":
                continue
            elif tag in INLINE:
                self._add(child, (span,))
            elif tag == "comment" or (tag == "desc" and tag_of(element) != "event"):
                self._add(child, (span,)).note = (child.text or "").strip()
            elif tag == "str":
                self._string(child, span)
            elif tag == "correction":
                self._correction(child, span)
            elif tag == "morphology":
                for morpheme in child.iter("{*}morpheme"):
                    self._spans[morpheme.get(ID, "")] = span
                    self._add(morpheme, (span,), text=_words_of([morpheme]))
            elif tag in _RELATIONS and tag_of(element) != "event":
                self._left_out.add("relations of words and larger parts")

    def _string(self, element: Element, around: Span) -> None:
        text = content(element)
        if text is None:
            self._left_out.add("strings of other versions of the text")
            return
        words, there, offset = spelt(text), self._source.text[slice(*around)], text.get("offset", "")
        at = int(offset) if offset.isdecimal() and len(offset) < 12 else there.find(words)
        if at < 0 or not there.startswith(words, at):
            found = (
                f"the text there is {there[at : at + len(words)][:30]!r}" if at >= 0 else "it is not there"
            )
            problem = f"the offset {offset or 0} of {words[:30]!r} is wrong: {found}. Correct the offset."
            raise InputError.at(self._place, line_of(text), problem)
        self._add(element, ((around[0] + at, around[0] + at + len(words)),))

    def _correction(self, element: Element, around: Span) -> None:
        spans, versions = self._layout.spans, {tag_of(each): each for each in element}
        placed = [spans[each] for each in element.iterdescendants() if each in spans]
        holder = element.getparent()
        if not placed and holder is not None and tag_of(holder) != "w":  # A deletion, or a place to insert.
            before = [spans[each][1] for each in element.itersiblings(preceding=True) if each in spans]
            placed = [(point := before[0] if before else around[0], point)]
        span = (min(start for start, _ in placed), max(end for _, end in placed)) if placed else around
        self._add(
            element,
            (span,),
            original=_words_of([versions["original"]]) if "original" in versions else "",
            suggestions=", ".join(_words_of([each]) for each in element if tag_of(each) == "suggestion"),
        )

    def _fragments(self, holders: Iterable[Element], references: tuple[str, ...] = ("wref",)) -> Fragments:
        spans = []
        for reference in (each for holder in holders for each in _references(holder, references)):
            if (id := reference.get("id", "")) in self._spans:
                spans.append(self._spans[id])
            elif tag_of(reference) == "wref":
                problem = (
                    f"this <wref> refers to {id!r}, which is no word of the document. Correct or delete it."
                )
                raise InputError.at(self._place, line_of(reference), problem)
        return self._words.fragments(self._words.runs(tuple(spans))) or tuple(union(spans))[:1]

    def _referring(self, element: Element, around: Span) -> None:
        tag = tag_of(element)
        parts: dict[str, list[Element]] = {}
        for child in current(element):
            parts.setdefault(tag_of(child), []).append(child)
        if tag == "coreferencechain":
            self._chain(element, parts.get("coreferencelink", []))
        elif tag == "dependency":
            self._dependency(element, parts)
        elif tag == "predicate":
            fragments = self._fragments(parts.get("wref", ())) or self._verb(element.get("class", ""), around)
            roles = [("parts", each.get("class", ""), each) for each in parts.get("semrole", ())]
            self._fill(self._add(element, fragments), ["parts"], roles)
        elif tag in ROLES:
            main, *others = ROLES[tag]
            fragments = self._fragments(parts.get(main, ())) or self._fragments([element]) or (around,)
            roles = [(name, "", each) for name in others for each in parts.get(name, ())]
            self._fill(self._add(element, fragments), others, roles)
        elif fragments := self._fragments(
            [element], ("wref",) if "wref" in parts or tag == "su" else _REFERENCES
        ):
            self._add(element, fragments)
            for unit in parts.get("su", ()):
                self._referring(unit, around)
        else:
            self._left_out.add("annotations that refer to no word")

    def _verb(self, name: str, around: Span) -> Fragments:
        """A predicate need not refer to any word: take the one that it is named after, or else them all."""
        stem = name.partition(".")[0].lower()
        for first, end in self._words.runs((around,)) if stem else ():
            for token in self._words.tokens[first:end]:
                if stem == token.lemma.lower() or token.form.lower().startswith(stem):
                    return ((token.start, token.end),)
        return (around,)

    def _part(self, of: Type) -> str:
        return self._source.types.setdefault(f"{of.name}{ENDS}", Type(f"{of.name}{ENDS}")).name

    def _fill(self, holder: Annotation, features: list[str], roles: list[tuple[str, str, Element]]) -> None:
        type = self._source.types[holder.type]
        type.slots = dict.fromkeys(features, ("", self._part(type)))
        for feature, role, element in roles:
            if fragments := self._fragments([element]):
                holder.slots.append(Slot(feature, role, Annotation(self._part(type), fragments)))

    def _dependency(self, element: Element, parts: dict[str, list[Element]]) -> None:
        head, dependent = (self._fragments(parts.get(role, ())) for role in ("hd", "dep"))
        if not dependent:
            self._left_out.add("annotations that refer to no word")
            return
        type = self._type(element, "dependency", "relation")
        type.base = self._part(type)
        made = self._annotation(element, type, dependent)
        made.ends = Annotation(type.base, head or dependent), Annotation(type.base, dependent)
        self._source.annotations.append(made)

    def _chain(self, element: Element, links: list[Element]) -> None:
        type = self._type(element, "coreferencechain", "chain")
        members = [self._annotation(link, type, at) for link in links if (at := self._fragments([link]))]
        if any(link.find("{*}hd") is not None for link in links):
            self._left_out.add("the heads of mentions")
        if members:
            members[0].features[CHAIN_NAME] = element.get("class", "")
            self._source.chains.append(members)

    def _relate(self, element: Element, holder: Annotation) -> None:
        if link := element.get(HREF):
            holder.features[element.get("class") or "link"] = link
            return
        for reference in _references(element, _REFERENCES):
            target = self._by_id.get(reference.get("id", ""))
            if target and not target.ends and not holder.ends:
                type = self._type(element, tag_of(element), "relation")
                type.base = (
                    holder.type if type.base in ("", holder.type) and holder.type == target.type else ANY
                )
                made = self._annotation(element, type, target.fragments)
                made.ends = holder, target
                self._source.annotations.append(made)
            elif not holder.type.startswith(("spanrelation ", "complexalignment ")):
                self._left_out.add("relations to what is no annotation")


def _references(element: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    if tag_of(element) in tags:
        yield element
    elif not element.get(HREF) and tag_of(element) != "correction":
        for child in current(element):
            yield from _references(child, tags)


def _words_of(elements: Iterable[Element]) -> str:
    """The text that a morpheme, or a version of a correction, has; or else its tags."""
    found = []
    for element in elements:
        texts = [each for each in current(element) if tag_of(each) == "t"]
        parts = [each for each in current(element) if tag_of(each) in STRUCTURE]
        tags = [each.get("class", "") for each in element if tag_of(each) in INLINE]
        found.append(spelt(texts[0]) if texts else _words_of(parts) if parts else " ".join(tags))
    return " ".join(found)
