"""WebAnno TSV 3.3 out."""

from bisect import bisect_left, bisect_right
from collections import Counter

from annotator.core.spans import Span
from annotator.formats.interchange.model import ANY, TOKEN, Annotated, Annotation, Type
from annotator.formats.uima.syntax import out_of_tokens
from annotator.formats.uima.tsv_cells import NO_VALUE, NOTHING, escaped_text, escaped_value
from annotator.formats.uima.types import CHAIN_FEATURES, DEPENDENCY, POS, SENTENCE_ID
from annotator.formats.utf16 import Units

Cells = dict[str, list[list[str]]]
"""By row, for each annotation there, its entry in each of a layer's columns."""


def serialise_tsv(source: Annotated, _: str, losses: set[str], aside: set[str]) -> bytes:
    out_of_tokens(source, losses)
    table = _Table(source, losses, aside)
    layers = table.layers()
    units, text = Units(source.text), source.text
    lines = ["#FORMAT=WebAnno TSV 3.3", *(header for header, _, _ in layers), ""]
    index = position = 0
    for sentence in source.sentences:
        if text[position : sentence.start].strip():
            aside.add("the text outside sentences")
        position = sentence.end
        lines.append("")
        if id := sentence.original.get(SENTENCE_ID):
            lines.append(f"#Sentence.id={escaped_value(id)}")
        lines += [f"#Text={escaped_text(line)}" for line in text[sentence.start : sentence.end].split("\n")]
        for _token in sentence.tokens:
            for (start, end), row in table.rows[index].items():
                cells = [row, f"{units.theirs(start)}-{units.theirs(end)}", escaped_value(text[start:end])]
                for _header, width, filled in layers:
                    entries = filled.get(row)
                    cells += map("|".join, zip(*entries, strict=True)) if entries else [NOTHING] * width
                lines.append("\t".join(cells) + "\t")
            index += 1
    return "".join(f"{line}\n" for line in lines).encode()


def _value(annotation: Annotation, feature: str) -> str:
    return escaped_value(annotation.text(feature)) or NO_VALUE


class _Table:
    def __init__(self, source: Annotated, losses: set[str], aside: set[str]) -> None:
        self._source, self._losses, self._aside = source, losses, aside
        self.rows: list[dict[Span, str]] = [
            {(token.start, token.end): f"{at}-{number}"}
            for at, sentence in enumerate(source.sentences, 1)
            for number, token in enumerate(sentence.tokens, 1)
        ]
        """For each token, the id of its row and of those of its parts."""
        self._whole = {span: id for row in self.rows for span, id in row.items()}
        self._starts = [start for row in self.rows for start, _ in row]
        self._ends = [end for row in self.rows for _, end in row]
        spans = [each for each in source.annotations if not each.ends] if self.rows else []
        self._homes = {each: self._rows_of(each.span) for each in spans}
        stacked = Counter((each.type, row) for each, rows in self._homes.items() for row in rows)
        # Where a pointer's type does not tell its target from others on the row, a number has to.
        untyped = {
            slot.target
            for each in spans
            for slot in each.slots
            if source.types[each.type].slots[slot[0]][1] == ANY
        }
        untyped |= {end for each in source.annotations for end in each.ends or () if self._base(each) == ANY}
        ambiguous = (
            each
            for each, rows in self._homes.items()
            if rows[1:] or stacked[each.type, rows[0]] > 1 or each in untyped
        )
        self._numbers = {each: number for number, each in enumerate(ambiguous, 1)}

    def _base(self, relation: Annotation) -> str:
        return self._source.types[relation.type].base

    def _rows_of(self, span: Span) -> list[str]:
        if span in self._whole:
            return [self._whole[span]]
        start, end = span
        first, last = bisect_right(self._ends, start), bisect_left(self._starts, end)
        pieces = [(at, (max(start, self._starts[at]), min(end, self._ends[at]))) for at in range(first, last)]
        if not pieces:  # No text, or white space only: an empty part of the nearest token.
            at = max(0, bisect_right(self._starts, start) - 1)
            point = min(max(start, self._starts[at]), self._ends[at])
            pieces = [(at, (point, point))]
        if (pieces[0][1][0], pieces[-1][1][1]) != span:
            self._aside.add("white space at the edges of spans")
        found = []
        for at, piece in pieces:
            rows = self.rows[at]
            found.append(rows.setdefault(piece, f"{next(iter(rows.values()))}.{len(rows)}"))
        return found

    def _suffix(self, annotation: Annotation) -> str:
        return f"[{self._numbers[annotation]}]" if annotation in self._numbers else ""

    def _row(self, annotation: Annotation) -> str:
        return (self._homes.get(annotation) or self._rows_of(annotation.span))[0]

    def layers(self) -> list[tuple[str, int, Cells]]:
        """The header, the number of columns and the cells of each: spans, then chains, then relations."""
        by_type: dict[str, list[Annotation]] = {}
        for each in self._source.annotations if self.rows else ():
            by_type.setdefault(each.type, []).append(each)
        chains: dict[str, list[list[Annotation]]] = {}
        for chain in self._source.chains if self.rows else ():
            chains.setdefault(chain[0].type, []).append(chain)
        types = [self._source.types[name] for name in by_type]
        if any(type.kind == "document" for type in types):
            self._losses.add("Labels of whole documents were written as spans over all the text.")
        return [
            *(self._spans(type, by_type[type.name]) for type in types if type.kind != "relation"),
            *(self._chains(name, each) for name, each in chains.items()),
            *(self._relations(type, by_type[type.name]) for type in types if type.kind == "relation"),
        ]

    def _spans(self, type: Type, annotations: list[Annotation]) -> tuple[str, int, Cells]:
        names = list(type.features)
        for feature, (link, target) in type.slots.items():
            names += [f"ROLE_{type.name}:{feature}_{link}", target]
        cells: Cells = {}
        for each in annotations:
            suffix = self._suffix(each)
            entries = [_value(each, feature) + suffix for feature in type.features]
            for feature in type.slots:
                slots = [slot for slot in each.slots if slot.feature == feature]
                roles = ";".join(escaped_value(slot.role) or NO_VALUE for slot in slots)
                targets = ";".join(self._row(slot.target) + self._suffix(slot.target) for slot in slots)
                entries += [(roles or NOTHING) + suffix, targets or NO_VALUE]
            for row in self._homes[each]:
                cells.setdefault(row, []).append(entries or [NO_VALUE + suffix])
        return f"#T_SP={type.name}|{'|'.join(names)}", len(names) or 1, cells

    def _chains(self, name: str, chains: list[list[Annotation]]) -> tuple[str, int, Cells]:
        kind, relation = CHAIN_FEATURES
        cells: Cells = {}
        for number, chain in enumerate(chains, 1):
            for position, each in enumerate(chain, 1):
                entries = [
                    f"{_value(each, relation)}->{number}-{position}",
                    f"{_value(each, kind)}[{number}]",
                ]
                for row in self._rows_of(each.span):
                    cells.setdefault(row, []).append(entries)
        return f"#T_CH={name}|{relation}|{kind}", 2, cells

    def _relations(self, type: Type, relations: list[Annotation]) -> tuple[str, int, Cells]:
        cells: Cells = {}
        for each in relations:
            source, target = each.ends or (each, each)
            numbers = [self._numbers.get(end, 0) for end in (source, target)]
            pointer = self._row(source) + (f"[{numbers[0]}_{numbers[1]}]" if any(numbers) else "")
            entries = [*(_value(each, feature) for feature in type.features), pointer]
            cells.setdefault(self._row(target), []).append(entries)
        base = POS if (type.name, type.base) == (DEPENDENCY, TOKEN) else type.base  # As INCEpTION has it.
        return "|".join([f"#T_RL={type.name}", *type.features, f"BT_{base}"]), len(type.features) + 1, cells
