"""Bringing files into the window, and exporting from it."""

from document_samples import TEXT, docx, zipped
from driver import mark

from annotator.gui.exporting import LossesDialog
from annotator.gui.importing import ColumnDialog, ProblemsDialog

SURVEY = "<b>asked,answered\nWhat did you think of the soup?,It was too cold.\n"


def texts(user):
    project = user.session.project
    return [project.text(entry)[0] for entry in project.entries()]


def test_the_column_is_asked_once_for_tables_alike_and_chosen_by_keys(user):
    user.window.open_project(user.path, create=True)
    paths = [user.folder / name for name in ("a.csv", "b.csv")]
    for path in paths:
        path.write_text(SURVEY)
    user.window.open_paths(paths)
    user.activate(dialog := user.dialog(ColumnDialog))
    assert dialog.columns.topLevelItem(0).text(0) == "<b>asked"
    user.press("Down", "Return")
    assert texts(user) == ["It was too cold."] * 2 and not user.dialogs()


def test_every_bad_file_of_a_zip_is_listed_and_the_rest_come_in(user):
    user.window.open_project(user.path, create=True)
    files = {"a.docx": docx(), "b.csv": SURVEY, "c.csv": "text\nFine.\n"}
    (path := user.folder / "all.zip").write_bytes(zipped(files | {f"{n}.doc": "x" for n in range(12)}))
    user.window.open_paths([path])
    user.activate(user.dialog(ColumnDialog))
    user.press("Down", "Return")
    assert user.dialog(ProblemsDialog).problems.toPlainText().count("save it as .docx") == 12
    assert texts(user) == [TEXT, "Fine.", "It was too cold."]


def test_an_answer_reads_only_the_tables_of_a_zip_that_it_is_about(user):
    user.window.open_project(user.path, create=True)
    files = {"b.csv": SURVEY, "c.csv": "text,answered\nFine.,yes\n", "d.zip": zipped({"e.csv": SURVEY})}
    (path := user.folder / "all.zip").write_bytes(zipped(files))
    user.window.open_paths([path])
    user.activate(user.dialog(ColumnDialog))
    user.press("Down", "Return")
    user.wait(lambda: len(texts(user)) > 1 and not user.dialogs())
    assert texts(user) == ["Fine.", "It was too cold.", "It was too cold."]


def test_what_would_be_dropped_is_listed_before_the_file_is_written(user):
    text = "The man who left, and she."
    spans = [mark(text, "The man who left", "outer"), mark(text, "man", "inner")]
    user.open({"text": text, "layers": {"phrases": spans}})
    user.prepare_export("conll2009", "out.conll09")
    user.activate(review := user.dialog(LossesDialog))
    assert "phrases" in review.notes.toPlainText() and not (user.folder / "out.conll09").exists()
    user.press("Escape")
    user.wait(lambda: not list(user.folder.glob("*out*")) and not list(user.folder.glob(".out*")))
    user.activate()
    assert "man" in user.export("conll2009", "out.conll09").read_text()
