"""The lines of a .ann file, whatever its scheme."""

import re
from dataclasses import dataclass, field
from typing import Literal

from annotator.core.errors import InputError
from annotator.core.spans import Fragments

NOTES = "AnnotatorNotes"
_OFFSETS = r"[0-9]{1,12} +[0-9]{1,12}"
_ENTITY = re.compile(rf"(T\S*)\s+(\S+) +({_OFFSETS}(?: *; *{_OFFSETS})*)(?:\s(.*))?")
_OTHER = re.compile(r"([REAMN#*]\S*)\s+(\S+)(?:\s+(.*))?")
_ARGUMENT = re.compile(r"([^\s:]+):(\S+)")


@dataclass(eq=False)
class Mark:
    """An entity, event, relation or equivalence, with all that other lines say about it."""

    kind: Literal["entity", "event", "relation", "equivalence"]
    type: str
    fragments: Fragments = ()
    quote: str = ""
    arguments: list[tuple[str, "Mark"]] = field(default_factory=list)
    """Each with its role. The first of an event is its trigger."""
    attributes: dict[str, str | bool] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    references: list[tuple[str, str, str]] = field(default_factory=list)
    """Normalisations: the type, the entry in a resource, and its name."""
    id: str = ""
    line: int = 0

    @property
    def ends(self) -> list["Mark"]:
        return [mark for _, mark in self.arguments]


def parse(place: str, content: str) -> list[Mark]:
    marks: list[Mark] = []
    by_id: dict[str, Mark] = {}
    waiting: list[tuple[int, Mark | None, str, str, str]] = []
    unfinished: Mark | None = None
    for number, line in enumerate(re.split(r"\r\n|\r|\n", content), 1):
        if not (line := line.lstrip("\ufeff \t")).strip():
            continue
        if match := _ENTITY.fullmatch(line):
            pairs = (each.split() for each in match[3].split(";"))
            fragments = tuple((int(start), int(end)) for start, end in pairs)
            mark: Mark | None = Mark("entity", match[2], fragments, match[4] or "")
            unfinished = mark
        elif unfinished and "\t" not in line and _lacks(unfinished) >= len(line.strip()):
            unfinished.quote += f" {line}"  # Some tools copy a line break into the quote.
            continue
        elif match := _OTHER.fullmatch(line.rstrip()):
            mark, unfinished = _link(match[1], match[2]), None
            waiting.append((number, mark, match[1], match[2], match[3] or ""))
        else:
            raise _malformed(place, number)
        if mark:
            mark.id, mark.line = match[1], number
            if mark.kind != "equivalence" and by_id.setdefault(mark.id, mark) is not mark:
                raise InputError.at(
                    place, number, f"{mark.id} is defined twice. Give one of them another id."
                )
            marks.append(mark)
    for number, mark, id, type, rest in waiting:
        try:
            _connect(mark, type, rest, by_id) if mark else _describe(id, type, rest, by_id)
        except KeyError as error:
            problem = f"{id} refers to {error.args[0]}, which is not defined. Add it, or delete this line."
            raise InputError.at(place, number, problem) from error
        except ValueError as error:
            raise _malformed(place, number) from error
    return marks


def _lacks(entity: Mark) -> int:
    """How many characters the quote is short of its offsets."""
    return sum(end - start for start, end in entity.fragments) - len(entity.quote)


def _malformed(place: str, number: int) -> InputError:
    problem = 'this is no line of brat standoff, such as "T1<tab>Person 0 3<tab>Ann". Mend or delete it.'
    return InputError.at(place, number, problem)


def _link(id: str, type: str) -> Mark | None:
    if id[0] == "E":
        return Mark("event", type.rpartition(":")[0])
    return Mark("relation" if id[0] == "R" else "equivalence", type) if id[0] in "R*" else None


def _connect(mark: Mark, type: str, rest: str, by_id: dict[str, Mark]) -> None:
    if mark.kind == "equivalence":
        mark.arguments = [("", by_id[id]) for id in rest.split()]
        return
    given = _ARGUMENT.findall(f"{type} {rest}" if mark.kind == "event" else rest)
    mark.arguments = [(role, by_id[id]) for role, id in given]
    has_trigger = mark.type and given and mark.ends[0].kind == "entity"
    if not (has_trigger if mark.kind == "event" else len(given) == 2):
        raise ValueError(rest)


def _describe(id: str, type: str, rest: str, by_id: dict[str, Mark]) -> None:
    if id[0] == "#" and (id == "#" or type == "STATUS"):
        return  # A comment on the file.
    about, *said = rest.split(maxsplit=1)
    mark, text = by_id[about], "".join(said)
    if id[0] == "#":
        mark.notes[type] = f"{mark.notes.get(type, '')} {text}".strip()
    elif id[0] == "N":
        entry, *name = text.split(maxsplit=1)
        mark.references.append((type, entry, "".join(name)))
    elif mark.attributes.setdefault(type, text or True) != (text or True):
        mark.attributes[type] = f"{mark.attributes[type]}|{text}"


def serialise(marks: list[Mark]) -> str:
    """Gives the marks their ids."""
    counts = dict.fromkeys("TERAN#", 0)

    def fresh(letter: str) -> str:
        counts[letter] += 1
        return f"{letter}{counts[letter]}"

    for mark in marks:
        mark.id = (
            "*"
            if mark.kind == "equivalence"
            else fresh({"entity": "T", "event": "E", "relation": "R"}[mark.kind])
        )
    lines = []
    for mark in marks:
        arguments = " ".join(f"{role}:{end.id}" if role else end.id for role, end in mark.arguments)
        if mark.kind == "entity":
            offsets = ";".join(f"{start} {end}" for start, end in mark.fragments)
            lines.append(f"{mark.id}\t{mark.type} {offsets}\t{mark.quote}")
        else:
            lines.append(f"{mark.id}\t{arguments if mark.kind == 'event' else f'{mark.type} {arguments}'}")
        for name, value in mark.attributes.items():
            values = [""] if value is True else [f" {each}" for each in str(value).split("|")]
            lines += [f"{fresh('A')}\t{name} {mark.id}{each}" for each in values]
        lines += [f"{fresh('N')}\t{type} {mark.id} {entry}\t{name}" for type, entry, name in mark.references]
        lines += [f"{fresh('#')}\t{type} {mark.id}\t{note}" for type, note in mark.notes.items()]
    return "".join(f"{line}\n" for line in lines)
