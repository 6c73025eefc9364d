"""Storing a definition from the window: at once or, if much work must change, in a worker."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from annotator.core.schema import Layer
from annotator.gui.session import Session
from annotator.gui.worker import Job
from annotator.store import defining

_AT_ONCE = 2_000
"""Items that are changed in about the time that a worker takes to start."""


def _in_a_worker(
    parent: QWidget,
    session: Session,
    title: str,
    function: str,
    then: Callable[[], object],
    **arguments: object,
) -> None:
    call = session.call(f"defining:{function}", annotator=session.annotator, **arguments)
    job = Job(parent, title, call, object, lambda _: then())
    session.lock_during(job)


def save(
    parent: QWidget,
    session: Session,
    layer: Layer,
    renames: defining.Renames,
    size: int,
    then: Callable[[], object],
) -> None:
    """`size` is about the number of items that get another label."""
    session.leaving.emit()
    defining.require_usable(session.project, layer, renames[0])
    if size > _AT_ONCE:
        _in_a_worker(parent, session, "Renaming", "save", then, layer=layer, renames=renames)
    else:
        defining.save_layer(session.project, layer, session.annotator, renames)
        then()


def remove(parent: QWidget, session: Session, name: str, size: int, then: Callable[[], object]) -> None:
    session.leaving.emit()
    if size > _AT_ONCE:
        _in_a_worker(parent, session, "Removing the layer", "remove_layer", then, layer=name)
    else:
        defining.remove_layer(session.project, name, session.annotator)
        then()


def keep_enter_for_cells(dialog: QDialog) -> None:
    """Enter ends a cell, and must not save a list that is half typed."""
    for each in dialog.findChildren(QPushButton):
        each.setAutoDefault(False)
