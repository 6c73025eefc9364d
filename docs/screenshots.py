"""Takes the manual's screenshots, on the sample project.

QT_QPA_PLATFORM=offscreen QT_SCALE_FACTOR=1.5 python docs/screenshots.py
"""

import os
import tempfile
from pathlib import Path

from PySide6.QtTest import QTest

from annotator.gui.application import create_application
from annotator.gui.window import Window

SHOTS = {
    "signs": ["theme_light", *["accept"] * 11],
    "roles": ["theme_dark", "next_document", "next_layer", *["next_sentence"] * 4, "accept", "accept"],
    "coreference": ["theme_light", "previous_document", "next_layer", "confirm_chain", "next", "next"],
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
        for name, actions in SHOTS.items():
            for action in actions:
                while window.view and not window.view.feed.is_idle:
                    QTest.qWait(20)
                window.commands[action].trigger()
            QTest.qWait(200)
            window.grab().save(str(Path(__file__).with_name(f"{name}.png")))
        window.close()


if __name__ == "__main__":
    main()
