"""The document or the person that a command or a script names."""

from annotator.core.errors import AnnotatorError
from annotator.core.people import GOLD
from annotator.store.project import Entry, Project


def named_entry(project: Project, document: str) -> Entry:
    """By uid or id, or else by name."""
    entries = project.entries()
    found = [each for each in entries if document in (each.uid, each.id)]
    found = found or [each for each in entries if document == each.name]
    if len(found) == 1:
        return found[0]
    ids = [each.id for each in found or entries]
    if found and len(set(ids)) < len(ids):
        ids = [each.uid for each in found]
    problem = "several documents" if found else "no document"
    cure = f"Give an id, such as: {', '.join(ids[:10])}." if ids else "Import a text first."
    raise AnnotatorError(f"{project.path} has {problem} named {document!r}. {cure}")


def chosen_entries(project: Project, document: str) -> list[Entry]:
    """All, unless one is named."""
    return [named_entry(project, document)] if document else project.entries()


def person_meant(project: Project, name: str) -> str:
    """In the project's spelling. "gold" is the adjudicated work, unless somebody goes by that name."""
    name = project.spelling_of(name)
    return GOLD if f"({name.lower()})" == GOLD and name not in project.annotators() else name


def named_person(project: Project, name: str) -> str:
    """Someone with work in the project, or "" if nobody is named."""
    if name:
        project.require_annotator(name := person_meant(project, name))
    return name
