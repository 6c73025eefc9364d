"""A sentence's CoNLL-U rows: as they were imported, but for what has been corrected since."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from annotator.core.documents import Document
from annotator.core.sentences import Sentence
from annotator.formats.columns.blocks import as_cell, filled, head_cells, split_comment
from annotator.formats.columns.spacing import PARAGRAPH, attribute, between, is_glued, with_attributes
from annotator.formats.columns.universal import DEPREL, DEPS, FORM, HEAD, ID, LEMMA, MISC, STANDARD, Table


def build_table(document: Document, sentence: Sentence, kept: Table | None, losses: set[str]) -> Table:
    """A row keeps the cells that it had beyond the standard ten."""
    words = [
        [
            str(index),
            *map(as_cell, (token.form, token.lemma, token.upos, token.xpos, token.feats)),
            head,
            *map(as_cell, (token.rel, token.deps, token.misc)),
        ]
        for index, (token, head) in enumerate(zip(sentence.tokens, head_cells(sentence), strict=True), 1)
    ]
    old_words = kept.words() if kept else []
    aligned = len(old_words) == len(words)
    if aligned and sentence.lacks_tree():
        for old_row, row in zip(old_words, words, strict=True):
            row[HEAD:DEPS] = old_row[HEAD:DEPS]
    elif aligned:
        _update_enhanced(old_words, words, losses)
    elif kept or sentence.source == "corrected":
        if any(filled(row[DEPS]) for row in old_words + words):
            losses.add("Enhanced dependencies were left out of sentences whose words were changed.")
        for row in words:
            row[DEPS] = "_"
    before: dict[int, list[list[str]]] = {}
    if kept:
        places = dict(enumerate(range(len(words)))) if aligned else _match(old_words, words)
        for old, new in places.items():
            words[new] += old_words[old][len(STANDARD) :]
        count = 0
        for row in kept.rows:
            if row[ID].isdecimal():
                count += 1
            elif "." in row[ID] and aligned:
                before.setdefault(count, []).append(list(row))
            elif "-" in row[ID] and (moved := _move_range(document, sentence, row, places)):
                before.setdefault(places[count], []).append(moved)
            else:
                losses.add("Ranges and empty nodes that no longer fit the corrected words were left out.")
    _add_missing_ranges(document, sentence, before)
    rows = [row for index, word in enumerate(words) for row in (*before.get(index, ()), word)]
    rows += before.get(len(words), [])
    return Table(list(kept.comments), rows, kept.extra) if kept else Table([], rows)


def _match(old: Sequence[Sequence[str]], new: Sequence[Sequence[str]]) -> dict[int, int]:
    matcher = SequenceMatcher(None, [row[FORM] for row in old], [row[FORM] for row in new])
    return {a + step: b + step for a, b, size in matcher.get_matching_blocks() for step in range(size)}


def _move_range(document: Document, sentence: Sentence, row: list[str], places: dict[int, int]) -> list[str]:
    """Nothing if its words have gone, or the text no longer spells it."""
    old_first, old_last = (int(part) - 1 for part in row[ID].split("-"))
    first, last = places.get(old_first), places.get(old_last)
    if first is None or last is None or last - first != old_last - old_first:
        return []
    surface = document.text[sentence.tokens[first].start : sentence.tokens[last].end]
    if surface != (attribute(row[MISC], "SpacesInToken") or row[FORM]):
        return []
    return [f"{first + 1}-{last + 1}", *row[FORM:]]


def _add_missing_ranges(document: Document, sentence: Sentence, before: dict[int, list[list[str]]]) -> None:
    """Words that share their letters can only be written as a range."""
    tokens = sentence.tokens
    first = 0
    while first < len(tokens):
        given = [row[ID] for row in before.get(first, ()) if "-" in row[ID]]
        last = int(given[0].partition("-")[2]) - 1 if given else first
        while not given and last + 1 < len(tokens) and tokens[last + 1].start < tokens[last].end:
            last += 1
        if last > first and not given:
            form = as_cell(document.text[tokens[first].start : tokens[last].end])
            before.setdefault(first, []).append([f"{first + 1}-{last + 1}", form, *"_" * (MISC - FORM)])
        first = last + 1


def _update_enhanced(old_words: Sequence[list[str]], words: Sequence[list[str]], losses: set[str]) -> None:
    """A corrected word gets its basic relation, and edges that were derived from the old one go."""
    changed, stale = set(), set()
    for old, new in zip(old_words, words, strict=True):
        moved = old[HEAD : DEPREL + 1] != new[HEAD : DEPREL + 1]
        if moved:
            changed.add(new[ID])
            stale.add((old[HEAD], old[DEPREL].partition(":")[0]))
        # A preposition or conjunction is named in its head's relation: obl:in.
        if moved or old[LEMMA] != new[LEMMA]:
            changed |= {row[HEAD] for row in (old, new) if row[DEPREL] in ("case", "mark", "cc")}
    for row in words if changed else ():
        edges = filled(row[DEPS]).split("|")
        sound = []
        for edge in edges if row[ID] not in changed else ():
            head, _, rel = edge.partition(":")
            derived = head in changed or row[HEAD] in changed or (head, rel.partition(":")[0]) in stale
            if head == row[HEAD] or "." in head or not derived:
                sound.append(edge)
        if any(edges):
            row[DEPS] = "|".join(sound) or f"{row[HEAD]}:{row[DEPREL]}"
            if set(edges) - set(sound) and edges != [row[DEPS]]:
                losses.add("Enhanced dependencies that a correction made stale now follow the basic tree.")


def mark_paragraphs(document: Document, tables: Sequence[Table], fresh: Sequence[bool]) -> None:
    end = None
    for sentence, table, is_fresh in zip(document.sentences, tables, fresh, strict=True):
        if is_fresh and (end is None or len(f".{document.text[end : sentence.start]}.".splitlines()) > 2):
            table.comments.insert(0, "# newpar")
        end = sentence.end


def spells_text(document: Document, tables: Sequence[Table]) -> bool:
    """Whether these rows read back as the document's text, with every word in its place."""
    position = 0
    previous = None
    for sentence, table in zip(document.sentences, tables, strict=True):
        layout = table.layout()
        gap = between(previous, layout, table.opens_paragraph())
        spans = [(token.start - sentence.start, token.end - sentence.start) for token in sentence.tokens]
        if document.text[position : sentence.end] != gap + layout.text or spans != layout.spans:
            return False
        position, previous = sentence.end, layout
    return document.text[position:] == ((previous and previous.after) or "")


def record_spacing(document: Document, tables: Sequence[Table]) -> None:
    """Put the text's exact spacing into MISC, and bring `# text` in line with it."""
    text, sentences = document.text, document.sentences
    for index, (sentence, table) in enumerate(zip(sentences, tables, strict=True)):
        units = table.surface()
        starts = [sentence.tokens[int(words[0][ID]) - 1].start for _, words in units]
        is_last = index + 1 == len(sentences)
        starts.append(len(text) if is_last else sentences[index + 1].start)
        closing = "" if is_last else PARAGRAPH if tables[index + 1].opens_paragraph() else None
        for place, (row, words) in enumerate(units):
            end = sentence.tokens[int(words[-1][ID]) - 1].end
            surface, gap = text[starts[place] : end], text[end : starts[place + 1]]
            usual = closing if place + 1 == len(units) else None
            values = {
                "SpacesBefore": None if index or place else text[: sentence.start] or None,
                "SpacesInToken": None if surface == row[FORM] else surface,
                "SpacesAfter": None if gap in (("", " ") if usual is None else (usual,)) else gap,
            }
            if usual is None or gap != usual:
                values["SpaceAfter"] = "No" if not gap and usual is None else None
            row[MISC] = with_attributes(row[MISC], values)
        spelling = "".join(row[FORM] + " " * (not is_glued(row[MISC])) for row, _ in units).strip()
        if (table.value("text") or "").split() != spelling.split() or (
            table.layout().text != text[sentence.start : sentence.end]
        ):
            set_comment(table, "text", spelling)


def set_comment(table: Table, key: str, value: str) -> None:
    keys = [split_comment(comment)[0] for comment in table.comments]
    place = keys.index(key) if key in keys else len(keys)
    table.comments[place : place + 1] = [f"# {key} = {value}"]
