"""Scoring a model against annotated documents."""

from collections.abc import Iterable, Iterator

from annotator.core.chains import clusters
from annotator.core.documents import Document, within
from annotator.core.errors import AnnotatorError
from annotator.core.items import Item, with_status
from annotator.core.progress import Progress, silent
from annotator.core.relabelling import up_to_date
from annotator.core.schema import get_layer
from annotator.core.spans import bridged
from annotator.jobs.predicting import predict
from annotator.jobs.whole_training import TextScores, evaluate_texts
from annotator.learning.chain_scores import ChainScores
from annotator.learning.metrics import Scores
from annotator.store.project import Project
from annotator.store.verdicts import judged_layers


def evaluate(
    gold: Iterable[Document],
    layer: str,
    *,
    project: Project | None = None,
    singletons: bool = False,
    jobs: int = 1,
    progress: Progress = silent,
) -> Scores | ChainScores | TextScores:
    """Score the starter model, or the project's, on the reviewed stretches of `gold`.

    Chains of one mention count only with `singletons`.
    """
    if judged := judged_layers().get(layer.lower()):
        return evaluate_texts(gold, judged, project, jobs, progress)
    schema = project.layer(layer) if project else get_layer(layer)
    name = schema.name
    documents = [document for document in gold if document.reviewed.get(name)]
    if not documents:
        raise AnnotatorError(
            f"The input holds no reviewed {name} to score against. Give files with gold annotations."
        )

    def pairs() -> Iterator[tuple[list[Item], list[Item]]]:
        predicted = predict(documents, [name], project=project, jobs=jobs, progress=progress)
        for document, ours in zip(documents, predicted, strict=True):
            reviewed = bridged(document.reviewed[name], document.text)
            wanted = [
                up_to_date(item, schema) for item in with_status(document.layers.get(name, ()), "accepted")
            ]
            yield within(wanted, reviewed), within(ours.layers[name], reviewed)

    if schema.shape == "chain":
        chain_scores = ChainScores(singletons)
        for wanted, offered in pairs():
            chain_scores.add(clusters(wanted), clusters(offered))
        return chain_scores
    scores = Scores(schema)
    for wanted, offered in pairs():
        scores.add(wanted, offered)
    return scores
