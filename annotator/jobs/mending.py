"""Mending for scripts. Give a document's id, name or uid, and offsets in its text as it now reads."""

from collections.abc import Callable

from annotator.core.mends import Mend
from annotator.core.people import GOLD, person_name
from annotator.core.progress import silent
from annotator.jobs.intake import login_name
from annotator.jobs.naming import named_entry
from annotator.store import flags, mending
from annotator.store.flags import Flag, Made
from annotator.store.mending import Mended, NotParsedError
from annotator.store.project import Project
from annotator.store.sheet import Sheet


def _person(project: Project, annotator: str) -> str:
    if assignment := project.assignment():
        return assignment.person
    return annotator if annotator == GOLD else person_name(annotator) or login_name()


def _sheet(project: Project, document: str, annotator: str) -> Sheet:
    return Sheet(project, named_entry(project, document), _person(project, annotator))


def _once_parsed(sheet: Sheet, start: int, end: int, mend: Callable[[], Mended | None]) -> Mended | None:
    try:
        return mend()
    except NotParsedError:
        from annotator.jobs.predicting import fill_cache

        passages = range(max(0, sheet.passage_at(start) - 1), sheet.passage_at(end) + 1)
        fill_cache(sheet.project, [(sheet, index, {}) for index in passages], silent)
        return mend()


def mend_text(
    project: Project, document: str, start: int, end: int, words: str, annotator: str = ""
) -> Mended | None:
    """Put `words` in place of a stretch, which may be empty. None if that changes nothing."""
    return mending.change_text(_sheet(project, document, annotator), (start, end), words)


def restore_text(project: Project, document: str, mend: Mend, annotator: str = "") -> Mended:
    """Take back one of `list_mends`, whoever made it."""
    return mending.restore(_sheet(project, document, annotator), mend)


def split_token(project: Project, document: str, position: int, annotator: str = "") -> Mended | None:
    """A token starts at `position`. None if one does already."""
    sheet = _sheet(project, document, annotator)
    return _once_parsed(
        sheet, position, position, lambda: mending.split_tokens(sheet, (position, position + 1), [position])
    )


def merge_tokens(project: Project, document: str, start: int, end: int, annotator: str = "") -> Mended | None:
    sheet = _sheet(project, document, annotator)
    return _once_parsed(sheet, start, end, lambda: mending.merge_tokens(sheet, (start, end)))


def split_sentence(project: Project, document: str, position: int, annotator: str = "") -> Mended | None:
    """A sentence starts with the token at `position`."""
    sheet = _sheet(project, document, annotator)
    return _once_parsed(sheet, position, position, lambda: mending.split_sentence(sheet, position))


def join_sentences(project: Project, document: str, position: int, annotator: str = "") -> Mended | None:
    """The sentence at `position` becomes part of the one before it."""
    sheet = _sheet(project, document, annotator)
    return _once_parsed(
        sheet, position, position, lambda: mending.join_sentences(sheet, (position, position + 1))
    )


def document_text(project: Project, document: str, *, original: bool = False) -> str:
    uid = named_entry(project, document).uid
    return (project.editions.original if original else project.editions.text)(uid)[0]


def list_mends(project: Project, document: str) -> list[Made]:
    return flags.mends_of(project, named_entry(project, document).uid)


def list_flagged(project: Project, annotator: str = "") -> list[Flag]:
    return flags.flagged(project, _person(project, annotator))


def clear_flags(project: Project, flagged: list[Flag], annotator: str = "") -> None:
    flags.clear_flags(project, flagged, _person(project, annotator))
