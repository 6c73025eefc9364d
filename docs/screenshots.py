"""Takes the manual's screenshots, on the sample project. It needs Pillow, which the extra `bundle` has.

QT_QPA_PLATFORM=offscreen QT_SCALE_FACTOR=1.5 python docs/screenshots.py
"""

import os
import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer

from annotator.analysis.search.query import Query
from annotator.gui.application import create_application
from annotator.gui.project_view import ProjectView
from annotator.gui.search.workspace import Page as Search
from annotator.gui.window import Window
from annotator.gui.worker import Worker

# Each with its document, its layer and the commands that lead up to it.
SHOTS = {
    "signs": ("last-ferry", "signs", ["theme_light", *["accept"] * 11]),
    "roles": ("molen", "roles", ["theme_dark", *["next_sentence"] * 4, "accept", "accept"]),
    "coreference": ("last-ferry", "coreference", ["theme_light", "confirm_chain", "next", "next"]),
    "aspects": ("copper-ladle", "aspects", ["summary", *["accept"] * 8]),
    "discourse": ("salt-orchard", "discourse", ["next_sentence"]),
    "simplify": ("last-ferry", "signs", ["simplify"]),
    "readability": ("mooring", "signs", ["readability"]),
    "sentiment": ("salt-orchard", "signs", ["sentiment", "line_down"]),
    "search": ("last-ferry", "signs", ["search"]),
}


def settle(view: ProjectView) -> None:
    """Until nothing has been at work for a while, since one answer may lead to the next question."""
    calm = 0
    while calm < 4:
        QTimer.singleShot(40, (loop := QEventLoop()).quit)
        loop.exec()
        is_busy = not view.feed.is_idle or any(worker.is_busy for worker in view.findChildren(Worker))
        calm = 0 if is_busy else calm + 1


def save(window: Window, path: Path) -> None:
    """In 256 colours, which is a third of the size."""
    window.show_hints()
    window.grab().save(str(path))
    with Image.open(path) as picture:
        small = picture.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=3)
    small.save(path, optimize=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"ANNOTATOR_SETTINGS": f"{folder}/settings.json", "ANNOTATOR_PROJECTS": folder}
        create_application()
        window = Window()
        window.settings.annotator = "you"
        window.resize(1320, 800)
        window.start()
        window.open_sample()
        view = window.view
        assert view
        view.tour.hide()
        for name, (document, layer, actions) in SHOTS.items():
            settle(view)
            view.show_workspace("annotate")
            view.annotate.use_layer(layer)
            view.session.show(
                next(uid for uid, entry in view.session.entries.items() if entry.id == document)
            )
            assert view.session.sheet
            view.annotate.editor.focus_sentence(view.session.sheet.sentence_span(0))
            for action in actions if view.annotate.editor.focus.item else ["next", *actions]:
                window.commands[action].trigger()
                settle(view)
            if isinstance(view.page, Search):
                view.page.search(Query(word="and|but", layer="signs"))
                settle(view)
            save(window, Path(__file__).with_name(f"{name}.png"))
        window.close()


if __name__ == "__main__":
    main()
