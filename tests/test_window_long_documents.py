"""Long documents, whose chains are read between frames and kept when the user leaves them."""

import pytest
from test_window_chains import TEXT, chains, suggested

from annotator.core.items import Item
from annotator.gui import shelf
from annotator.store import cache, packing
from annotator.store.sheet import Sheet

CHAINS = [["Joost", "him", "Joost"], ["Mara", "She", "her"]]


@pytest.fixture
def reader(user, monkeypatch):
    monkeypatch.setattr(shelf, "LONG", len(TEXT) - 1)
    user.open(suggested(TEXT, r"Mara|She|her\b", "Joost|him"), {"text": "Nothing here.", "lang": "en"})
    return user


def test_nothing_is_decided_until_the_chains_show(reader):
    session = reader.session
    session.shelf.pause(True)
    reader.workspace.use_layer("coreference")
    reader.click("Mara")
    assert "Reading the chains" in reader.workspace.inspector.status.text()
    edition = session.project.history.edition()
    reader.press("0", "Return", "Space", "Del")
    assert session.project.history.edition() == edition
    session.shelf.pause(False)
    reader.wait(lambda: reader.focus.item)
    assert chains(reader) == CHAINS


def test_chains_are_there_at_once_on_return_unless_they_changed(reader):
    reader.workspace.use_layer("coreference")
    reader.wait(lambda: chains(reader))
    reader.click("She")
    reader.press("0", "Ctrl+PgDown")
    reader.session.shelf.pause(True)
    reader.press("Ctrl+PgUp")
    assert ["She"] in chains(reader)
    reader.session.shelf.pause(False)
    reader.press("Ctrl+PgDown", "Ctrl+Z")
    reader.wait(lambda: chains(reader) == CHAINS)
    uid = reader.session.sheet.entry.uid
    reader.press("Ctrl+PgDown")
    other = [
        Item(id="a", status="suggested"),
        Item(id="b", parent="a", fragments=((0, 4),), status="suggested"),
    ]
    cache.save_suggestions(reader.session.project, uid, "coreference", cache.WHOLE, cache.IMPORTED, other)
    reader.press("Ctrl+PgUp")
    reader.wait(lambda: chains(reader) == [["Mara"]])


def test_suggestions_read_in_parts_are_the_same(monkeypatch):
    monkeypatch.setattr(packing, "_PART", 7)
    awkward = {"list": [{"id": 1}, {"id": 2}], "text": '},{"id":'}
    items = [Item(id=str(number), values=awkward if number % 3 else {}) for number in range(60)]
    parts = list(packing.unpacked_in_parts(None, None, packing.packed(None, items)))
    assert len(parts) > 5
    assert [item for part in parts for item in part] == items


def test_what_is_reviewed_follows_undo_and_redo(reader):
    sheet = reader.session.sheet
    seen = set()
    for key in ("Space", "Space", *["Ctrl+Z"] * 2, *["Ctrl+Shift+Z"] * 2, "Ctrl+Z", "Space"):
        reader.press(key)
        stored = Sheet(sheet.project, sheet.entry, sheet.annotator).reviewed("signs")
        assert sheet.reviewed("signs") == stored
        seen.add(tuple(stored))
    assert len(seen) > 2
