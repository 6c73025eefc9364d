"""A day's work in the current folder: every command, and every workspace of the window."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))

from driver import User, write_jsonl
from learning_samples import convention
from victim import Waiter

from annotator.gui.application import create_application
from annotator.gui.project_view import WORKSPACES
from annotator.gui.window import Window
from annotator.gui.worker import Worker

LINES = """predict texts.jsonl -o out.jsonl
convert out.jsonl --format conllu -o out.conllu
import work.annotator signs.jsonl texts.jsonl --annotator first
import work.annotator signs.jsonl --annotator second
export work.annotator --format jsonl -o all.jsonl
train work.annotator --layer signs
model list work.annotator
evaluate signs.jsonl --layer signs
experiment work.annotator --layer signs --learner starter --folds 2
agreement work.annotator --layer signs
handout work.annotator --to third -o out
merge work.annotator out
layer list work.annotator
search work.annotator tea
overview work.annotator
readability score texts.jsonl
sentiment work.annotator
opinions work.annotator soup
simplification work.annotator"""
INSTALLERS = {"setup", "wordnet", "lexicon", "open"}
"""Those that set up, or need what was set up, and the window."""


def commands():
    from annotator.cli.commands import front

    texts = ("The soup was cold, but Ida liked it.", "De bakker belde zijn zus op, maar zij sliep.")
    write_jsonl(Path("texts.jsonl"), *({"text": text} for text in texts))
    write_jsonl(Path("signs.jsonl"), *convention(12))
    assert {line.split()[0] for line in LINES.splitlines()} | INSTALLERS >= set(front.commands)
    for line in LINES.splitlines():
        front(line.split(), standalone_mode=False)


def workspaces():
    create_application()
    window = Window()
    window.start([Path("work.annotator")])
    user = User(window, Waiter(), Path())
    for name in WORKSPACES:
        window.commands[name].trigger()
        user.press("Tab")
        user.settle()
        user.wait(lambda: not any(worker.is_busy for worker in window.findChildren(Worker)))
    assert (len(window.view.pages), user.dialogs()) == (len(WORKSPACES), [])
    window.close()


if __name__ == "__main__":
    commands()
    workspaces()
