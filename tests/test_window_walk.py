"""A seeded random walk through the window's keys and clicks."""

import os
import random
import re

import pytest
from layer_samples import TEXT, corpus
from PySide6.QtCore import QPoint
from walker import COMMANDS, TEXTS, Walker, shown

import annotator
from annotator.core.schema import builtin_layers
from annotator.store.sheet import Sheet

KEYS = """Return Return Del Space Tab Tab Shift+Tab 0 1 2 3 t + - Left Right Up Down Esc Shift+Left
Shift+Right Shift+Up Shift+Down Ctrl+Left Ctrl+Right Ctrl+Up Ctrl+Down Ctrl+L Ctrl+R Ctrl+U Ctrl+Z
Ctrl+Shift+Z Ctrl+Return Ctrl+J Ctrl+Shift+J Ctrl+D Ctrl+B Shift+Return Shift+Del Alt+Right Ctrl+T
Ctrl+PgUp Ctrl+PgDown f s 4 . Ins"""


def stored(user):
    return [shown(Sheet(user.session.project, entry, "first")) for entry in user.session.entries.values()]


@pytest.mark.parametrize("seed", range(len(builtin_layers())))
def test_what_is_shown_is_stored_and_undoing_everything_ends_at_the_start(user, seed):
    user.window.settings.annotator = "coordinator"
    user.open(*TEXTS, layer=list(builtin_layers())[seed])
    walk(user, seed, KEYS.split(), 250)


@pytest.mark.parametrize("seed", range(4))
def test_the_same_holds_on_a_layer_of_ones_own(user, seed):
    user.window.settings.annotator = "coordinator"
    user.open(
        f"{TEXT} Emma liked it.\n\n{TEXT}",
        *corpus(("relation", "document", "chain", "predicate")[seed % 4])[:12],
        layer="own",
    )
    annotator.train(user.session.project, "own")
    user.session.reload()
    keys = [key for key in KEYS.split() if key != "Ctrl+L" and not (len(key) == 1 and key.isalpha())]
    walk(user, seed, [*keys, *"12>>>"], 100)


@pytest.mark.parametrize("seed", range(*map(int, os.environ.get("ANNOTATOR_WALKS", "1").split("-"))))
def test_any_commands_in_any_order_can_be_undone(user, seed, monkeypatch):
    monkeypatch.setenv("HOME", str(user.folder))  # Where dialogs propose to save.
    monkeypatch.chdir(user.folder)
    walker = Walker(user, seed)
    try:
        walker.walk()
    finally:
        print(walker.steps)
        user.window.commands["theme_system"].trigger()
    print(missed := set(COMMANDS) - walker.tried)
    assert len(missed) < 15  # Some need a hit or a pair that chance may not bring.


def walk(user, seed, keys, steps):
    user.become("first")
    user.settle()
    start, chance = stored(user), random.Random(seed)
    for _ in range(steps):
        user.canvas.setFocus()
        one, other = (QPoint(chance.randrange(40, 700), chance.randrange(10, 240)) for _ in range(2))
        kind = chance.random()
        if kind < 0.85:
            user.press(chance.choice(keys))
        else:
            user.drag(one, one if kind < 0.95 else other)
        for dialog in user.dialogs():
            assert re.search(
                "is a mention already|A whole sentence cannot|one segment already", dialog.text()
            )
            user.read_message()
        user.canvas.repaint()
        sheet = user.session.sheet
        assert shown(sheet) == shown(Sheet(sheet.project, sheet.entry, "first"))
    assert stored(user) != start
    annotator.export(user.session.project, user.folder / "out.jsonl")
    assert annotator.read(user.folder / "out.jsonl")
    user.canvas.setFocus()
    while user.session.project.history.next_undo("first"):
        user.press("Ctrl+Z")
    user.settle()
    assert stored(user) == start
