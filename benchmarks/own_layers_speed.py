"""Times a project's own layers: keys in the window, and renaming beside a bare UPDATE of the same rows.

python benchmarks/own_layers_speed.py TOKENS
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from window import time_keys

import annotator
from annotator.core.items import Item, new_id
from annotator.gui.application import create_application
from annotator.gui.trainer import Trainer
from annotator.gui.window import Window

SENTENCE, TOKENS = "Emma works for Toyota in a small northern town. ", 10


def document(number: int, sentences: int) -> annotator.Document:
    paragraph, items = SENTENCE * 5 + "\n\n", []
    for at in range(sentences):
        start = at // 5 * len(paragraph) + at % 5 * len(SENTENCE)
        person = Item(id=new_id(), fragments=((start, start + 4),), label="PER")
        firm = Item(id=new_id(), fragments=((start + 15, start + 21),), label="ORG")
        items += [person, firm, Item(id=new_id(), parent=person.id, target=firm.id, label="works-for")]
    layers = {"entities": items, "topic": [Item(id=new_id(), label="ab"[number % 2])]}
    return annotator.Document(id=str(number), text=paragraph * (sentences // 5), lang="en", layers=layers)


def timed(name: str, work: Callable[[], object]) -> None:
    began, before = time.perf_counter(), sum(os.times()[:4])
    work()
    print(
        f"{name:43} {time.perf_counter() - began:6.2f} s, of which CPU {sum(os.times()[:4]) - before:6.2f} s"
    )


def time_renaming(path: Path) -> None:
    update = "UPDATE records SET body = json_set(body, '$.label', ?) WHERE json_extract(body, '$.label') = ?"
    with annotator.Project(path) as project:
        timed("bare UPDATE", lambda: project.db.query(update, "Person", "PER"))
        project.db.query(update, "PER", "Person")
        timed("rename, API", lambda: annotator.rename_labels(project, "entities", {"PER": "Person"}, "first"))
        timed("undo", lambda: project.history.undo("first"))
    command = [
        sys.executable,
        "-m",
        "annotator",
        "layer",
        "rename",
        str(path),
        "PER",
        "--to",
        "P",
        "--layer",
        "entities",
    ]
    timed("rename, command", lambda: subprocess.run(command, check=True, capture_output=True))


def time_window(path: Path) -> None:
    create_application()
    window = Window()
    window.settings.annotator = "first"
    window.start([path])
    window.activateWindow()
    view = window.view
    assert view
    view.feed.hold()  # The built-in layers are timed apart.
    Trainer.of(view.session).set_automatic(False)
    view.annotate.use_layer("entities")
    time_keys(
        "relations: step, relabel, relate", ["Ctrl+Right", "2", "Ctrl+Right", "Ctrl+Right", ">", "1"], 300
    )
    view.annotate.use_layer("topic")
    time_keys("documents: label", ["2", "1"], 60)
    time_keys("documents: go to the next", ["Ctrl+Right"], 20)
    view.annotate.use_layer("entities")
    window.commands["change_layer"].trigger()  # The first time, its modules are imported.
    timed("open the layer editor", window.commands["change_layer"].trigger)
    window.close()


def main() -> None:
    sentences = int(sys.argv[1]) // TOKENS
    with tempfile.TemporaryDirectory(dir=".") as folder:
        os.environ["ANNOTATOR_SETTINGS"] = str(Path(folder, "settings.json"))
        path = Path(folder, "own.annotator")
        with annotator.Project(path, create=True) as project:
            documents = [document(number, sentences // 10) for number in range(10)]
            timed(
                "import, inferring the layers",
                lambda: annotator.import_documents(project, documents, "first"),
            )
        time_renaming(path)
        time_window(path)


if __name__ == "__main__":
    main()
