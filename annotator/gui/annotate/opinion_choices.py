"""Targets and opinions by key: a letter gives a category, and a digit a polarity."""

from annotator.core.items import Item, Suggestion
from annotator.core.opinions import NO_CATEGORY_KEY, is_implicit, polarity
from annotator.core.schema import Label, Layer
from annotator.gui.annotate.choices import Choice, as_percentage, heading, matching_labels
from annotator.gui.annotate.editor import Editor
from annotator.gui.annotate.terms import terms
from annotator.store.targets import same_target

_NO_CATEGORY = Label(
    "",
    "none of these fits",
    "The target counts, without a category. A project can define its own categories.",
)
_IMPLICIT = Choice(
    "implicit",
    "the sentence as target",
    "0",
    guideline="For a target that is only implied, or is a pronoun. Then give it a category and a polarity.",
    value="\0implicit",
)
_FURTHEST = 20
"""Passages in which to look for the next noun."""


def spoken(name: str) -> str:
    return name.replace("_", " ")


def look(item: Item, layer: Layer) -> tuple[str, str]:
    """The text and the hue of an item's label. Both tell its polarity."""
    known = layer.polarity(polarity(item))
    symbol, hue = (known.symbol, known.hue) if known else ("±" if polarity(item) else "?", "grey")
    if item.parent:
        return spoken(item.label), hue
    category = item.label or ("implicit" if is_implicit(item) else "target")
    return f"{symbol} {category}" + (" (implicit)" if item.label and is_implicit(item) else ""), hue


def caption(item: Item) -> str:
    if item.parent:
        return spoken(item.label)
    return ", ".join(filter(None, (item.label or "No category", spoken(polarity(item)))))


class OpinionChooser:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor

    def choices(self, typed: str = "") -> list[Choice]:
        editor, item, typed = self._editor, self._editor.focus.item, typed.strip()
        layer, lang, proposal = editor.layer, editor.sheet.entry.lang, editor.opinion() or Suggestion()
        is_expression = bool(item and item.parent)
        shares = dict(proposal.ranking) | dict(proposal.polarities)

        def choice(label: Label, text: str, hue: str) -> Choice:
            example, share = label.examples.get(lang, ""), as_percentage(shares.get(label.name))
            key = label.key if label.name else NO_CATEGORY_KEY
            return Choice(text, label.gloss, key, share, hue, label.guideline, example, value=label.name)

        polarities = [
            choice(each, f"{each.symbol} {spoken(each.name)}", each.hue) for each in layer.polarities
        ]
        known = {} if is_expression else layer.labels | {"": _NO_CATEGORY}
        if item and known and item.label not in known:
            known[item.label] = Label(item.label, "not in the scheme")
        names = (
            matching_labels(typed, known, shares)
            if typed
            else sorted(known, key=lambda name: -shares.get(name, 0))
        )
        categories = [choice(known[name], name or "no category", "grey") for name in names]
        if typed:
            return categories + [each for each in polarities if typed.lower() in each.label]
        is_new_expression = editor.focus.parent and not item
        return [
            heading("Make it an opinion" if is_new_expression else "Polarity"),
            *polarities,
            *([heading("Make it a target" if is_new_expression else "Category")] if categories else []),
            *categories,
            *([] if is_expression else [_IMPLICIT]),
        ]

    def give(self, choice: Choice) -> None:
        editor, item, name = self._editor, self._editor.focus.item, choice.meaning
        values: dict[str, object] = {"implicit": True} if editor.focus.implies else {}
        if choice == _IMPLICIT:
            editor.imply()
        elif item and self._is_taken(item, name):
            has = name or "an entry without a category"
            editor.session.said.emit(f"This target has {has} already. Choose another, or delete this one.")
        elif not editor.layer.polarity(name):
            # The focus stays, since the polarity may be wrong too.
            editor.change(label=name, advances=False) if item else editor.add(name, None, **values)
        elif editor.focus.parent:
            editor.give_label(name)
        elif item:
            editor.change(values=item.values | {"polarity": name})
        else:
            editor.add("", None, polarity=name, **values)

    def _is_taken(self, target: Item, category: str) -> bool:
        """To give it again would replace the polarity and the note that were decided for it."""
        return not target.parent and any(
            other.id != target.id and (other.label, other.status) == (category, "accepted")
            for other in self._editor.items_at(target.start)
            if same_target(other, target)
        )

    def add_category(self) -> None:
        """The same target once more, ready for a letter and a digit."""
        editor = self._editor
        if (target := editor.focus.predicate) and target.status != "rejected" and target.label:
            editor.focus_item(target, reveal=False)
            editor.add("", None, **target.values)
        else:
            editor.session.said.emit("First choose a target that has a category.")

    def step_term(self, direction: int) -> None:
        editor, sheet, item = self._editor, self._editor.sheet, self._editor.focus.item
        here = editor.focus.fragments[0][0] if editor.focus.fragments else editor.origin
        # From a word that only begins a term, or from a whole sentence, that term is the next one.
        is_term = editor.focus.fragments and editor.focus.has_edges
        first = sheet.passage_at(here)
        for index in range(first, first + direction * _FURTHEST, direction):
            if not 0 <= index < len(sheet.passages):
                break
            ahead = [
                found
                for sentence in sheet.sentences(index) or ()
                for found in terms(sentence)
                if (found[0][0] - here) * direction > 0
                or (
                    direction > 0
                    and found[0][0] == here
                    and not (is_term and (item or found == editor.focus.fragments))
                )
            ]
            if ahead:
                editor.focus_place(((), ahead[0 if direction > 0 else -1]))
                return
        editor.session.said.emit("There is no other noun nearby.")
