"""Full disks, second windows, sync programs and backups, through the window."""

import os
import resource
import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from driver import User
from PySide6.QtWidgets import QMessageBox

import annotator
from annotator.gui.safety import keeper
from annotator.gui.safety.restoring import RestoreDialog
from annotator.gui.window import Window
from annotator.store import backups, restoring
from annotator.store.filing import Change
from annotator.store.history import Command
from annotator.store.project import Assignment
from annotator.store.sheet import Sheet

TEXT = "Salt and pepper, or oil and vinegar, but no sugar and no cream."


@pytest.fixture(autouse=True)
def brisk(monkeypatch, tmp_path):
    monkeypatch.setenv("ANNOTATOR_SETTINGS", str(tmp_path / "home" / "settings.json"))
    monkeypatch.setattr(keeper, "LOOKS_EVERY", 20)
    monkeypatch.setattr(keeper, "_RESTS", 0)
    monkeypatch.setattr(restoring, "SETTLES", 0.03)
    monkeypatch.setattr(restoring, "GIVES_UP", 0.2)


def begin(user):
    """One decision is in a backup, and one is only in the project."""
    user.open(TEXT)
    user.press("Return")
    user.window.keeper.watch.missed = user.window.keeper.watch.writes
    backed_up(user)
    shutil.copyfile(user.path, elsewhere := user.folder / "elsewhere")
    user.press("Return")
    assert len(user.items("accepted")) == 2
    return elsewhere


def backed_up(user):
    user.wait(lambda: not user.window.keeper.watch.missed)


def on_disk(path, person="first"):
    with annotator.Project(path, read_only=True) as project:
        assert project.db.value("PRAGMA integrity_check") == "ok"
        return len(project.items(project.entries()[0].uid, "signs", person))


def work_elsewhere(path):
    with annotator.Project(path) as other:
        uid = other.entries()[0].uid
        item = annotator.Item(id="theirs", fragments=((5, 8),), label="CMN1")
        other.history.commit("second", Command("Add"), [Change(item.id, "item", uid, item, "signs", 5)])


def rejoined(user):
    user.wait(lambda: "together again" in user.window.message.text())
    user.window.message.clear()
    user.activate()


def in_place(source, target):
    with target.open("r+b") as stream:
        stream.write(source.read_bytes())
        stream.truncate()


@pytest.mark.parametrize("arrive", [os.replace, shutil.copyfile, in_place])
def test_a_file_from_another_computer_is_joined_with_the_work_here(user, arrive):
    elsewhere = begin(user)
    work_elsewhere(elsewhere)
    place = user.focus.place
    arrive(elsewhere, user.path)
    rejoined(user)
    assert (on_disk(user.path), on_disk(user.path, "second"), user.focus.place) == (2, 1, place)
    user.press("Return")
    assert on_disk(user.path) == 3
    user.press("Ctrl+Z", "Ctrl+Z")
    assert (on_disk(user.path), on_disk(user.path, "second"), user.dialogs()) == (1, 1, [])


def test_a_file_that_has_seen_as_many_writes_is_never_written_from_stale_pages(user):
    elsewhere = begin(user)
    work_elsewhere(elsewhere)
    arrival = bytearray(elsewhere.read_bytes())
    header = user.path.read_bytes()
    arrival[24:28], arrival[92:96] = header[24:28], header[92:96]
    user.path.write_bytes(arrival)
    user.window.commands["accept"].trigger()
    assert len(user.items("accepted")) == 2
    assert "this last step was not made" in user.read_message()
    rejoined(user)
    assert (on_disk(user.path), on_disk(user.path, "second")) == (2, 1)


def test_an_old_file_that_keeps_coming_back_takes_nothing_away(user):
    elsewhere = begin(user)
    with annotator.Project(user.path) as command_line:
        annotator.import_documents(
            command_line, [annotator.Document(id="more", text="Tea or milk.")], "second"
        )
    user.wait(lambda: "second" in restoring.last_step(backups.backups()[0]))
    backed_up(user)
    for count in (2, 3):
        shutil.copyfile(elsewhere, user.path)
        rejoined(user)
        assert (on_disk(user.path), len(user.session.entries)) == (count, 2)
        user.press("Return")


def test_mends_and_removals_outlast_an_old_file(user):
    user.open(TEXT, "Tea or milk.")
    backed_up(user)
    shutil.copyfile(user.path, old := user.folder / "old")
    project, (first, second) = user.session.project, user.session.entries.values()
    project.remove([second.uid], "first", "Remove")
    annotator.mend_text(project, first.uid, 0, 4, "Sugar", "first")
    shutil.copyfile(old, user.path)
    rejoined(user)
    assert (list(user.session.entries), user.session.sheet.text[:9]) == ([first.uid], "Sugar and")


def test_a_file_that_arrives_slowly_is_waited_for(user, monkeypatch):
    monkeypatch.setattr(restoring, "GIVES_UP", 60)
    work_elsewhere(elsewhere := begin(user))
    with user.path.open("wb", buffering=0) as stream:
        stream.write(elsewhere.read_bytes()[:9000])
        user.dialog()
        stream.write(elsewhere.read_bytes()[9000:])
    rejoined(user)
    assert (on_disk(user.path), on_disk(user.path, "second")) == (2, 1)


@pytest.mark.parametrize("kind", ["cut short", "empty", "a hand-out"])
def test_a_file_that_cannot_be_joined_is_set_aside(user, kind):
    elsewhere = begin(user)
    with annotator.Project(elsewhere) as other:
        other.remember("assignment", Assignment("second", (), True, "first"))
    arrival = elsewhere.read_bytes()[: {"cut short": 9000, "empty": 0}.get(kind)]
    user.path.write_bytes(arrival)
    assert "kept as “work (set aside).annotator”" in user.read_message()
    assert (on_disk(user.path), (user.folder / "work (set aside).annotator").read_bytes()) == (2, arrival)


@pytest.mark.parametrize("fate", ["deleted", "renamed", "folder gone"])
def test_work_goes_on_when_the_file_is_gone(user, fate):
    user.path = user.folder / "synced" / "work.annotator"
    begin(user)
    if fate == "deleted":
        (home := user.path).unlink()
    elif fate == "renamed":
        home = user.path.rename(user.path.with_name("thesis.annotator"))
    else:
        shutil.rmtree(user.path.parent)
        home = user.folder / "projects" / "work.annotator"
    assert home.name in user.read_message()
    user.settle()
    user.press("Tab", "Return")
    assert (on_disk(home), len(user.items("accepted"))) == (3, 3)


def test_closing_at_the_very_moment_loses_nothing(user):
    shutil.copyfile(begin(user), user.path)
    user.window.commands["close"].trigger()
    assert on_disk(user.path) == 2


def test_two_windows_keep_each_others_work_even_when_the_file_is_replaced(user, qtbot):
    elsewhere = begin(user)
    window = Window()
    window.worker = user.window.worker  # One that has loaded its models.
    window.settings.annotator = "second"
    window.open_project(user.path)
    window.show()
    try:
        other = User(window, qtbot, user.folder)
        for person in (other, user, other):
            person.activate()
            person.canvas.setFocus()
            person.press("Tab", "Return")
        assert (on_disk(user.path), on_disk(user.path, "second"), user.dialogs()) == (3, 2, [])
        elsewhere.replace(user.path)
        user.wait(lambda: all("together again" in each.message.text() for each in (window, user.window)))
        assert (on_disk(user.path), on_disk(user.path, "second")) == (3, 2)
    finally:
        window.close()


@contextmanager
def full_disk():
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("layer", ["signs", "clauses", "roles", "coreference", "aspects", "discourse"])
def test_a_full_disk_shows_no_decision_that_was_not_stored(user, layer):
    def shown(sheet):
        return sorted((each.fragments, each.label, each.status) for each in sheet.all_items(layer))

    user.open("Ida loved the soup, but she hated the wine because it was warm, and she left.", layer=layer)
    before, refusals = shown(user.session.sheet), []
    with full_disk():
        for key in ("Return", "Del", "2", "Shift+Right", "Space", "Shift+Return", "Ctrl+Z"):
            user.press(key)
            refusals += [user.read_message() for _ in user.dialogs()]
            assert shown(user.session.sheet) == before
    assert len(refusals) >= 3
    assert all("disk is full" in each for each in refusals)
    user.press("Space")
    sheet = user.session.sheet
    assert before != shown(sheet) == shown(Sheet(sheet.project, sheet.entry, "first"))


def test_work_waits_in_the_window_if_the_file_is_overwritten_on_a_full_disk(user, monkeypatch):
    monkeypatch.setattr(keeper, "RETRIES_AFTER", 0.1)
    shutil.copyfile(begin(user), user.path)
    with full_disk():
        assert "Keep this window open" in user.read_message()
    rejoined(user)
    assert on_disk(user.path) == 2


def restore(user, row=0):
    dialog = user.dialog(RestoreDialog)
    user.activate(dialog)
    user.press(*["Down"] * row, "Return")
    return user.read_message()


def test_a_backup_is_restored_beside_newer_work(user):
    begin(user)
    user.run("restore a backup")
    assert "with any newer work, is unchanged" in restore(user)
    assert (on_disk(user.path), len(user.items("accepted"))) == (2, 1)
    assert user.session.project.path.name.startswith("work (as on 2")


@pytest.mark.parametrize("fate", ["damaged", "gone"])
def test_a_project_that_does_not_open_is_offered_as_it_was_last_closed(user, fate):
    begin(user)
    count = len(backups.backups(user.path))
    user.press("Ctrl+W")
    user.wait(lambda: len(backups.backups(user.path)) > count)
    user.path.write_bytes(b"\0" * 5000) if fate == "damaged" else user.path.unlink()
    user.window.open_paths([user.path])
    user.push(next(each for each in user.dialog(QMessageBox).buttons() if "Restore" in each.text()))
    assert "Restored the backup" in restore(user)
    assert (user.session.project.path, len(user.items("accepted"))) == (user.path, 2)
    assert (user.folder / "work (damaged).annotator").exists() == (fate == "damaged")


def test_a_damaged_project_is_noticed_and_pushes_no_backup_out(user):
    begin(user)
    kept = backups.backups(user.path)
    with closing(sqlite3.connect(user.path)) as raw:
        ((page,),) = raw.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'records_unsure'")
    with user.path.open("r+b") as stream:
        stream.seek((page - 1) * 4096)
        stream.write(b"\xff" * 4096)
    user.window.keeper.watch.missed = 1
    assert "is damaged" in user.read_message()
    assert backups.backups(user.path) == kept


def test_an_upgrade_leaves_a_backup_in_the_old_format(tmp_path):
    path = Path(shutil.copy(Path(__file__).with_name("data") / "format-1.annotator", tmp_path))
    annotator.Project(path).close()
    (backup,) = backups.backups(path)
    with backups.reading(backup.file) as copy:
        assert (backup.occasion, *copy.execute("PRAGMA user_version").fetchone()) == ("upgrade", 1)


@pytest.mark.parametrize(("megabytes", "count"), [(1, 13), (300, 6), (5000, 2)])
def test_backups_are_bounded_and_thin_out_with_age(megabytes, count):
    kept = []
    for number in range(1000):
        occasion = "routine" if number else "upgrade"
        kept.insert(0, backups.Backup(600 * number, Path(), Path(), occasion, megabytes * 10**6))
        kept = [each for each in kept if each not in backups.surplus(kept)]
    ages = [999 - each.seconds // 600 for each in kept]
    assert (len(kept), ages[0], ages[-1]) == (count, 0, 999)
    assert count < 13 or (ages[1] <= 3 and any(20 < age < 200 for age in ages))
