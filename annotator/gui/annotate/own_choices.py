"""The labels on offer on a layer of the project's own, where a digit keeps its label from item to item."""

from msgspec.structs import replace

from annotator.core.definitions import combined, new_layer
from annotator.core.schema import Label
from annotator.gui.annotate.choices import RANKED, Choice, as_percentage, heading, matching_labels
from annotator.gui.annotate.editor import Editor
from annotator.gui.annotate.relating import Relating
from annotator.store import defining

_NEW = "new label"


class OwnChooser:
    def __init__(self, editor: Editor, relating: Relating) -> None:
        self._editor, self._relating = editor, relating

    @property
    def _of_links(self) -> bool:
        return self._editor.has_relations and bool(self._editor.focus.parent)

    def choices(self, typed: str = "") -> list[Choice]:
        editor, typed = self._editor, " ".join(typed.split())
        layer, item, proposal = editor.layer, editor.focus.item, editor.opinion()
        groups = layer.links if self._of_links else layer.groups
        known = dict(layer.link_labels if self._of_links else layer.labels)
        if item and item.label and item.label not in known:
            known[item.label] = Label(item.label, "not in the scheme")
        known = known or {"": Label("", "this layer has no labels; type to add one")}
        shares = dict(proposal.ranking if proposal else ())
        keys = _keys(known, shares)

        def choice(name: str) -> Choice:
            label = known[name]
            return Choice(
                *(name or ("relation" if self._of_links else layer.noun), label.gloss, keys.get(name, "")),
                *(
                    as_percentage(shares.get(name)),
                    layer.hue(name, of_links=self._of_links) if name else "blue",
                ),
                *(
                    label.guideline or layer.remarks.get("en", ""),
                    label.examples.get(editor.sheet.entry.lang, ""),
                ),
                value=name,
            )

        if typed:
            found = [choice(name) for name in matching_labels(typed, known, shares) if name]
            is_new = typed.lower() not in map(str.lower, known) and not editor.session.assignment
            return (
                found
                + [Choice(typed, _NEW, guideline="Adds this label to the layer, for everyone.")] * is_new
            )
        headings = {label.name: group.name for group in groups for label in group.labels}
        choices, last = list[Choice](), None
        if len(known) > RANKED and shares:
            choices = [heading("Likeliest"), *(choice(name) for name in shares if name in known)]
        for name in known:
            if (title := headings.get(name) or ("Relations" if self._of_links else "Labels")) != last:
                choices.append(heading(last := title))
            choices.append(choice(name))
        return choices

    def give(self, choice: Choice) -> None:
        editor = self._editor
        if choice.value is None:
            self._add_label(choice.label)
        if editor.focus.relates:
            self._relating.finish(choice.meaning)
        else:
            editor.give_label(choice.meaning)

    def _add_label(self, name: str) -> None:
        session, layer = self._editor.session, self._editor.layer
        own = layer.link_labels if self._of_links else layer.labels
        more = new_layer("", "link", *(((), [*own, name]) if self._of_links else ([*own, name], ())))
        defining.save_layer(
            session.project, combined(layer, replace(more, shape=layer.shape)), session.annotator
        )
        session.reload()


def _keys(labels: dict[str, Label], shares: dict[str, float]) -> dict[str, str]:
    """Labels without a key take the free digits in their order or, if those are too few, the likeliest do."""
    keys = {name: label.key for name, label in labels.items() if label.key}
    free = [digit for digit in "1234567890" if digit not in keys.values()]
    others = [name for name in labels if name not in keys]
    if len(others) > len(free):
        others.sort(key=lambda name: -shares.get(name, 0))
    return keys | dict(zip(others, free, strict=False))
