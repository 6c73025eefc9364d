"""Takes the manual's screenshots, on the sample project.

QT_QPA_PLATFORM=offscreen QT_SCALE_FACTOR=1.5 python docs/screenshots.py
"""

import os
import tempfile
from pathlib import Path

from PySide6.QtTest import QTest

from annotator.gui.application import create_application
from annotator.gui.window import Window
from annotator.gui.worker import Worker

# Each with its document, its layer and the commands that lead up to it.
SHOTS = {
    "signs": ("last-ferry", "signs", ["theme_light", *["accept"] * 11]),
    "roles": ("molen", "roles", ["theme_dark", *["next_sentence"] * 4, "accept", "accept"]),
    "coreference": ("last-ferry", "coreference", ["theme_light", "confirm_chain", "next", "next"]),
    "aspects": ("copper-ladle", "aspects", ["summary", *["accept"] * 8]),
    "simplify": ("last-ferry", "signs", ["simplify"]),
    "discourse": ("last-ferry", "discourse", ["theme_light", *["next_sentence"] * 4]),
    "readability": ("last-ferry", "signs", ["readability"]),
}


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
        for name, (document, layer, actions) in SHOTS.items():
            while not view.feed.is_idle:
                QTest.qWait(20)
            view.annotate.use_layer(layer)
            view.session.show(
                next(uid for uid, entry in view.session.entries.items() if entry.id == document)
            )
            view.annotate.editor.focus_sentence(view.session.sheet.sentence_span(0))
            for action in actions if view.annotate.editor.focus.item else ["next", *actions]:
                window.commands[action].trigger()
            QTest.qWait(500)
            while any(worker.is_busy for worker in view.findChildren(Worker)):
                QTest.qWait(100)
            window.grab().save(str(Path(__file__).with_name(f"{name}.png")))
        window.close()


if __name__ == "__main__":
    main()
