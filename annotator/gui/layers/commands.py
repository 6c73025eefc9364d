"""The window's commands for layers, which work in every workspace."""

from pathlib import Path
from typing import TYPE_CHECKING

from annotator.gui.choosing import choose_file
from annotator.gui.widgets import ask_to_confirm
from annotator.store import defining

if TYPE_CHECKING:
    from annotator.gui.project_view import ProjectView

_FIRST_STEPS = {
    "link": "Select words and label them; {relate} starts a relation, and {confirm} confirms a sentence.",
    "chain": "Select words and choose an entity for them; {confirm} confirms a sentence.",
    "document": "Give the document a label; {next} goes to the next one.",
}
_OF_SPANS = "Select words and give them a label; {confirm} confirms a sentence."


def _begin(view: "ProjectView", name: str) -> None:
    view.show_workspace("annotate")
    view.annotate.use_layer(name)
    view.annotate.canvas.setFocus()
    steps = _FIRST_STEPS.get(view.session.definitions[name].shape, _OF_SPANS)
    keys = {each: view.annotate.key(each) for each in ("relate", "confirm", "next")}
    view.session.said.emit(f"{steps.format(**keys)} Suggestions come once there is enough to learn from.")


def new(view: "ProjectView") -> None:
    from annotator.gui.layers.dialog import LayerDialog

    defining.require_coordinator(view.session.project)
    LayerDialog(view, view.session, None, lambda name: _begin(view, name)).open()


def change(view: "ProjectView") -> None:
    """The one that is in use in Annotate."""
    from annotator.gui.categories import CategoriesDialog
    from annotator.gui.layers.dialog import LayerDialog
    from annotator.gui.layers.renaming import RenameDialog

    session, layer = view.session, view.annotate.editor.layer
    defining.require_coordinator(session.project)
    session.leaving.emit()
    if not defining.is_changeable(layer):
        RenameDialog(view, session, layer).open()
    elif layer.shape == "opinion":
        CategoriesDialog(view, session, layer.name).open()
    else:
        LayerDialog(view, session, layer, str).open()


def add_from_file(view: "ProjectView") -> None:
    from annotator.formats.layer_files import read_layer

    session = view.session
    defining.require_coordinator(session.project)

    def read(path: Path) -> None:
        layer = read_layer(path)

        def define() -> None:
            session.leaving.emit()
            defining.define(session.project, layer, session.annotator)
            session.reload()
            _begin(view, layer.name)

        if present := session.definitions.get(layer.name):
            ask_to_confirm(
                view, f"Replace the definition of “{present.title}”? You can undo this.", "Replace", define
            )
        else:
            define()

    choose_file(view, "Add a layer", "Layer definitions (*.toml)", read)
