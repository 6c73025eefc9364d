"""Mending in the window, by keyboard."""

from driver import mark
from PySide6.QtWidgets import QApplication

from annotator.gui.mend.dialog import MendsDialog
from annotator.gui.mend.field import MendField

TEXT = "😀 Kim saw teh cat, and she fed it.\r\n\r\nLee left, but he came back."
DUTCH = "Dhr. Smit zag 's avonds o.a. zo'n auto, en hij kocht hem."


def select(user, words):
    user.press("Ctrl+F")
    user.type(words)
    user.press("Esc")
    assert user.focused_words == words


def field(user):
    return next((each for each in user.canvas.findChildren(MendField) if each.isVisible()), None)


def sentences(user):
    user.settle()
    return ["|".join(token.form for token in each.tokens) for each in user.session.sheet.known_sentences()]


def test_words_are_mended_under_two_peoples_spans(user):
    def work(person):
        signs = [mark(TEXT, "teh", "CEV"), mark(TEXT, ", but", "CEV")]
        return {"id": "d", "text": TEXT, "lang": "en", "annotator": person, "layers": {"signs": signs}}

    user.open(work("first"), work("second"))
    select(user, "teh")
    user.press("F4")
    user.type("these")
    user.press("Return")
    assert (user.session.sheet.text, user.focused_words) == (TEXT.replace("teh", "these"), "these")
    assert [(item.quote(user.session.sheet.text), item.mended) for item in user.items("accepted")] == [
        ("these", True),
        (", but", False),
    ]
    assert (QApplication.focusWidget(), field(user)) == (user.canvas, None)

    select(user, "Lee")
    user.press("F9", "Return")
    assert not any(item.mended for item in user.items())

    user.become("second")
    user.press("Shift+F4")
    user.activate(dialog := user.dialog(MendsDialog))
    assert [lead.caption for lead in dialog.flagged.rows] == ["CEV on signs was on “teh”"]
    user.press("Del")
    assert not dialog.flagged.rows
    user.press("Ctrl+Tab", "Ctrl+Tab")
    assert dialog.original.toPlainText() == TEXT.replace("\r", "")
    user.press("Ctrl+Shift+Backtab", "Del", "Esc")
    user.activate()
    assert user.session.sheet.text == TEXT
    user.press("Ctrl+Z")
    assert (user.session.sheet.text, user.focused_words) == (TEXT.replace("teh", "these"), "these")


def test_a_word_is_deleted_with_its_space_and_a_paragraph_is_broken(user):
    user.open({"text": TEXT, "lang": "en"})
    select(user, "teh")
    user.press("F4", "Esc")
    assert (user.session.sheet.text, field(user), user.focused_words) == (TEXT, None, "teh")
    user.press("F4", "Del", "Return")
    assert (user.session.sheet.text, user.focused_words) == (TEXT.replace("teh ", ""), "cat")
    select(user, "she")
    user.press("F4", "Home", "Shift+Return", "Shift+Return", "Return")
    assert "and \r\n\r\nshe" in user.session.sheet.text
    assert sentences(user) == ["😀|Kim|saw|cat|,|and", "she|fed|it|.", "Lee|left|,|but|he|came|back|."]


def test_tokens_and_sentences_are_split_and_merged_and_undone(user):
    user.open({"text": DUTCH, "lang": "nl", "layers": {"signs": [mark(DUTCH, ", en", "CEV")]}})
    before = sentences(user)
    select(user, "'s avonds")
    user.press("Shift+F7")
    select(user, "zo'n")
    user.press("F7", "Left", "Left")
    user.type("x ")
    user.press("Return")
    assert "Only spaces" in field(user).hint.text()
    user.press("Left", "Backspace", "Return")
    select(user, "hij")
    user.press("F8")
    *_, first, second = sentences(user)
    assert (first.endswith("zag|'s avonds|o.a.|zo|'n|auto|,|en"), second) == (True, "hij|kocht|hem|.")
    user.press("Shift+F8")
    assert sentences(user)[-1].endswith("en|hij|kocht|hem|.")
    assert user.labelled("accepted") == [(", en", "CEV")]
    user.press(*["Ctrl+Z"] * 4)
    assert (sentences(user), user.labelled("accepted")) == (before, [(", en", "CEV")])
