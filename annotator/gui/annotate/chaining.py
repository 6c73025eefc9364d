"""What can be done with entities: the commands of a layer of chains, beyond those of any span."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QObject

from annotator.core.items import words_of
from annotator.core.spans import Fragments
from annotator.core.wording import counted
from annotator.core.words import search_pattern
from annotator.gui.annotate.editor import Editor
from annotator.gui.theme import ENTITY_HUES
from annotator.store import chain_decisions
from annotator.store.chain_draft import NEW
from annotator.store.entities import Entities

MERGE = "merge"
_PRONOUN = re.compile(
    r"i|me|my|we|us|our|you|your|he|him|his|she|her|it|its|they|them|their|this|that|these|those|\w+sel(f|ves)|"
    r"ik|mij|mijn|wij|ons|onze|jij|je|jou|jouw|u|uw|gij|hij|hem|zijn|zij|ze|haar|het|hen|hun|die|dat|dit|deze|zich\w*",
    re.IGNORECASE,
)
_NAMING_MENTIONS = 12
_NONE_YET = Entities((), (), [], int)


class Chaining(QObject):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor
        self.aim = ""
        """MERGE or a link's label while the second mention or entity is being chosen."""
        self._aimed_from: Fragments = ()
        self._names: dict[str, tuple[list[Fragments], str]] = {}
        editor.changed.connect(self._follow)
        editor.session.sheet_changed.connect(lambda: self._names.clear())

    def _follow(self) -> None:
        has_moved = self._editor.focus.fragments != self._aimed_from or not self._editor.has_chains
        if has_moved or (self.aim == MERGE and not self.entity):
            self.aim = ""

    @property
    def entities(self) -> Entities:
        return _NONE_YET if self.is_reading else self._editor.sheet.entities(self._editor.layer.name)

    @property
    def is_reading(self) -> bool:
        """Whether the chains of a long document are still on their way."""
        return self._editor.has_chains and self._editor.sheet.awaits_chains(self._editor.layer.name)

    @property
    def entity(self) -> str:
        """That of the mention in focus."""
        item = self._editor.focus.item
        return item.label if item and self._editor.has_chains and item.status != "rejected" else ""

    def words(self, place: Fragments) -> str:
        return words_of(place, self._editor.sheet.text)

    def name(self, entity: str) -> str:
        """As a person gave it, or else an early mention: a name before a description or a pronoun."""
        if given := self.entities.given_name(entity):
            return given

        def aptness(words: str) -> tuple[bool, bool, bool]:
            return (
                bool(_PRONOUN.fullmatch(words)),
                not all(word[:1].isupper() for word in words.split()),
                len(words) > 24,
            )

        mentions = self.entities.mentions(entity)
        if (known := self._names.get(entity)) is None or known[0] is not mentions:
            early = map(self.words, mentions[:_NAMING_MENTIONS])
            known = self._names[entity] = mentions, min(early, key=aptness, default="")
        return known[1]

    def hue(self, entity: str) -> str:
        is_chain = len(self.entities.members.get(entity, ())) > 1
        return ENTITY_HUES[self.entities.colour(entity) % len(ENTITY_HUES)] if is_chain else "grey"

    def show(self, entity: str) -> None:
        """Its first mention from the top of the page on, or else its first."""
        mentions = self.entities.mentions(entity)
        self._editor.focus_place(
            ((), next((each for each in mentions if each[0][0] >= self._editor.origin), mentions[0]))
        )

    def step(self, direction: int) -> None:
        if self.entity:
            mentions = self.entities.mentions(self.entity)
            number = (mentions.index(self._editor.focus.fragments) + direction) % len(mentions)
            self._editor.focus_place(((), mentions[number]))
            self._editor.session.said.emit(
                f"Mention {number + 1:,} of {len(mentions):,} of {self.name(self.entity)}"
            )

    def _needs_mention(self) -> bool:
        self._editor.leaving.emit()
        if not self.entity:
            self._editor.session.said.emit("Choose a mention first.")
        return not self.entity

    def take_aim(self, aim: str) -> None:
        editor = self._editor
        if not editor.focus.fragments or self.is_reading or (aim == MERGE and not self.entity):
            editor.session.said.emit("Choose a mention first.")
            return
        self.aim, self._aimed_from = aim, editor.focus.fragments
        editor.refresh()

    def hit(self, place: Fragments) -> None:
        """Finish the merge or the link at this mention; a link may also end on words that are none yet."""
        editor, aim, self.aim = self._editor, self.aim, ""
        if aim == MERGE and place in self.entities.members.get(
            entity := self.entities.entity_of.get(place, ""), ()
        ):
            self.merge([self.entity, entity])
        elif aim != MERGE and place != editor.focus.fragments:
            editor.leaving.emit()
            chain_decisions.link(editor.sheet, editor.layer, editor.focus.fragments, place, aim)
            self._done()
        else:
            editor.refresh()

    def _done(self, message: str = "") -> None:
        session = self._editor.session
        session.document_changed.emit(self._editor.sheet.entry.uid)
        session.decided.emit()
        self._editor.ruled.emit(False)
        if message:
            session.said.emit(message)

    def merge(self, entities: Sequence[str]) -> None:
        editor, entities = self._editor, list(dict.fromkeys(entities))
        if len(entities) < 2:
            editor.refresh()
            return
        editor.leaving.emit()
        names = " and ".join(map(self.name, entities))
        chain_decisions.merge(
            editor.sheet,
            editor.layer,
            entities,
            editor.focus.fragments or self.entities.mentions(entities[0])[0],
        )
        self._done(f"Merged {names}.")

    def move(self, places: Sequence[Fragments], entity: str = NEW) -> None:
        editor = self._editor
        editor.leaving.emit()
        if places := [place for place in places if self.entities.entity_of.get(place) != entity]:
            chain_decisions.move(editor.sheet, editor.layer, places, entity)
            self._done()

    def decide_chain(self, *, accepts: bool) -> None:
        if not self._needs_mention():
            editor, count = self._editor, len(self.entities.members[self.entity])
            verb = "Confirmed" if accepts else "Deleted"
            message = f"{verb} {counted(count, 'mention')} of {self.name(self.entity)}."
            chain_decisions.decide_chain(
                editor.sheet, editor.layer, self.entity, editor.focus.fragments, accepts=accepts
            )
            self._done(message)

    def rename(self, name: str) -> None:
        if not self._needs_mention():
            editor = self._editor
            chain_decisions.rename(editor.sheet, editor.layer, self.entity, name, editor.focus.fragments)
            self._done()

    def add_occurrences(self) -> None:
        """Of the mention's words. What the person has decided elsewhere stays."""
        if self._needs_mention():
            return
        sheet, entities, place = self._editor.sheet, self.entities, self._editor.focus.fragments
        words = self.words(place)
        hits = re.finditer(rf"(?<!\w){search_pattern(words).pattern}(?!\w)", sheet.text, re.IGNORECASE)
        # The name Rose is not the flower, but "The ferry" is "the ferry".
        is_name = all(word[0].isupper() for word in words.split()) and not _PRONOUN.fullmatch(words)
        found = [(hit.span(),) for hit in hits if hit[0][0].isupper() or not is_name]
        free = [
            each for each in found if (claim := entities.claim(each)) is None or claim.status == "suggested"
        ]
        new = [each for each in free if each != place and not self._lies_in_own_mention(each[0])]
        if new:
            chain_decisions.move(sheet, self._editor.layer, [place, *new], self.entity)
        self._done(f"Added {counted(len(new), 'other occurrence')} of “{words}”.")

    def _lies_in_own_mention(self, span: tuple[int, int]) -> bool:
        """As a surname does in the full name."""
        return any(
            item.label == self.entity
            and item.status != "rejected"
            and item.start <= span[0]
            and span[1] <= item.end
            and item.span != span
            for item in self._editor.items_at(span[0])
        )

    def unlink(self) -> None:
        if not self._needs_mention() and (item := self._editor.focus.item):
            chain_decisions.unlink(self._editor.sheet, self._editor.layer, item)
            self._done()

    def flags(self) -> list[str]:
        """Those that `toggle_flag` would change."""
        item = self._editor.focus.item
        return list(chain_decisions.flag_bearer(self.entities, item).values.get("flags", ())) if item else []

    def toggle_flag(self, flag: str) -> None:
        if not self._needs_mention() and (item := self._editor.focus.item):
            chain_decisions.toggle_flag(self._editor.sheet, self._editor.layer, item, flag)
            self._done()
