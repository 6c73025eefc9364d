"""From people's versions of documents to the report."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
from msgspec.structs import replace

from annotator.analysis.agreement import breakdowns, coefficients, explaining
from annotator.analysis.agreement.answers import Aligned, Answers
from annotator.analysis.agreement.chains import chain_scores
from annotator.analysis.agreement.questions import NO_LABEL, questions
from annotator.analysis.agreement.report import Agreement, Breakdown, Comparison, Estimate, Row
from annotator.analysis.agreement.table import ENOUGH_UNITS, NONE, Floats, Sample, Table, bootstrap, ratio
from annotator.analysis.agreement.unitising import unitising_alpha
from annotator.analysis.alignment import align, stretches
from annotator.core.errors import AnnotatorError
from annotator.core.progress import Progress, silent, stage
from annotator.core.schema import Layer
from annotator.store.versions import Parallel

MOST_LABELS = 2_000
LabelDistances = Mapping[tuple[str, str], float]
Measure = Callable[[Table, Sample], Floats]


def measure(
    layer: Layer,
    people: list[str],
    parallels: Sequence[Parallel],
    distances: LabelDistances | None = None,
    progress: Progress = silent,
) -> Agreement:
    documents = []
    for number, parallel in enumerate(parallels):
        progress("Aligning", 0.3 * number / len(parallels))
        cases = align(parallel.versions)
        if cases or any(len(stretch.reviewers) > 1 for stretch in stretches(parallel.versions)):
            documents.append(Aligned(parallel, cases))
    every_case = [case for document in documents for case in document.cases]
    kinds = {case.kind for case in every_case}
    asked = [question for question in questions(layer, every_case) if kinds.intersection(question.kinds)]
    comparisons = []
    for step, question in enumerate(asked):
        report = stage(progress, 0.3 + 0.7 * step / len(asked), 0.3 + 0.7 * (step + 1) / len(asked))
        answers = Answers(question, len(people))
        for number, document in enumerate(documents):
            report("Comparing", 0.5 * number / len(documents))
            answers.add(number, document)
        if len(answers.codes) - 1 > MOST_LABELS:
            raise AnnotatorError(
                f"{question.title} of {layer.name} have {len(answers.codes) - 1:,} different "
                f"{question.subject}s, and agreement takes at most {MOST_LABELS:,}. Round or group them."
            )
        if answers.cases:
            comparisons.append(_compare(answers, documents, people, distances or {}, stage(report, 0.5, 1)))
    if comparisons and (found := comparisons[0].counts).partial + found.missed:
        remark = explaining.left_out(found, layer.noun)
        comparisons = [
            each if each.finds else replace(each, verdict=each.verdict + remark) for each in comparisons
        ]
    known = {label for comparison in comparisons for label in comparison.labels} | set(layer.labels)
    if comparisons and (unknown := sorted({label for pair in distances or () for label in pair} - known)):
        raise AnnotatorError(
            f"A distance is given for {unknown[0]!r}, which is no label here. Check its spelling."
        )
    return Agreement(layer.name, people, [document.parallel.entry.uid for document in documents], comparisons)


def _resampled(answers: Answers) -> tuple[Sample, str, int]:
    """Decisions in one document go together, so the largest unit of which there are enough is drawn."""
    documents = np.array([instance.document for instance in answers.instances], dtype=np.int64)
    within = {"document": 0, "paragraph": answers.passages, "place": [case.anchor for case in answers.cases]}
    for unit, places in within.items():  # noqa: B007 - the last one tried is the one used
        keys = (documents << 32) + np.array(places, dtype=np.int64)
        if (units := len(np.unique(keys))) >= ENOUGH_UNITS:
            break
    return bootstrap(keys), unit, units


def _compare(
    answers: Answers,
    documents: list[Aligned],
    people: list[str],
    distances: LabelDistances,
    progress: Progress,
) -> Comparison:
    question, labels, table = answers.question, list(answers.codes), answers.table()
    sample, unit, units = _resampled(answers)
    marked = table.either()
    positions = None if question.pooled else question.positions(labels[1:])
    progress("Resampling", 0)
    estimates = _overall(table, sample) if question.finds else {}
    if question.finds and question.kinds in (("whole",), ("mention",)):
        estimates["alpha_unitising"] = sample.estimate(
            unitising_alpha(answers, documents, sample), marked.instance
        )
    if labels[1:] != [NO_LABEL]:
        labelling = _labelling(table.both(), labels, positions, distances)
        if question.kinds == ("whole",) and question.pooled:
            labelling = {"label_agreement": coefficients.observed}
        estimates |= _estimated(labelling, table.both(), sample)
    if question.kinds == ("mention",):
        estimates |= chain_scores(answers, progress)
    counts = breakdowns.count(marked)[0]
    estimates |= _estimated({"suggestion_share": _suggestion_share}, marked, sample)
    if counts.shared_suggestions:
        estimates |= _estimated(
            {"unaided_kappa": coefficients.cohen_kappa}, marked.where(marked.shared == 0), sample
        )
    given = np.bincount(np.concatenate([marked.first, marked.second]), minlength=len(labels)).tolist()
    ranks = positions or [-count for count in given[1:]]
    order = sorted(range(1, len(labels)), key=lambda code: (ranks[code - 1], labels[code]))
    order.insert(0 if given[NONE] else len(order), NONE)
    places, tally = np.argsort(order), Counter(dict(zip(labels, given, strict=True)))
    entries = [document.parallel.entry for document in documents]
    document_of = np.array([instance.document for instance in answers.instances], dtype=np.int64)
    rows: dict[Breakdown, list[Row]] = {
        "label": breakdowns.by_label(marked, sample, labels, places),
        "document": breakdowns.by_document(marked, document_of, entries),
        "genre": breakdowns.by_genre(marked, sample, document_of, entries),
        "pair": breakdowns.by_pair(marked, sample, people),
    }
    return Comparison(
        *(question.name, question.title, counts, explaining.figures(estimates, question, people, tally)),
        verdict=explaining.verdict(estimates, counts, tally, people),
        method=explaining.method(unit, units, people, has_chains="conll" in estimates),
        labels=[labels[code] for code in order if code != NONE or given[NONE]],
        cells=breakdowns.cells(marked, places, is_folded=len(people) > 2),
        instances=answers.instances,
        breakdowns=rows,
    )


def _estimated(measures: Mapping[str, Measure], table: Table, sample: Sample) -> dict[str, Estimate]:
    return {
        name: sample.estimate(measure(table, sample), table.instance) if len(table.pair) else Estimate(None)
        for name, measure in measures.items()
    }


def _overall(table: Table, sample: Sample) -> dict[str, Estimate]:
    """Two people's figure does not depend on what a third marked; a figure for all of them does."""
    pairwise: dict[str, Measure] = {
        "cohen_kappa": coefficients.cohen_kappa,
        "f1": coefficients.f1,
        "observed_agreement": coefficients.observed,
        "bennett_s": coefficients.bennett_s,
        "span_f1": coefficients.finding_f1,
        "overlap_f1": partial(coefficients.finding_f1, is_lenient=True),
    }
    joint: dict[str, Measure] = {
        "fleiss_kappa": coefficients.fleiss_kappa,
        "alpha_nominal": coefficients.alpha,
    }
    return _estimated(pairwise, table.either(), sample) | _estimated(joint, table, sample)


def _labelling(
    table: Table, labels: list[str], positions: list[float] | None, distances: LabelDistances
) -> dict[str, Measure]:
    measures: dict[str, Measure] = {
        "label_kappa": coefficients.cohen_kappa,
        "label_agreement": coefficients.observed,
        "label_fleiss_kappa": coefficients.fleiss_kappa,
        "label_alpha": coefficients.alpha,
    }
    if positions and len(table.pair):
        # On a scale from 0 to 1, so that its unit has no say in what is too small to divide by.
        scale = np.array([positions[0], *positions])
        steps = coefficients.differences(scale / (np.ptp(scale) or 1))
        ranks = coefficients.differences(coefficients.mid_ranks(table, scale))
        measures |= {
            "weighted_kappa": partial(coefficients.cohen_kappa, distances=steps),
            "quadratic_kappa": partial(coefficients.cohen_kappa, distances=steps**2),
            "alpha_ordinal": partial(coefficients.alpha, distances=ranks**2),
            "alpha_interval": partial(coefficients.alpha, distances=steps**2),
        }
    if own := {pair: distance for pair, distance in distances.items() if set(pair) <= set(labels)}:
        custom = 1 - np.eye(len(labels))
        for (one, other), distance in own.items():
            first, second = labels.index(one), labels.index(other)
            custom[first, second] = custom[second, first] = distance
        measures |= {
            "weighted_kappa_custom": partial(coefficients.cohen_kappa, distances=custom),
            "alpha_custom": partial(coefficients.alpha, distances=custom),
        }
    return measures


def _suggestion_share(table: Table, sample: Sample) -> Floats:
    return ratio(
        sample.total(table.instance, table.shared), sample.total(table.instance, table.first == table.second)
    )
