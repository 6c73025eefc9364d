"""One person's view of one document, read a passage at a time so that its length does not matter."""

from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from annotator.core.items import Item, Suggestion, in_reading_order
from annotator.core.people import GOLD
from annotator.core.relabelling import as_offered
from annotator.core.schema import DUMMY, Layer
from annotator.core.sentences import Sentence, uncovered
from annotator.core.spans import Span, bridged, overlaps
from annotator.core.words import rough_words
from annotator.store import cache
from annotator.store.entities import Entities
from annotator.store.overlay import overlay
from annotator.store.project import EVERYWHERE, Entry, Project
from annotator.store.relations import as_shown, as_stored
from annotator.store.targets import within_scheme

_COMMON, _STEPS_KEPT = 100, 50


class View(NamedTuple):
    items: list[Item]
    behind: dict[str, Item]
    """By the id of a person's item, what the present model suggests in its place."""
    own: list[Item]
    suggested: list[Item]


def _spans(sentence: Sentence) -> tuple[Span, ...]:
    return tuple((token.start, token.end) for token in sentence.tokens)


class Sheet:
    def __init__(self, project: Project, entry: Entry, annotator: str) -> None:
        self.project, self.annotator = project, annotator
        self.entry = replace(entry, revision=project.editions.revision(entry.uid))
        self.is_blind = project.is_blind(annotator)
        """Whether all that comes from a model or from other people must stay out of sight."""
        self.text, passages = project.text(entry)
        self.passages = passages or [(0, 0)]
        self._starts = [start for start, _ in self.passages]
        self._views: dict[int, dict[str, View]] = {}
        self._sentences: dict[int, list[Sentence] | None] = {}
        self._reviewed: dict[str, list[Span]] = {}
        self._review_steps: dict[frozenset[str], tuple[list[Span], ...]] = {}
        self._verbs: dict[tuple[str, str], Counter[str]] = {}
        self._entities: dict[str, Entities] = {}
        self._layers: dict[str, Layer] = {}
        self._decided: dict[int, dict[str, list[Item]]] = {}
        self.pace: Callable[[str], object] | None = None
        """If set, views do not wait for a layer's chains: it is told to go through their `readings`."""
        self.readings: dict[str, Iterator[None]] = {}

    def forget(self, index: int | None = None) -> None:
        """Read a passage, or everything, afresh when it is next asked for."""
        if index is None:
            self.is_blind = self.project.is_blind(self.annotator)
            for known in (
                self._views,
                self._sentences,
                self._reviewed,
                self._verbs,
                self._entities,
                self.readings,
                self._decided,
                self._layers,
            ):
                known.clear()
        else:
            self._views.pop(index, None)
            self._sentences.pop(index, None)
            self._decided.pop(index, None)

    def forget_passages(self) -> None:
        """Keep only what is costly to read: the chains, and what is reviewed on the layers of the text."""
        for known in (self._views, self._sentences, self._verbs, self._decided):
            known.clear()
        self._reviewed = {name: each for name, each in self._reviewed.items() if name in self.layers()}

    def forget_chains(self, layer: str) -> None:
        self.readings.pop(layer, None)
        self._entities.pop(layer, None)
        self._forget_views(layer)

    def _forget_views(self, layer: str) -> None:
        for views in self._views.values():
            views.pop(layer, None)
        for decided in self._decided.values():
            decided.pop(layer, None)

    def note_reviews(self, layer: str, records: frozenset[str], reviewed: list[Span]) -> None:
        """Keep the stretches before and after a step, so that its undo need not read a novel's reviews."""
        if records:
            latest = list(self._review_steps.items())[-_STEPS_KEPT:]
            self._review_steps = dict([*latest, (records, (self.reviewed(layer), reviewed))])

    def note_undo(self, layer: str, index: int, records: Sequence[str]) -> None:
        touched = self.project.kinds_and_lemmas(records)
        if reviews := frozenset(record for record, kind, _ in touched if kind == "review"):
            present, states = self._reviewed.pop(layer, None), self._review_steps.get(reviews, ())
            if any(present is state for state in states):
                self._reviewed[layer] = next(state for state in states if state is not present)
        self.readings.pop(layer, None)
        if layer in self._entities:
            changed = {record: (item := self.project.item(record)) and self._seen(item) for record in records}
            self.note_chain_decision(layer, changed, self.reviewed(layer))
        else:
            self.note_decision(
                layer, index, self.reviewed(layer), {lemma for _, _, lemma in touched if lemma}
            )

    def note_chain_decision(
        self, layer: str, changed: Mapping[str, Item | None], reviewed: list[Span]
    ) -> None:
        self._reviewed[layer] = reviewed
        self._entities[layer].apply(changed, reviewed)
        self._forget_views(layer)

    def note_decision(self, layer: str, index: int, reviewed: list[Span], lemmas: set[str]) -> None:
        """Keep up with an edit without reading more than it touched."""
        self._reviewed[layer] = reviewed
        self._views.get(index, {}).pop(layer, None)
        self._decided.get(index, {}).pop(layer, None)
        if self.shape(layer) == "link":  # Relations from other passages may end here.
            self._forget_views(layer)
        if [lemma for lemma in lemmas if self._verbs.pop((layer, lemma), None) is not None]:
            self._forget_views(layer)

    def layers(self) -> dict[str, Layer]:
        if not self._layers:
            self._layers.update(self.project.layers())
        return self._layers

    def layer(self, name: str) -> Layer:
        return self.layers().get(name) or self.project.layer(name)

    def shape(self, layer: str) -> str:
        """Empty for a layer that is not edited in the text."""
        return schema.shape if (schema := self.layers().get(layer)) else ""

    def passage_at(self, position: int) -> int:
        return max(0, bisect_right(self._starts, position) - 1)

    def reach(self, index: int) -> Span:
        """The passage with the space after it: together they leave no position out."""
        following = self._starts[index + 1] if index + 1 < len(self._starts) else EVERYWHERE[1]
        return self._starts[index] if index else 0, following

    def reviewed(self, layer: str) -> list[Span]:
        if layer not in self._reviewed:
            stretches = self.project.reviewed(self.entry.uid, layer, self.annotator)
            self._reviewed[layer] = bridged(stretches, self.text)
        return self._reviewed[layer]

    def has_read_reviews(self, layer: str) -> bool:
        return layer in self._reviewed

    def _seen(self, item: Item) -> Item:
        return replace(item, suggestion=None) if self.is_blind and item.suggestion else item

    def _own(self, layer: str, within: Span = EVERYWHERE) -> list[Item]:
        items = self.project.items(self.entry.uid, layer, self.annotator, within)
        return list(map(self._seen, items)) if self.is_blind else items

    @property
    def _sees_suggestions(self) -> bool:
        """The gold is made of people's work, so no model adds to it."""
        return not self.is_blind and self.annotator != GOLD

    def _suggested(self, layer: str, passage: int) -> list[Item]:
        if not self._sees_suggestions:
            return []
        return self._offered(layer, cache.load_suggestions(self.project, self.entry.uid, layer, passage))

    def _offered(self, layer: str, suggested: list[Item]) -> list[Item]:
        return as_offered(suggested, schema) if (schema := self.layers().get(layer)) else suggested

    def _reading(self, layer: str) -> Iterator[None]:
        own, suggested = list[Item](), list[Item]()
        for part in self.project.items_in_parts(self.entry.uid, layer, self.annotator):
            own += map(self._seen, part) if self.is_blind else part
            yield
        for part in cache.load_chains(self.project, self.entry.uid, layer) if self._sees_suggestions else ():
            suggested += part
            yield
        entities = Entities((), (), self.reviewed(layer), self.passage_at)
        yield from entities.taking_in(own, self._offered(layer, suggested))
        self._entities[layer] = entities

    def entities(self, layer: str) -> Entities:
        """Chains run through the whole document, so these are read whole."""
        if layer not in self._entities:
            begun = self.readings.pop(layer, None)
            deque(begun or self._reading(layer), 0)
        return self._entities[layer]

    def awaits_chains(self, layer: str) -> bool:
        """Whether they are still being read, which begins with this question."""
        if not self.pace or layer in self._entities or self.shape(layer) != "chain":
            return False
        if layer not in self.readings:
            self.readings[layer] = self._reading(layer)
            self.pace(layer)
        return True

    def decided(self, layer: str, index: int) -> list[Item]:
        """The person's own items without their parts, which take a fraction of the time of a view."""
        if layer not in (known := self._decided.setdefault(index, {})):
            own = self._own(layer, self.reach(index))
            known[layer] = in_reading_order(item for item in own if not item.parent)
        return known[layer]

    def view(self, layer: str, index: int) -> View:
        if self.awaits_chains(layer):
            return View([], {}, [], [])
        views = self._views.setdefault(index, {})
        if layer not in views and self.shape(layer) == "chain":
            views[layer] = View(self.entities(layer).in_passage(index), {}, [], [])
        elif layer not in views and self.shape(layer) == "document":
            views[layer] = View([], {}, [], []) if index else self._about_the_whole(layer)
        elif layer not in views:
            own, suggested = self._own(layer, self.reach(index)), self._suggested(layer, self._starts[index])
            views[layer] = self.compose(layer, own, suggested)
        return views[layer]

    def _about_the_whole(self, layer: str) -> View:
        """A document's label is kept with its first passage, and is as long as the text has become."""
        own, suggested = (
            [replace(item, fragments=((0, len(self.text)),)) for item in items]
            for items in (self._own(layer), self._suggested(layer, cache.WHOLE))
        )
        return self.compose(layer, own, suggested)

    def compose(self, layer: str, own: list[Item], suggested: list[Item]) -> View:
        schema = self.layers().get(layer)
        has_predicates = bool(schema and schema.shape == "predicate")
        offered = suggested
        if has_predicates and self.entry.lang == "nl":
            offered = [self._by_verb_list(layer, item) for item in suggested]
        elif schema and schema.shape == "opinion":
            offered = within_scheme(suggested, self.layer(layer))
        items, behind = overlay(own, offered, self.reviewed(layer), schema)
        if has_predicates and behind:
            items = [self._with_corrected_lemma(item, behind.get(item.id)) for item in items]
        if schema and schema.shape == "link":
            items = as_shown(items, self.project.item)
        return View(items, behind, own, suggested)

    def _with_corrected_lemma(self, item: Item, suggested: Item | None) -> Item:
        if not suggested or (lemma := suggested.values.get("lemma")) in (None, item.values.get("lemma")):
            return item
        is_corrected = (sentence := self.sentence_at(item.start)) and sentence.source == "corrected"
        return replace(item, values=item.values | {"lemma": lemma}) if is_corrected else item

    def items(self, layer: str, index: int) -> list[Item]:
        """Decisions, rejections included, and open suggestions, in reading order.

        Here a relation has the fragments of its target, so that it is drawn and stepped to like an argument.
        """
        return self.view(layer, index).items

    def all_items(self, layer: str) -> list[Item]:
        if self.shape(layer) == "chain":
            return self.entities(layer).as_items()
        items = [item for index in range(len(self.passages)) for item in self.items(layer, index)]
        return list(map(as_stored, items)) if self.shape(layer) == "link" else items

    def verb_uses(self, layer: str, lemma: str) -> Counter[str]:
        if (layer, lemma) not in self._verbs:
            only = self.annotator if self.is_blind else None
            uses = self.project.verb_uses(layer, self.entry.lang, lemma, only)
            self._verbs[layer, lemma] = uses.get(lemma, Counter())
        return self._verbs[layer, lemma]

    def take_verbs_from(self, other: "Sheet") -> None:
        """The uses of common verbs take long to count, and are the same in the next document."""
        if (other.entry.lang, other.annotator, other.is_blind) == (
            self.entry.lang,
            self.annotator,
            self.is_blind,
        ):
            self._verbs = {key: uses for key, uses in other._verbs.items() if uses.total() > _COMMON}

    def _by_verb_list(self, layer: str, item: Item) -> Item:
        """Dutch has no frames of its own: what the team has chosen for a verb goes before the model."""
        uses = self.verb_uses(layer, lemma) if (lemma := item.values.get("lemma")) else Counter()
        best = next((roleset for roleset, _ in uses.most_common() if roleset != DUMMY), item.label)
        if best == item.label:
            return item
        suggestion = replace(item.suggestion or Suggestion(), model="verb list", confidence=None)
        return replace(item, label=best, suggestion=suggestion)

    def given(self, index: int) -> list[Sentence]:
        return self.project.trees(self.entry.uid, self.reach(index))

    def cut(self, index: int) -> list[Sentence]:
        """The passage's sentences as far as they are known, some perhaps still without a tree."""
        given = self.given(index)
        parsed = cache.load_parse(self.project, self.entry, self._starts[index])
        completed = {_spans(sentence): sentence for sentence in parsed if sentence.source == "tokens"}
        trees = [completed.get(_spans(each), each) if each.lacks_tree() else each for each in given]
        trees += [
            sentence
            for sentence in parsed
            if sentence.source == "parser" and not any(overlaps(sentence.span, other.span) for other in given)
        ]
        return sorted(trees, key=lambda sentence: sentence.start)

    def sentences(self, index: int) -> list[Sentence] | None:
        """The passage's trees, with imported and corrected ones in the parser's place; None until parsed."""
        if index not in self._sentences:
            trees = [sentence for sentence in self.cut(index) if not sentence.lacks_tree()]
            start, end = self.passages[index]
            self._sentences[index] = None if uncovered(self.text[start:end], start, trees) else trees
        return self._sentences[index]

    def known_sentences(self) -> list[Sentence]:
        """Of the whole document, as far as they are given or parsed."""
        return [
            each for index in range(len(self.passages)) for each in self.sentences(index) or self.given(index)
        ]

    def sentence_at(self, position: int) -> Sentence | None:
        sentences = self.sentences(self.passage_at(position))
        if not sentences:
            return None
        return sentences[max(0, bisect_right(sentences, position, key=lambda sentence: sentence.start) - 1)]

    def sentence_span(self, position: int) -> Span:
        """The whole passage stands in for a sentence that is not parsed yet."""
        sentence = self.sentence_at(position)
        return sentence.span if sentence else self.passages[self.passage_at(position)]

    def unit_span(self, layer: str, position: int) -> Span:
        """What is confirmed at one go: the sentence or, on a layer of documents, the whole text."""
        return (0, len(self.text)) if self.shape(layer) == "document" else self.sentence_span(position)

    def words(self, index: int) -> list[Span]:
        sentences, (start, end) = self.sentences(index), self.passages[index]
        known = self.cut(index) if sentences is None else sentences
        unparsed = uncovered(self.text[start:end], start, known) if sentences is None else ()
        rough = [word for stretch in unparsed for word in rough_words(*stretch)]
        return sorted({*rough, *(span for each in known for span in _spans(each))})

    def snap(self, start: int, end: int) -> Span | None:
        """The whole words that a stretch touches, within the passage of the first."""
        for index in range(self.passage_at(start), self.passage_at(end) + 1):
            if touched := [word for word in self.words(index) if overlaps(word, (start, end))]:
                return touched[0][0], touched[-1][1]
        return None
