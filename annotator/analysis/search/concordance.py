"""A search under way or finished: its hits, their order and their counts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, overload

from annotator.analysis.search.blocks import Block, Source
from annotator.analysis.search.finding import Finder, Places, regex_finder, token_finder, word_finder
from annotator.analysis.search.gaps import Gaps
from annotator.analysis.search.index import Index
from annotator.analysis.search.notes import Note
from annotator.analysis.search.query import NONE, Facet, Hit, Names, Order, Query, folded
from annotator.core.errors import AnnotatorError
from annotator.core.spans import Fragments, covers
from annotator.core.words import ACCENTS

if TYPE_CHECKING:
    from annotator.analysis.search.trees import AsTree

MOST_HITS = 1_000_000
CONTEXT = 80
_LONGEST_MATCH = 400
_SPACES = re.compile(r"\s+")
_WORD = re.compile(r"\w+|\S")
_ACCENT = re.compile(f"[{ACCENTS}]")
_STATES: dict[str, Callable[[Note], bool]] = {
    "": lambda note: note.status != "rejected",
    "accepted": lambda note: note.status == "accepted",
    "suggested": lambda note: note.status == "suggested",
    "rejected": lambda note: note.status == "rejected",
    "corrected": lambda note: note.is_corrected,
    "unsure": lambda note: note.is_unsure,
    "noted": lambda note: note.has_note,
    "mended": lambda note: note.is_mended and note.status != "rejected",
    "reviewed": lambda note: note.is_reviewed and note.status != "rejected",
    "unreviewed": lambda note: not note.is_reviewed and note.status != "rejected",
}
_WITH_SUGGESTIONS = ("", "suggested", "unreviewed")


class Match(NamedTuple):
    source: Source
    fragments: Fragments
    note: Note | None

    @property
    def words(self) -> str:
        text = self.source.text
        return " … ".join(
            " ".join(text[start : min(end, start + _LONGEST_MATCH)].split())
            + "…" * (end - start > _LONGEST_MATCH)
            for start, end in self.fragments
        )

    def before(self, length: int = CONTEXT) -> str:
        start = self.fragments[0][0]
        return self.source.text[max(0, start - length) : start]

    def after(self, length: int = CONTEXT) -> str:
        end = self.fragments[-1][1]
        return self.source.text[end : end + length]

    def as_hit(self) -> Hit:
        source, note, left, right = self.source, self.note, self.before(), self.after()
        # Without the piece of a word at the far end.
        left = _SPACES.sub(" ", left).split(" ", len(left) == CONTEXT)[-1]
        right = _SPACES.sub(" ", right).rsplit(" ", len(right) == CONTEXT)[0] or right
        place = note.above if note else (), self.fragments
        about = (note.layer, note.label, note.detail, note.state, note.owner) if note else ()
        return Hit(source.entry.uid, source.entry.name, source.genre, place, left, self.words, right, *about)


@lru_cache(maxsize=2**17)
def _alphabetical(word: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFKD", word.casefold()))


def _by_words(words: Sequence[str]) -> str:
    return " ".join(map(_alphabetical, words))


_KEYS: dict[Order, Callable[[Match], Any]] = {
    "left": lambda match: _by_words(_WORD.findall(_ACCENT.sub("", match.before(40)))[:-5:-1]),
    "match": lambda match: _alphabetical(match.words),
    "right": lambda match: _by_words(_WORD.findall(_ACCENT.sub("", match.after(40)))[:4]),
    "label": lambda match: (_alphabetical(match.note.label), match.note.polarity) if match.note else ("", ""),
    "state": lambda match: match.note.state if match.note else "",
    "annotator": lambda match: _alphabetical(match.note.owner) if match.note else "",
    "genre": lambda match: _alphabetical(match.source.genre),
}


class Concordance(Sequence[Hit]):
    """The hits as the project was when they were found."""

    def __init__(self, index: Index, query: Query, as_tree: "AsTree") -> None:
        query.check()
        index.refresh()
        self.query, self.searched, self.edition = query, index, index.edition
        self.matches: list[Match] = []
        self.counts: dict[Facet, Counter[str]] = {
            name: Counter() for name in ("label", "genre", "match", "annotator")
        }
        self.gaps = Gaps(index)
        """What could not be searched."""
        self._in_text_order = self.matches
        self._documents: set[str] = set()
        self._person = self._chosen_person()
        self._layers = [index.project.layer(query.layer).name] if query.layer else list(index.layers)
        self._used = [layer for layer in self._layers if layer in index.used]
        self._labels, self._roles = (Names(each) if each else None for each in (query.label, query.role))
        self._finders: list[Finder] = []
        """The narrowest first. The last gives the hits."""
        if query.lemma or query.tag:
            self._finders.append(token_finder(index, query))
        if query.word:
            self._finders.append(word_finder(index, query))
        if query.regex:
            self._finders.append(regex_finder(query))
        if query.xpath:
            from annotator.analysis.search.trees import tree_finder

            self._finders.append(tree_finder(index, query.xpath, as_tree))
        genres = Names(query.genre or "*")
        self._blocks = (
            [each for each in index.blocks if genres[each.source.genre or NONE]]
            if query.genre
            else index.blocks
        )
        self._suggesting = self._layers_with_suggestions()
        self._done = 0

    def _layers_with_suggestions(self) -> list[str]:
        """Those on which a model could suggest a hit."""
        query, layers = self.query, self.searched.layers
        wants = query.state == "unmarked" or (query.finds_items and query.state in _WITH_SUGGESTIONS)
        if not wants or self.searched.project.only:
            return []
        own = self._labels if self._roles is None else self._roles
        fitting = [
            name
            for name in self._layers
            if own is not None
            and any(own[each.name] for each in (*layers[name].labels.values(), *layers[name].polarities))
        ]
        return fitting or self._layers

    def _chosen_person(self) -> str | None:
        project, name = self.searched.project, self.query.annotator
        if project.only and name.casefold() not in ("", project.only.casefold()):
            raise AnnotatorError(f"{project.only} works blind, so other people's work stays hidden.")
        return project.only or name or None

    @property
    def is_done(self) -> bool:
        return self._done == len(self._blocks) or self.gaps.is_cut_short

    @property
    def share_done(self) -> float:
        return self._done / len(self._blocks) if self._blocks else 1

    @property
    def documents(self) -> int:
        """How many have a hit."""
        return len(self._documents)

    def advance(self) -> None:
        """Search one more block."""
        block, query = self._blocks[self._done], self.query
        if found := self._items(block) if query.finds_items else self._stretches(block):
            if len(self.matches) + len(found) > MOST_HITS:
                found, self.gaps.is_cut_short = found[: MOST_HITS - len(self.matches)], True
            self.matches += found
            self._count(block.source, found)
        if query.needs_parse:
            self.gaps.note_parses(block, needs_lemmas=bool(query.lemma))
        for layer in self._suggesting:
            self.gaps.note_suggestions(block, layer, self._person)
        self._done += 1

    def _count(self, source: Source, found: list[Match]) -> None:
        self._documents.add(source.entry.uid)
        self.counts["genre"][source.genre or NONE] += len(found)
        for words, count in Counter(match.words for match in found).items():
            self.counts["match"][words if self.query.match_case else folded(words)] += count
        if notes := [match.note for match in found if match.note]:
            self.counts["label"].update(note.label or NONE for note in notes)
            self.counts["annotator"].update(note.owner or NONE for note in notes)

    def _places(self, block: Block) -> list[Fragments]:
        places = self._finders[0](block)
        for finder in self._finders[1:]:
            if places:
                places = list(filter(Places(places).touch, finder(block)))
        return places

    def _stretches(self, block: Block) -> list[Match]:
        places, source, index, state = self._places(block), block.source, self.searched, self.query.state
        if places and state == "unmarked":
            notes = (
                note
                for each in source.blocks[max(0, block.number - 1) : block.number + 1]
                for note in index.notes(each, self._layers[0], self._person).notes
            )
            marked = Places([note.fragments for note in notes if note.status != "rejected"])
            places = [place for place in places if not marked.touch(place)]
        elif places and state:
            reviewed, is_wanted = (
                index.reviewed_by(source, self._layers[0], self._person),
                state == "reviewed",
            )
            places = [each for each in places if covers(reviewed, (each[0][0], each[-1][1])) == is_wanted]
        return [Match(source, place, None) for place in places]

    def _notes(self, block: Block, layer: str) -> list[Note]:
        labels, roles = self._labels, self._roles
        notes, names = self.searched.notes(block, layer, self._person)
        if (own := labels if roles is None else roles) is not None:
            if not (wanted := own.among(names)):
                return []
            notes = [note for note in notes if (note.label or NONE) in wanted or note.polarity in wanted]
        if roles is not None:
            notes = [n for n in notes if n.whole is not None and (labels is None or labels[n.whole or NONE])]
        return list(filter(_STATES[self.query.state], notes))

    def _items(self, block: Block) -> list[Match]:
        source, found = block.source, list[Match]()
        places = self._places(block) if self._finders else []
        for layer in self._used:
            if self._finders and self.searched.layers[layer].shape == "document":
                # A label of the whole text selects documents; the hits are the words.
                notes = self._notes(source.blocks[0], layer) if places else []
                found += [Match(source, place, note) for place in places for note in notes]
                continue
            notes = self._notes(block, layer)
            if notes and self._finders:
                first, last = min(n.fragments[0][0] for n in notes), max(n.fragments[-1][1] for n in notes)
                others = [each for each in source.between(first, last - 1) if each is not block]
                inside = Places([*places, *(place for each in others for place in self._places(each))])
                notes = [note for note in notes if inside.touch(note.fragments)]
            if notes:
                found += [Match(source, note.fragments, note) for note in notes]
        return found and sorted(found, key=lambda match: match.fragments)

    def sort(self, order: Order, *, descending: bool = False) -> None:
        """Contexts go by their nearest words. Hits that tie stay in the order of the text."""
        if order == "document":
            self.matches = self._in_text_order[::-1] if descending else self._in_text_order
        else:
            self.matches = sorted(self._in_text_order, key=_KEYS[order], reverse=descending)

    def __len__(self) -> int:
        return len(self.matches)

    def __iter__(self) -> Iterator[Hit]:
        return map(Match.as_hit, self.matches)

    @overload
    def __getitem__(self, at: int) -> Hit: ...
    @overload
    def __getitem__(self, at: slice) -> list[Hit]: ...
    def __getitem__(self, at: int | slice) -> Hit | list[Hit]:
        return (
            [each.as_hit() for each in self.matches[at]]
            if isinstance(at, slice)
            else self.matches[at].as_hit()
        )
