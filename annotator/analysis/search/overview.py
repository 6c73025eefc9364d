"""A corpus in figures, by genre: its size, how far it is reviewed, and how labels are spread."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct, field

from annotator.analysis.search.blocks import Block, Source
from annotator.analysis.search.gaps import Gaps
from annotator.analysis.search.index import Index
from annotator.analysis.search.notes import Note
from annotator.analysis.search.query import NONE
from annotator.core.errors import AnnotatorError
from annotator.core.people import GOLD
from annotator.core.spans import Span, covers, intersection

ALL = "All"


class Part(Struct):
    """A genre, or the whole corpus."""

    genre: str
    documents: int = 0
    sentences: int = 0
    tokens: int = 0
    characters: int = 0
    reviewed: dict[str, int] = {}
    """By layer, in characters."""
    labels: dict[str, int] = {}
    """Of the chosen layer. For predicates, the labels of their arguments."""
    spread: dict[int, int] = {}
    """By the number of items in them, how many sentences were counted."""

    def progress(self, layer: str) -> float:
        return self.reviewed.get(layer, 0) / self.characters if self.characters else 0

    @property
    def counted_sentences(self) -> int:
        return sum(self.spread.values())

    @property
    def per_sentence(self) -> float | None:
        items = sum(size * count for size, count in self.spread.items())
        return items / self.counted_sentences if self.spread else None


class Overview(Struct):
    layer: str
    noun: str
    titles: dict[str, str]
    """Of all layers."""
    whole: Part = field(default_factory=lambda: Part(ALL))
    genres: list[Part] = []
    """The largest first; none if no document has a genre."""
    gaps: list[str] = []
    can_be_filled: bool = False

    @property
    def parts(self) -> list[Part]:
        return [self.whole, *self.genres]

    @property
    def labels(self) -> list[str]:
        """The commonest first."""
        return sorted(self.whole.labels, key=lambda label: (-self.whole.labels[label], label))


class Survey:
    """Counts a block at a time. Each stretch counts once: as the gold has it, or else whoever did most."""

    def __init__(self, index: Index, layer: str, annotator: str = "", *, suggestions: bool = False) -> None:
        index.refresh()
        only = index.project.only
        if only and annotator not in ("", only):
            raise AnnotatorError(f"{only} works blind, so other people's work stays hidden.")
        self._index, self._layer = index, index.project.layer(layer)
        self._person, self._with_suggestions = only or annotator or None, suggestions and not only
        self._blocks, self._done = index.blocks, 0
        self._parts: dict[str, Part] = {}
        self.gaps = Gaps(index)
        self._people: list[str] = []
        for source in index.sources.values():
            genre = source.genre or NONE
            self._parts.setdefault(genre, Part(genre)).documents += 1

    @property
    def is_done(self) -> bool:
        return self._done == len(self._blocks)

    @property
    def share_done(self) -> float:
        return self._done / len(self._blocks) if self._blocks else 1

    def advance(self) -> None:
        block, index = self._blocks[self._done], self._index
        source, tokens = block.source, index.tokens(block)
        part = self._parts[source.genre or NONE]
        part.sentences += len(tokens.sentences)
        part.tokens += tokens.size
        if not block.number:
            self._begin(source, part)
        self.gaps.note_parses(block)
        if self._with_suggestions:
            self.gaps.note_suggestions(block, self._layer.name, self._person)
        sizes = Counter[int]()
        for note in self._notes(block):
            is_whole = note.whole is None
            if is_whole != (self._layer.shape == "predicate"):
                part.labels[note.label or NONE] = part.labels.get(note.label or NONE, 0) + 1
            if is_whole:
                sizes[bisect_right(tokens.sentences, note.anchor, key=lambda span: span[0]) - 1] += 1
        for number in self._complete(block, tokens.sentences) if self._layer.shape != "document" else ():
            part.spread[sizes[number]] = part.spread.get(sizes[number], 0) + 1
        self._done += 1

    def _begin(self, source: Source, part: Part) -> None:
        index, whole = self._index, (source.passages[0][0], source.passages[-1][1])

        def extent(layer: str, person: str | None) -> int:
            return sum(
                end - start for start, end in intersection(index.reviewed_by(source, layer, person), [whole])
            )

        part.characters += whole[1] - whole[0]
        for layer in index.layers:
            part.reviewed[layer] = part.reviewed.get(layer, 0) + extent(layer, self._person)
        people = [self._person] if self._person else index.workers(source, self._layer.name)
        self._people = sorted(people, key=lambda person: (person != GOLD, -extent(self._layer.name, person)))

    def _notes(self, block: Block) -> Iterator[Note]:
        index, layer, people = self._index, self._layer.name, self._people
        reviewed = {person: index.reviewed_by(block.source, layer, person) for person in people}
        leader = self._person or next((person for person in people if person != GOLD), "")

        def speaker(position: int) -> str:
            return next((each for each in people if covers(reviewed[each], (position, position + 1))), leader)

        for person in dict.fromkeys([*people, leader]):
            for note in index.notes(block, layer, person).notes:
                counts = note.status == "accepted" or (note.status == "suggested" and self._with_suggestions)
                is_expression = note.whole is not None and self._layer.shape == "opinion"
                if counts and not is_expression and (people == [leader] or speaker(note.anchor) == person):
                    yield note

    def _complete(self, block: Block, sentences: list[Span]) -> Iterator[int]:
        """The sentences of which all items are known: elsewhere, having none would say nothing."""
        index, source, layer = self._index, block.source, self._layer.name
        known = [index.reviewed_by(source, layer, self._person)]
        if self._with_suggestions:
            stamps = zip(block.passages, index.stamps(block, layer), strict=True)
            known.append([source.passages[passage] for passage, stamp in stamps if stamp])
        return (at for at, sentence in enumerate(sentences) if any(covers(each, sentence) for each in known))

    def result(self) -> Overview:
        parts = sorted(self._parts.values(), key=lambda part: (part.genre == NONE, -part.tokens, part.genre))
        whole = Part(ALL)
        for name in ("documents", "sentences", "tokens", "characters"):
            setattr(whole, name, sum(getattr(part, name) for part in parts))
        for name in ("reviewed", "labels", "spread"):
            for part in parts:
                for key, count in getattr(part, name).items():
                    getattr(whole, name)[key] = getattr(whole, name).get(key, 0) + count
        titles = {name: layer.title for name, layer in self._index.layers.items()}
        genres = [] if list(self._parts) == [NONE] else parts
        return Overview(
            self._layer.name,
            self._layer.noun,
            titles,
            whole,
            genres,
            self.gaps.messages(),
            self.gaps.can_be_filled,
        )


Table = list[list[str]]


def floored(share: float) -> str:
    """100% means all, and 0% none."""
    return "<1%" if 0 < share < 0.01 else f"{int(100 * share + 1e-9)}%"


def size_table(overview: Overview) -> Table:
    """With a row of headings, like the other tables."""
    return [
        ["Genre", "Documents", "Sentences", "Tokens", *overview.titles.values()],
        *(
            [part.genre, *(f"{count:,}" for count in (part.documents, part.sentences, part.tokens))]
            + [floored(part.progress(layer)) for layer in overview.titles]
            for part in overview.parts
        ),
    ]


def label_table(overview: Overview) -> Table:
    totals = [sum(part.labels.values()) for part in overview.parts]

    def cell(part: Part, total: int, label: str) -> str:
        return f"{count:,} ({count / total:.1%})" if (count := part.labels.get(label)) else "–"

    return [
        ["Label", *(part.genre for part in overview.parts)],
        *(
            [label, *(cell(part, total, label) for part, total in zip(overview.parts, totals, strict=True))]
            for label in overview.labels
        ),
    ]


def density_table(overview: Overview) -> Table:
    return [
        ["Genre", "Sentences counted", "Mean"],
        *(
            [part.genre, f"{part.counted_sentences:,}", "–" if mean is None else f"{mean:.2f}"]
            for part in overview.parts
            for mean in [part.per_sentence]
        ),
    ]
