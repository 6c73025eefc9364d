"""The entities, or mentions, on offer for the mention in focus."""

from itertools import islice

from annotator.core.spans import Fragments
from annotator.core.wording import counted
from annotator.gui.annotate.chaining import MERGE, Chaining
from annotator.gui.annotate.choices import RANKED, Choice, as_percentage, heading
from annotator.gui.annotate.editor import Editor
from annotator.store.chain_draft import NEW

_MOST = 20
_NEARBY_PASSAGES = 6
_NAME = 18


def short(name: str) -> str:
    return name if len(name) <= _NAME else name[: _NAME - 1].rstrip() + "…"


class EntityChooser:
    def __init__(self, editor: Editor, chaining: Chaining) -> None:
        self._editor, self._chaining = editor, chaining
        self._wordings: dict[str, tuple[list[Fragments], str]] = {}
        editor.session.sheet_changed.connect(lambda: self._wordings.clear())

    def give(self, choice: Choice) -> None:
        if self._chaining.aim:
            self._chaining.hit(choice.place)
        else:
            self._editor.give_label(choice.meaning)

    def choices(self, typed: str = "") -> list[Choice]:
        chaining, typed = self._chaining, typed.strip().casefold()
        if not self._editor.focus.fragments or chaining.is_reading:
            return []
        if chaining.aim not in ("", MERGE):
            return self._antecedents(typed)
        shares = self._shares()
        entities = dict.fromkeys([*shares, *([chaining.entity] if chaining.entity else [])])
        entities |= dict.fromkeys(map(chaining.entities.entity_of.__getitem__, self._nearby()))
        if typed:
            names = {
                entity: chaining.name(entity).casefold()
                for entity in [*entities, *chaining.entities.by_size()]
            }
            entities = dict.fromkeys(
                sorted(
                    (each for each in names if typed in names[each]),
                    key=lambda each: not names[each].startswith(typed),
                )
            )
        offered = islice(
            (entity for entity in entities if not (chaining.aim and entity == chaining.entity)), _MOST
        )
        choices = [
            self._entity(entity, "" if typed or rank > RANKED else str(rank), shares.get(entity))
            for rank, entity in enumerate(offered, 1)
        ]
        if typed:
            return choices
        if chaining.aim:
            return [heading("Merge this chain with"), *choices]
        new = Choice(
            "new entity",
            "starts a chain of its own",
            "0",
            value=NEW,
            guideline="The mention leaves its chain, if it has one.",
        )
        return [heading("Entities"), *choices[:RANKED], new, *choices[RANKED:]]

    def _shares(self) -> dict[str, float]:
        """The model ranks its own chains, which here stand for the entities that they have gone into."""
        entities, shares = self._chaining.entities, dict[str, float]()
        place = self._editor.focus.fragments
        proposed = entities.proposed.get(place)
        for cluster, share in proposed.suggestion.ranking if proposed and proposed.suggestion else ():
            others = sorted(
                (item.fragments for item in entities.clusters.get(cluster, ())),
                key=lambda other: (other == place, abs(other[0][0] - place[0][0])),
            )
            if entity := next(
                (
                    each
                    for other in others
                    if other in entities.members.get(each := entities.entity_of.get(other, ""), ())
                ),
                None,
            ):
                shares[entity] = shares.get(entity, 0) + share
        return shares

    def _nearby(self) -> list[Fragments]:
        """Mentions from the focus backwards, and then those that follow in its passage."""
        editor, place = self._editor, self._editor.focus.fragments
        index = editor.sheet.passage_at(place[0][0])
        standing = [
            item.fragments
            for passage in range(max(0, index - _NEARBY_PASSAGES), index + 1)
            for item in editor.sheet.items(editor.layer.name, passage)
            if item.status != "rejected"
        ]
        return [other for other in standing[::-1] if other < place] + [
            other for other in standing if other > place
        ]

    def _entity(self, entity: str, key: str, share: float | None) -> Choice:
        chaining = self._chaining
        mentions = chaining.entities.mentions(entity)
        if (known := self._wordings.get(entity)) is None or known[0] is not mentions:
            words = dict.fromkeys(short(chaining.words(place)) for place in mentions[:12])
            known = self._wordings[entity] = mentions, " · ".join(words)
        return Choice(
            short(chaining.name(entity)),
            counted(len(mentions), "mention"),
            key,
            as_percentage(share),
            chaining.hue(entity),
            known[1],
            value=entity,
            place=mentions[0],
        )

    def _antecedents(self, typed: str) -> list[Choice]:
        chaining, lang = self._chaining, self._editor.sheet.entry.lang
        link = self._editor.layer.labels[chaining.aim]
        places = [place for place in self._nearby() if typed in chaining.words(place).casefold()][:_MOST]
        choices = [
            Choice(
                *(short(chaining.words(place)), chaining.name(entity := chaining.entities.entity_of[place])),
                *("" if typed or rank > RANKED else str(rank), "", chaining.hue(entity)),
                *(link.guideline, link.examples.get(lang, "")),
                place=place,
            )
            for rank, place in enumerate(places, 1)
        ]
        return choices if typed else [heading(f"A {link.name} link to"), *choices]
