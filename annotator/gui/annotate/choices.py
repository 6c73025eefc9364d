"""The labels on offer for what is in focus, likeliest first, each with its key."""

import re
from typing import NamedTuple, Protocol

from annotator.core.items import Ranking
from annotator.core.schema import DUMMY, Label
from annotator.core.spans import Fragments
from annotator.core.wording import counted
from annotator.formats.frames import Frames, Roleset
from annotator.gui.annotate.editor import Editor
from annotator.gui.annotate.selecting import predicate_lemma

RANKED = 9
_ROLESET = re.compile(r"[\w-]+\.(\d+|LV)")
_NO_FRAMES = "Install the PropBank frames from the File menu to see what each roleset and role means."


class Choice(NamedTuple):
    label: str
    gloss: str = ""
    key: str = ""
    note: str = ""
    """Such as the model's probability."""
    hue: str = "grey"
    guideline: str = ""
    example: str = ""
    is_heading: bool = False
    value: str | None = None
    """What an item would have as its label or polarity, if not the text that is shown."""
    place: Fragments = ()

    @property
    def meaning(self) -> str:
        return self.label if self.value is None else self.value


def heading(title: str) -> Choice:
    return Choice(title, is_heading=True)


def as_percentage(probability: float | None) -> str:
    """Never 0 or 100: no model is certain."""
    if probability is None:
        return ""
    return "<1%" if probability <= 0.005 else ">99%" if probability >= 0.995 else f"{probability:.0%}"


class Chooser(Protocol):
    def choices(self, typed: str = "") -> list[Choice]: ...

    def give(self, choice: Choice) -> None: ...


class LabelChooser:
    def __init__(self, editor: Editor, frames: Frames | None) -> None:
        self._editor, self.frames = editor, frames

    @property
    def offers_rolesets(self) -> bool:
        return (
            self._editor.has_predicates
            and bool(self._editor.focus.fragments)
            and not self._editor.focus.parent
        )

    def lemma(self) -> str:
        editor, focus = self._editor, self._editor.focus
        if focus.item and isinstance(known := focus.item.values.get("lemma"), str):
            return known
        sentence = editor.sheet.sentence_at(focus.position)
        words = editor.sheet.text[slice(*focus.fragments[0])].lower()
        return (sentence and predicate_lemma(sentence, focus.fragments, editor.sheet.entry.lang)) or words

    def give(self, choice: Choice) -> None:
        self._editor.give_label(choice.label, self.lemma() if self.offers_rolesets else None)

    def choices(self, typed: str = "") -> list[Choice]:
        return self._rolesets(typed.strip()) if self.offers_rolesets else self._labels(typed.strip())

    def _ranking(self) -> Ranking:
        suggestion = self._editor.opinion()
        return suggestion.ranking if suggestion else ()

    def _labels(self, typed: str) -> list[Choice]:
        editor = self._editor
        layer, lang, parent = editor.layer, editor.sheet.entry.lang, editor.focus.parent
        roleset = self.frames.get(parent.label) if parent and self.frames else None
        shares = dict(self._ranking())
        known = {name: label for name, label in layer.labels.items() if lang in label.languages}

        def choice(name: str, key: str = "") -> Choice:
            base = name[2:] if name[:2] in ("R-", "C-") else name
            label = layer.labels.get(base) or Label(name, "not in the scheme")
            gloss = (roleset and roleset.roles.get(base)) or label.gloss
            own_key = label.key if base == name and name in known else ""
            return Choice(
                name,
                gloss,
                own_key or key,
                as_percentage(shares.get(name)),
                layer.hue(name),
                label.guideline,
                label.examples.get(lang, ""),
            )

        if typed:
            prefix = typed[:2].upper() if editor.has_predicates and typed[:2].upper() in ("R-", "C-") else ""
            return [choice(prefix + name) for name in matching_labels(typed[len(prefix) :], known, shares)]
        has_keys = any(label.key for label in known.values())
        likely = list(shares)[:RANKED]
        if editor.focus.item and editor.focus.item.label not in likely:
            likely = [*likely[: RANKED - 1], editor.focus.item.label]
        if editor.focus.fragments and not has_keys:
            likely = list(dict.fromkeys([*likely, *(group.labels[0].name for group in layer.groups)]))[
                :RANKED
            ]
        choices = [heading("Likeliest" if shares else "At hand")] if likely else []
        choices += [choice(name, "" if has_keys else str(rank)) for rank, name in enumerate(likely, 1)]
        for group in layer.groups:
            choices += [
                heading(group.name),
                *(choice(label.name)._replace(note="") for label in group.labels if label.name in known),
            ]
        return choices

    def _rolesets(self, typed: str) -> list[Choice]:
        editor, lemma = self._editor, self.lemma()
        is_dutch, item = editor.sheet.entry.lang == "nl", editor.focus.item
        notes = {name: as_percentage(share) for name, share in self._ranking()}
        uses = editor.sheet.verb_uses(editor.layer.name, lemma) if is_dutch else {}
        used = sorted(uses, key=lambda name: (name == DUMMY, -uses[name], name))
        notes |= {name: counted(uses[name], "use") for name in used}
        names = [*used, *notes, *([item.label] if item else [])]
        if not is_dutch:
            names += [each.name for each in self.frames.for_lemma(lemma)] if self.frames else []
            names = names or list(filter(_ROLESET.fullmatch, [f"{lemma}.01"]))
        names = [name for name in dict.fromkeys(names) if name != DUMMY]
        if typed:
            names = [name for name in [*names, DUMMY] if name.lower().startswith(typed.lower())]
            names += [each.name for each in self.frames.search(typed)] if self.frames else []
            if _ROLESET.fullmatch(typed):
                names.insert(0, typed)
            elif not names and re.fullmatch(r"[\w-]+\.?", typed):
                names = [f"{typed.lower().rstrip('.')}.01"]
            return [self._roleset(name, "", notes.get(name, "")) for name in dict.fromkeys(names)]
        return [
            heading(f"Rolesets for {lemma}"),
            *(
                self._roleset(name, str(rank) if rank <= RANKED else "", notes.get(name, ""))
                for rank, name in enumerate(names, 1)
            ),
            self._roleset(DUMMY, "0", notes.get(DUMMY, "")),
        ]

    def _roleset(self, name: str, key: str, note: str) -> Choice:
        if name == DUMMY:
            return Choice(
                name,
                "no frame fits",
                key,
                note,
                guideline="For an idiom, or if you find no frame. The Verbs list gathers all dummies.",
            )
        roleset = (self.frames and self.frames.get(name)) or Roleset(name, "", {})
        roles = "\n".join(f"{role}   {meaning}" for role, meaning in roleset.roles.items())
        missing = "The frame files have no roleset of this name." if self.frames else _NO_FRAMES
        return Choice(
            name, roleset.meaning, key, note, guideline=roles or ("" if roleset.meaning else missing)
        )


def matching_labels(typed: str, labels: dict[str, Label], shares: dict[str, float]) -> list[str]:
    """The name itself, then names that start so, then names and glosses that hold it."""
    typed = typed.lower()

    def closeness(label: Label) -> int:
        name = label.name.lower()
        tests = (name == typed, name.startswith(typed), typed in name, typed in label.gloss.lower(), True)
        return tests.index(True)

    ranked = sorted(labels.values(), key=lambda label: (closeness(label), -shares.get(label.name, 0)))
    return [label.name for label in ranked if closeness(label) < 4]
