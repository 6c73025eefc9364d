"""What the commands do with the selection in Annotate."""

import re
from collections.abc import Callable
from functools import partial, wraps

from annotator.core.errors import AnnotatorError
from annotator.core.spans import Span
from annotator.gui.mend.dialog import MendsDialog, lead_to
from annotator.gui.mend.field import LINE_BREAK, MendField
from annotator.gui.project_view import ProjectView
from annotator.store import flags, mending
from annotator.store.mending import Mended, NotParsedError
from annotator.store.sheet import Sheet

_BREAKS = re.compile(r"\r\n|[\r\n]")


def _on_the_selection(command: Callable[[ProjectView, Sheet, Span], None]) -> Callable[[ProjectView], None]:
    @wraps(command)
    def run(view: ProjectView) -> None:
        session, fragments = view.session, view.annotate.editor.focus.fragments
        if not (session.sheet and fragments and view.annotate.canvas.isVisible()):
            session.said.emit("First select the words in Annotate.")
            return
        if view.annotate.editor.focus.is_whole:  # One key would replace the whole text.
            session.said.emit("This layer labels whole documents. Select the words on another layer.")
            return
        session.leaving.emit()
        view.annotate.canvas.reveal(fragments[0][0])
        try:
            command(view, session.sheet, (fragments[0][0], fragments[-1][1]))
        except NotParsedError as error:
            session.said.emit(str(error))

    return run


def _show(view: ProjectView, mended: Mended | None, otherwise: str) -> None:
    """With the page where it was, and the result selected."""
    session, canvas = view.session, view.annotate.canvas
    if not mended:
        session.said.emit(otherwise)
        return
    anchor, place = canvas.top_position, ((), (mended.span,))
    height = canvas.y_of(anchor)
    session.reload()
    canvas.scroll_to(anchor)
    if height is not None and (now := canvas.y_of(anchor)) is not None:
        canvas.scroll_by(now - height)
    view.annotate.editor.focus_place(place, reveal=False)
    canvas.setFocus()
    session.said.emit(mended.summary())


@_on_the_selection
def mend_words(view: ProjectView, sheet: Sheet, span: Span) -> None:
    old = sheet.text[span[0] : span[1]]
    shown = _BREAKS.sub(LINE_BREAK, old)

    def apply(words: str) -> None:
        (start, end), is_same = span, words == shown
        if not words.strip():  # Deleted words take one of the spaces around them along.
            before, after = sheet.text[start - 1 : start], sheet.text[end : end + 1]
            if after == " " and not before.strip():
                end += 1
            elif before == " " and not after.isalnum():
                start -= 1
        if LINE_BREAK not in old:
            usual = _BREAKS.search(old) or _BREAKS.search(sheet.text)
            words = words.replace(LINE_BREAK, usual[0] if usual else "\n")
        _show(view, None if is_same else mending.change_text(sheet, (start, end), words), "Nothing changed.")

    hint = "Enter changes the text for everyone. Esc leaves it."
    MendField(
        view.annotate.canvas, view.session, span, shown, "Mend the words", hint, apply
    ).field.selectAll()


@_on_the_selection
def split_token(view: ProjectView, sheet: Sheet, span: Span) -> None:
    tokens = mending.tokens_in(sheet, span)
    letters = [at for at in range(tokens[0][0], tokens[-1][1]) if not sheet.text[at].isspace()]

    def apply(typed: str) -> None:
        words = typed.split()
        if "".join(words) != "".join(sheet.text[at] for at in letters):
            raise AnnotatorError("Only spaces can change here, not the letters.")
        starts = [letters[sum(map(len, words[:count]))] for count in range(len(words))]
        _show(view, mending.split_tokens(sheet, span, starts), "The tokens are as they were.")

    shown = " ".join(" ".join(sheet.text[start:end] for start, end in tokens).split())
    hint = "A space parts two tokens. The text stays as it is."
    MendField(view.annotate.canvas, view.session, span, shown, "Split the token", hint, apply)


@_on_the_selection
def merge_tokens(view: ProjectView, sheet: Sheet, span: Span) -> None:
    """A single one is merged with the next."""
    if len(mending.tokens_in(sheet, span)) == 1:
        later = (word for word in sheet.words(sheet.passage_at(span[0])) if word[0] >= span[1])
        span = span[0], next(later, span)[1]
    _show(view, mending.merge_tokens(sheet, span), "No token follows in this paragraph.")


@_on_the_selection
def split_sentence(view: ProjectView, sheet: Sheet, span: Span) -> None:
    _show(view, mending.split_sentence(sheet, span[0]), "A sentence starts here already.")


@_on_the_selection
def join_sentences(view: ProjectView, sheet: Sheet, span: Span) -> None:
    _show(view, mending.join_sentences(sheet, span), "This is the first sentence.")


def next_flag(view: ProjectView) -> None:
    """Onward from the focus, through the other documents, and round again."""
    session, editor = view.session, view.annotate.editor
    uids = list(session.entries)
    first = uids.index(session.sheet.entry.uid) if session.sheet else 0
    here = (editor.focus.fragments or ((editor.origin, 0),), editor.layer.name, editor.focus.place[0])
    find = partial(flags.in_document, session.project, annotator=session.annotator)
    others = False
    for count, uid in enumerate([*uids[first:], *uids[: first + 1]]):
        for flag in find(uid):
            if flag.is_gone or flag.layer not in session.definitions:  # It cannot be shown in the text.
                others = True
            elif count or (flag.place[1], flag.layer, flag.place[0]) > here:
                lead = lead_to(flag)
                session.go_to(uid, lead.layer, lead.place, lead.labels)
                session.said.emit(f"{lead.caption}. Accept it to clear the flag.")
                return
    if others:
        list_mends(view)
    else:
        session.said.emit("None of your annotations is on mended words.")


def list_mends(view: ProjectView) -> None:
    view.session.leaving.emit()
    position = view.annotate.editor.focus.position or view.annotate.editor.origin
    MendsDialog(view, view.session, position).open()
