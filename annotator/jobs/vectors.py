"""A layer's instances out, as vectors for TiMBL."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path

from annotator.core.documents import Document, Excerpt, by_sentence, reviewed_examples, reviewed_excerpt
from annotator.core.errors import AnnotatorError
from annotator.core.schema import derived_layers
from annotator.core.vectors import Vector
from annotator.core.wording import counted
from annotator.formats import Format


def export_vectors(
    documents: list[Document],
    parsed: Callable[[list[Document]], Iterable[Document]],
    path: Path,
    format: Format,
    layer: str | None,
    suggestions: bool,
) -> list[str]:
    if layer and layer.lower() == "readability":
        command = "annotator readability table PROJECT --format timbl -o FILE"
        raise AnnotatorError(f"The features of readability are a table. Write it with `{command}`.")
    holders = {name: each for each in documents for name, items in each.layers.items() if items}
    present = [
        schema for name in holders if name not in derived_layers() and (schema := holders[name].schema(name))
    ]
    if len(present) > 1:
        names = ", ".join(schema.name for schema in present)
        raise AnnotatorError(f"TiMBL vectors are of one layer. Choose one with --layer: {names}.")
    nothing = AnnotatorError(
        f"There are no reviewed {(layer or 'annotations').lower()} to make vectors of. "
        "Review some sentences, or ask for suggestions to be included (--suggestions)."
    )
    if not present:
        raise nothing
    from annotator.formats.timbl import side_file, write_vectors
    from annotator.layers import load_learner

    (schema,) = present
    name = schema.name
    documents = [document for document in documents if name in document.layers]
    learner = cache(lambda lang: load_learner(schema, lang))

    def vectors(document: Document) -> Iterator[Vector]:
        sentences, items = document.sentences, document.layers[name]
        work: object
        if schema.is_whole:
            work = Excerpt(sentences, items) if suggestions else reviewed_excerpt(document, name)
        else:
            work = by_sentence(sentences, items) if suggestions else reviewed_examples(document, name)
        yield from learner(document.lang).vectors(work)

    instances = ((document, vector) for document in parsed(documents) for vector in vectors(document))
    if (first := next(instances, None)) is None:
        raise nothing
    rows = write_vectors(chain([first], instances), learner(first[0].lang).feature_names, path, format.name)
    return [
        f"{side_file(path).name} names the features and traces the {counted(rows, 'row')} to their sentences."
    ]
