"""Makes 50 edits in the window while a model trains, says what it showed, and kills itself."""

import json
import os
import signal
import sys
from pathlib import Path

from driver import User
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from annotator.gui.window import Window


class Waiter:
    def waitUntil(self, condition, timeout):
        while not condition():
            QTest.qWait(5)


application, path = QApplication([]), Path(sys.argv[1])
window = Window()
window.settings.annotator = "first"
window.start([path])
user = User(window, Waiter(), path.parent)
card = user.retrain()
user.wait(lambda: card.meter.message.text() != "Starting…")
user.press("Ctrl+1", *(["Return", "Del", "2", "3", "Return"] * 10))
shown = {
    "items": [[item.start, item.label, item.status] for item in user.items("accepted", "rejected")],
    "is_training": card.worker.is_busy,
    "heavy_modules": [name for name in ("spacy", "sklearn", "numpy") if name in sys.modules],
}
print(json.dumps(shown), flush=True)
os.kill(os.getpid(), signal.SIGKILL)
