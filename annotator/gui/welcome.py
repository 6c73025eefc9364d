"""The page that shows while no project is open."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QVBoxLayout, QWidget

from annotator.core.errors import AnnotatorError
from annotator.core.items import Item, Status
from annotator.core.people import person_name
from annotator.gui.actions import Actions
from annotator.gui.annotate.layout import Mark, Metrics, PassageLayout
from annotator.gui.annotate.painting import Emphasis, paint_passage
from annotator.gui.settings import Settings
from annotator.gui.tour import LEGS, STOPS, Stop
from annotator.gui.widgets import button, column, configured, frame, label, row, tip

_WIDTH = 630
_INSET = 9
"""Of a link's text, with which all else lines up."""
_MOTTO = "Models suggest, but you decide, and nothing that you decide is lost."
_SIGNS: tuple[tuple[str, str, str, Status], ...] = (
    (", but", "CEV", "blue", "accepted"),
    (", and", "CEV", "blue", "accepted"),
    ("that", "SSEV", "orange", "suggested"),
)


class _Motto(QWidget):
    """Drawn as the workspace would draw it."""

    def __init__(self) -> None:
        super().__init__()
        configured(self, accessibleName=_MOTTO)
        self._layout = PassageLayout(_MOTTO, (0, len(_MOTTO)), Metrics(19, _WIDTH, False))
        self._layout.place(
            [
                Mark(
                    Item(
                        id=words,
                        fragments=((_MOTTO.index(words), _MOTTO.index(words) + len(words)),),
                        status=status,
                    ),
                    name,
                    hue,
                )
                for words, name, hue, status in _SIGNS
            ]
        )
        self.setFixedHeight(round(self._layout.height))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_passage(painter, self._layout, 0, self.height(), Emphasis("", "", (), None, (), ()))


def _links(title: str, links: Sequence[QWidget], look: str = "caption") -> QVBoxLayout:
    heading = row(label(title, look), margins=(_INSET, 0, 0, 3))
    return column(heading, *(row(link, None) for link in links), None, spacing=0)


class Welcome(QFrame):
    def __init__(
        self,
        actions: Actions,
        settings: Settings,
        open_project: Callable[[Path], object],
        visit: Callable[[Stop], object],
    ) -> None:
        super().__init__()
        self.setProperty("look", "paper")
        self.name = configured(QLineEdit(settings.annotator), accessibleName="Your name", maximumWidth=240)
        self._settings = settings
        self.name.textEdited.connect(self._rename)
        self.sample = button("Open the sample project", actions["sample"].trigger, "primary")
        self.sample.setAutoDefault(True)
        others = [
            button(title, actions[name].trigger)
            for name, title in (("import", "Open texts…"), ("new", "New project…"), ("open", "Open project…"))
        ]
        self.recent = []
        for path in [path for path in map(Path, settings.recent) if path.is_file()][:5]:
            name = self.fontMetrics().elidedText(path.stem, Qt.TextElideMode.ElideMiddle, 180)
            self.recent.append(link := button(name, partial(open_project, path), "quiet"))
            link.setToolTip(tip(str(path)))
        self.stops = {stop.title: button(stop.title, partial(visit, stop), "quiet") for stop in STOPS}
        legs = [_links(title, [self.stops[stop.title] for stop in leg]) for title, leg in LEGS.items()]
        recent = [_links("Recent projects", self.recent, "strong")] if self.recent else []
        top = column(
            label("Annotator", "title"),
            _Motto(),
            row(self.sample, *others, None),
            label("Or drop text files here, or paste a text, in English or Dutch.", "muted"),
            4,
            row(label("Decisions are recorded under the name"), self.name, None),
            margins=(_INSET, 0, 0, 0),
            spacing=10,
        )
        tour = column(
            row(label("See it in the sample", "strong"), margins=(_INSET, 0, 0, 0)), row(*legs, spacing=22)
        )
        page = frame(column(top, row(tour, *recent, None, spacing=34), spacing=26))
        page.setFixedWidth(_WIDTH)
        self.setLayout(column(None, row(None, page, None), 20, None))
        self.setFocusProxy(self.sample)

    def _rename(self, name: str) -> None:
        with suppress(AnnotatorError):  # A reserved name is passed over, as an empty one is.
            self._settings.annotator = person_name(name) or self._settings.annotator
