"""The simplification layer of a whole document."""

from collections.abc import Mapping, Sequence

from annotator.analysis.rewrites.pairs import INPUTS, project_options
from annotator.analysis.simplification.engine import simplify
from annotator.analysis.simplification.results import Options
from annotator.core.documents import Document, by_sentence
from annotator.core.items import Item
from annotator.core.schema import derived_layers
from annotator.core.sentences import Sentence
from annotator.store.project import Project


class Deriver:
    """Follows the project's switches, if there is a project."""

    def __init__(self, project: Project | None) -> None:
        self._options = project_options(project) if project else Options()
        usual = derived_layers()["simplification"].derived_from
        self.sources = INPUTS if self._options.spans == "clauses" else usual

    def derive(
        self, document: Document, sentences: Sequence[Sentence], layers: Mapping[str, list[Item]]
    ) -> list[Item]:
        """A suggestion for each sentence that changes."""
        signs, clauses = (
            by_sentence(sentences, layers[name] if name in self.sources else []) for name in INPUTS
        )
        results = (
            simplify(document.text, own.sentence, own.items, spans.items, document.lang, self._options)
            for own, spans in zip(signs, clauses, strict=True)
        )
        return [result.as_item() for result in results if result.step]
