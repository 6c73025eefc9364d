"""Clashes in words, for the window and the command line alike."""

from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from annotator.core.items import Item
from annotator.core.languages import LANGUAGES
from annotator.core.mends import Mend
from annotator.core.schema import Group, Layer
from annotator.core.sentences import ROOT, Sentence
from annotator.core.spans import Fragments
from annotator.core.wording import counted
from annotator.store.clashes import Clash, Side
from annotator.store.mending import described
from annotator.store.project import DEFINITION, GUIDELINES, Entry, Project

_AROUND = 70
_MOST = 6


class Account(NamedTuple):
    title: str
    problem: str
    context: str
    sides: list[str]


def _line(text: str) -> str:
    """Also without control characters, which a terminal would obey."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())


def _some(parts: list[str], separator: str = ", ") -> str:
    return separator.join(parts[:_MOST]) + (f" and {len(parts) - _MOST:,} more" if len(parts) > _MOST else "")


def _near_difference(texts: list[str]) -> list[str]:
    letters = enumerate(zip(*texts, strict=False))
    at = next((at for at, each in letters if len(set(each)) > 1), min(map(len, texts), default=0))
    start = max(0, at - 30)
    return [f"“{'…' * bool(start)}{text[start : at + 50]}{'…' * (len(text) > at + 50)}”" for text in texts]


class Reporter:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._names = {entry.uid: entry.name for entry in project.entries()}
        self._text = lru_cache(4)(self._read_text)

    def _read_text(self, uid: str) -> str:
        return self._project.editions.text(uid)[0] if uid else ""

    def _as_it_reads(self, side: Side) -> Item:
        """Without a place, if its words were deleted."""
        body = side.variant.body or ""
        found = self._project.editions.items(side.row.document, [(side.variant.revision, body)])
        return found[0] if found else replace(self._project.decode(body, Item), fragments=((0, 0),))

    def account(self, clash: Clash) -> Account:
        row, _ = clash.sides[0]
        name, text = self._names.get(row.document, "a removed document"), self._text(row.document)
        standing = [side for side in clash.sides if side.variant.body]
        bodies = [side.variant.body for side in clash.sides if side.variant.body]
        place: Fragments = ()
        if clash.is_of_texts:
            title, problem, said = name, "One id has differing texts.", self._texts(clash)
        elif row.kind == "item":
            items = list(map(self._as_it_reads, standing))
            title, problem = (
                f"{name} · {row.layer}",
                f"{row.annotator} decided this differently in two copies.",
            )
            place, said = (
                items[0].fragments if items else (),
                [self._item(item, row.layer, text) for item in items],
            )
        elif row.kind == "tree":
            trees = [self._project.decode(body, Sentence) for body in bodies]
            title, problem = f"{name} · syntax", "This sentence has differing trees."
            edition = self._project.editions.present(row.document)
            shown = edition.sentence(standing[0].variant.revision, bodies[0]) if trees else None
            place, said = (shown.span,) if shown else (), _differences([_arcs(tree) for tree in trees])
        elif row.kind == "mend":
            mends = [self._project.decode(body, Mend) for body in bodies]
            title, problem = f"{name} · text", "These words were mended differently in two copies."
            text, said = self._project.editions.original(row.document)[0], list(map(described, mends))
            place = ((min(each.start for each in mends), max(each.end for each in mends)),) if mends else ()
        elif row.kind == "document":
            entries = [self._project.decode(body, Entry) for body in bodies]
            title, problem = name, "This document was changed in two copies."
            said = [
                ", ".join([each.name, LANGUAGES[each.lang], *map(str, each.meta.values())])[:200]
                for each in entries
            ]
        elif row.id == GUIDELINES:
            title, problem = "Guidelines", "They were changed in two copies."
            said = _near_difference([self._project.decode(body, str) for body in bodies])
        elif row.id.startswith(DEFINITION):
            title, problem = f"The layer {row.layer}", "It was defined differently in two copies."
            layers = [self._project.decode(body, Layer) for body in bodies]
            said = _differences(
                [
                    [each.title, each.shape, *_labels(each.groups + each.links), *each.remarks.values()]
                    for each in layers
                ]
            )
        else:
            title, problem = f"Categories of {row.layer}", "They were changed in two copies."
            said = _differences([_labels(self._project.decode(body, tuple[Group, ...])) for body in bodies])
        told = iter(said)
        sides = [(next(told) if side.variant.body else "Deleted") + _origin(side) for side in clash.sides]
        return Account(_line(title), _line(problem), _line(_context(text, place)), list(map(_line, sides)))

    def _texts(self, clash: Clash) -> list[str]:
        texts = [self._project.editions.original(row.document)[0] for row, _ in clash.sides]
        people = [sorted({name for _, name in self._project.contributions(row.id)}) for row, _ in clash.sides]
        return [
            f"{excerpt}, {counted(len(text), 'character')}, with work by {', '.join(names) or 'nobody'}"
            for excerpt, text, names in zip(_near_difference(texts), texts, people, strict=True)
        ]

    def _item(self, item: Item, layer: str, text: str) -> str:
        words = f"“{item.quote(text)}”" if item.fragments else "The link" if item.target else "The chain"
        parts = [f"{words} {'rejected' if item.status == 'rejected' else item.label}".strip()]
        if (parent := self._project.item(item.parent)) and parent.fragments:
            parts.append(f"of “{parent.quote(text)}”")
        elif parent:
            query = """SELECT id FROM records WHERE kind = 'item' AND layer = ?2 AND document =
            (SELECT document FROM records WHERE id = ?1) AND json_extract(body, '$.parent') = ?1
            ORDER BY position LIMIT 4"""
            mates = filter(
                None,
                (self._project.item(each) for (each,) in self._project.db.query(query, parent.id, layer)),
            )
            quotes = [f"“{mate.quote(text)}”" for mate in mates if mate.fragments != item.fragments]
            parts.append(f"with {', '.join(quotes)}" if quotes else "in a chain of its own")
        if target := self._project.item(item.target):
            parts.append(f"to “{target.quote(text)}”")
        remarks = [f"{key}: {value}" for key, value in item.values.items() if key != "lemma"]
        remarks += ["undecided"] * (item.status == "suggested") + ["unsure"] * item.unsure
        return ", ".join([" ".join(parts), *remarks, *([f"note: {item.note}"] if item.note else [])])


def _origin(side: Side) -> str:
    who = [] if side.row.kind == "item" else [side.variant.annotator]
    when = [f"{time:%Y-%m-%d %H:%M}"] if (time := side.variant.time) else []
    return f" ({', '.join(who + when)})" if who or when else ""


def _context(text: str, place: Fragments) -> str:
    if not place:
        return ""
    start, end = place[0][0], place[-1][1]
    before, after = text[max(0, start - _AROUND) : start], text[end : end + _AROUND]
    return f"{'…' * (start > _AROUND)}{before}[{text[start:end]}]{after}{'…' * (end + _AROUND < len(text))}"


def _arcs(tree: Sentence) -> list[str]:
    forms = dict(enumerate(token.form for token in tree.tokens)) | {ROOT: "the sentence"}
    return [
        f"{each.form} ({each.lemma}, {each.upos}): {each.rel} of {forms.get(each.head)}"
        for each in tree.tokens
    ]


def _labels(groups: tuple[Group, ...]) -> list[str]:
    return [
        " ".join(
            filter(None, (label.name, label.key and f"[{label.key}]", label.gloss, label.guideline[:80]))
        )
        for group in groups
        for label in group.labels
    ]


def _differences(versions: list[list[str]]) -> list[str]:
    common = set.intersection(*map(set, versions)) if versions else set()
    return [
        _some([part for part in parts if part not in common], "; ") or "Nothing that the others lack"
        for parts in versions
    ]
