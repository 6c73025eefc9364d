"""WebAnno TSV 3 in."""

from itertools import zip_longest

from annotator.core.errors import InputError
from annotator.formats.interchange.model import ANY, TOKEN, Annotated, Annotation, Slot
from annotator.formats.uima.tsv_cells import NO_VALUE, NOTHING, numbered, split, value_of
from annotator.formats.uima.tsv_layout import Columns, Row, lay_out, parse, slot_of


def read_tsv(place: str, content: str, known_text: str = "") -> Annotated:
    layers, blocks, meta = parse(place, content)
    result = lay_out(place, blocks, known_text)
    result.meta, result.types = meta, {layer.type.name: layer.type for layer in layers}
    rows = [row for block in blocks for row in block.rows]
    table = _Table(place, rows, result)
    for kind, read in (("span", table.spans), ("chain", table.chains), ("relation", table.relations)):
        for layer in (layer for layer in layers if layer.type.kind == kind):
            last = layer.first + len(layer.names)
            filled = ((row, row.cells[layer.first : last]) for row in rows)
            read(layer, [(row, cells) for row, cells in filled if not _EMPTY.issuperset(cells)])
    table.fill_slots()
    return result


_EMPTY = frozenset((NOTHING, ""))
Filled = list[tuple[Row, list[str]]]


def _extend(annotation: Annotation, row: Row) -> None:
    annotation.fragments = ((min(annotation.span[0], row.span[0]), max(annotation.span[1], row.span[1])),)


class _Table:
    def __init__(self, place: str, rows: list[Row], result: Annotated) -> None:
        self._place, self._result = place, result
        self._rows = {row.id: row for row in rows}
        self._on_row: dict[str, list[tuple[str, Annotation]]] = {}
        """The spans on each row, with their numbers."""
        self._slots: list[tuple[Row, Annotation, str, str, str]] = []

    def spans(self, layer: Columns, filled: Filled) -> None:
        type, by_number = layer.type, dict[str, Annotation]()
        for row, cells in filled:
            here: dict[str | int, Annotation] = {}
            fresh: set[Annotation] = set()
            for at, (name, cell) in enumerate(zip(layer.names, cells, strict=True)):
                slot = slot_of(name)
                # Only its target's column shows an annotation whose one feature is an empty slot.
                is_empty = cell in _EMPTY and not (slot and cells[at + 1] == NO_VALUE)
                if is_empty or (at and slot_of(layer.names[at - 1])):
                    continue
                for index, entry in enumerate(split(cell, "|")):
                    value, number = numbered(entry)
                    if (key := number or index) not in here:
                        if number in by_number:
                            _extend(by_number[number], row)
                        here[key] = by_number.get(number) or Annotation(type.name, (row.span,))
                        if number not in by_number:
                            fresh.add(here[key])
                            self._result.annotations.append(here[key])
                        if number:
                            by_number[number] = here[key]
                        self._on_row.setdefault(row.id, []).append((number, here[key]))
                    if slot and here[key] in fresh and value != NOTHING:
                        targets = "".join(split(cells[at + 1], "|")[index : index + 1])
                        for role, target in zip_longest(split(value, ";"), targets.split(";"), fillvalue=""):
                            if target not in (NO_VALUE, *_EMPTY):
                                self._slots.append((row, here[key], slot[0], value_of(role), target))
                    elif name and not slot and (text := value_of(value)):
                        here[key].features.setdefault(name, text)

    def _found(self, row: Row, type: str, id: str, number: str) -> Annotation:
        if type == TOKEN and id in self._rows:
            return Annotation(TOKEN, (self._rows[id].span,))
        there = [(own, each) for own, each in self._on_row.get(id, ()) if type in (each.type, ANY)]
        wanted = "" if number == "0" else number
        fitting = [each for own, each in there if own == wanted] or [each for _, each in there if not wanted]
        if not fitting:
            problem = f"points at {id}{f'[{wanted}]' if wanted else ''}, where there is no such annotation."
            raise InputError.at(self._place, row.line, f"{problem} Correct the reference, or delete it.")
        return fitting[0]

    def fill_slots(self) -> None:
        for row, holder, feature, role, target in self._slots:
            type = self._result.types[holder.type].slots[feature][1]
            holder.slots.append(Slot(feature, role, self._found(row, type, *numbered(target))))

    def chains(self, layer: Columns, filled: Filled) -> None:
        members: dict[tuple[int, int], Annotation] = {}
        for row, cells in filled:
            kinds, links = cells if layer.names[0] == "referenceType" else cells[::-1]
            for kind, link in zip_longest(split(kinds, "|"), split(links, "|"), fillvalue=NO_VALUE):
                *relation, position = split(link, "->")
                chain, _, number = position.partition("-")
                if not (relation and chain.isdecimal() and number.isdecimal() and len(position) < 20):
                    problem = f'{link!r} is no link of a chain, such as "*->1-2". Mend or delete it.'
                    raise InputError.at(self._place, row.line, problem)
                given = {"referenceType": numbered(kind)[0], "referenceRelation": "->".join(relation)}
                new = Annotation(layer.type.name, (row.span,))
                new.features = {name: text for name, value in given.items() if (text := value_of(value))}
                _extend(members.setdefault((int(chain), int(number)), new), row)
        chains: dict[int, list[Annotation]] = {}
        for key in sorted(members):
            chains.setdefault(key[0], []).append(members[key])
        self._result.chains += chains.values()

    def relations(self, layer: Columns, filled: Filled) -> None:
        type = layer.type
        for row, cells in filled:
            columns = [split(cell, "|") for cell in cells]
            for index, entry in enumerate(columns[-1]):
                id, numbers = numbered(entry)
                source_number, _, target_number = numbers.partition("_")
                source = self._found(row, type.base, id, source_number)
                target = self._found(row, type.base, row.id, target_number)
                relation = Annotation(type.name, target.fragments, ends=(source, target))
                for name, values in zip(layer.names[:-1], columns, strict=False):
                    if name and index < len(values) and (text := value_of(numbered(values[index])[0])):
                        relation.features[name] = text
                self._result.annotations.append(relation)
