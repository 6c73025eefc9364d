"""A FoLiA document's metadata: which sets it uses, and who may annotate with each."""

from annotator.core.errors import InputError
from annotator.formats.files import warn
from annotator.formats.folia.vocabulary import ID, OURS, Element, declared_as, tag_of
from annotator.formats.markup import line_of


class Header:
    def __init__(self, place: str, root: Element) -> None:
        self._place = place
        self._sets: dict[str, dict[str, set[str]]] = {}
        """By kind of annotation and set, the processors that are declared."""
        self._aliases: dict[str, str] = {}
        self._warned: set[str] = set()
        for each in root.iterfind("{*}metadata/{*}annotations/*"):
            processors = {child.get("processor", "") for child in each if tag_of(child) == "annotator"}
            self._sets.setdefault(tag_of(each).removesuffix("-annotation"), {})[each.get("set", "")] = (
                processors
            )
            if alias := each.get("alias"):
                self._aliases[alias] = each.get("set", "")
        self.meta = {
            each.get("id", ""): (each.text or "").strip() for each in root.iterfind("{*}metadata/{*}meta")
        }
        self.people = {
            each.get(ID, ""): each.get("name", "")
            for each in root.iterfind("{*}metadata/{*}provenance//{*}processor")
            if each.get("type") == "manual"
        }

    def has_several(self, tag: str) -> bool:
        return sum(not name.startswith(OURS) for name in self._sets.get(declared_as(tag), ())) > 1

    def set_of(self, element: Element, tag: str) -> str:
        """Faults here cost no annotation, so they only get a warning."""
        kind = declared_as(tag)
        declared, holder = self._sets.get(kind, {}), element.getparent()
        name = element.get("set") or ""
        if not name and len(declared) == 1:
            name = next(iter(declared))
        elif not name and holder is not None and holder.get("set", "") in declared:
            name = holder.get("set", "")
        name = self._aliases.get(name, name)
        if not name and declared and name not in declared:
            self._warn(element, f"<{tag}> names no set, and several are declared, so there is no default set")
        elif (processor := element.get("processor")) and processor not in declared.get(name, (processor,)):
            self._warn(
                element, f"the processor {processor} is not declared as an annotator of this {kind} set"
            )
        return name

    def _warn(self, element: Element, problem: str) -> None:
        if problem not in self._warned:
            self._warned.add(problem)
            warn(
                InputError.at(self._place, line_of(element), f"invalid FoLiA: {problem}. It was read anyway.")
            )
