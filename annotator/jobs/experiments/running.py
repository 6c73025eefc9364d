"""Running an experiment on a project."""

import time
from collections.abc import Sequence
from hashlib import sha256

import msgspec
from msgspec.structs import replace
from threadpoolctl import threadpool_limits

from annotator.core.errors import AnnotatorError
from annotator.core.items import now, places
from annotator.core.progress import Progress, silent, stage
from annotator.core.schema import Layer
from annotator.core.version import VERSION
from annotator.jobs.courses import Unit, reviewed_units, size
from annotator.jobs.experiments.checking import checked_plan
from annotator.jobs.experiments.extrinsic import extrinsic_test
from annotator.jobs.experiments.features import features_of
from annotator.jobs.experiments.inputs import gold_layers
from annotator.jobs.experiments.layer_task import LayerTask
from annotator.jobs.experiments.runs import Run, save_run, saved_runs
from annotator.learning.experiments.plans import PROTOCOLS, Plan
from annotator.learning.experiments.protocols import conduct, require_enough
from annotator.store.assessments import SCALE
from annotator.store.project import Project


def _checked(plan: Plan) -> Plan:
    plan = checked_plan(plan, plan.lang)
    about = PROTOCOLS[plan.protocol]
    if unfit := [learner for learner in plan.learners if learner not in about.allowed]:
        raise AnnotatorError(
            f"The learner {unfit[0]} cannot take part in the protocol {plan.protocol}. "
            f"Choose from: {', '.join(about.allowed)}."
        )
    return replace(plan, learners=tuple(dict.fromkeys(plan.learners or about.learners)))


def _fingerprint(units: Sequence[Unit]) -> str:
    digest = sha256()
    for unit in units:
        items = sorted((place, item.label, str(item.values)) for place, item in places(unit.items))
        chains = [item.parent for item in unit.items if item.parent]
        numbers = {chain: number for number, chain in enumerate(dict.fromkeys(chains))}
        tokens = [sentence.tokens for sentence in unit.sentences]
        digest.update(msgspec.json.encode([unit.genre, tokens, items, [numbers[each] for each in chains]]))
    return digest.hexdigest()[:16]


def run_experiment(project: Project, plan: Plan, progress: Progress = silent) -> Run:
    """Run a protocol on everyone's reviewed work, and save the result. The models in use are not touched."""
    if plan.layer.lower() == SCALE:
        raise AnnotatorError(
            "Readability has experiments of its own. See `annotator readability experiment -h`."
        )
    started, plan, layer = time.monotonic(), _checked(plan), project.layer(plan.layer)
    project.db.require_writable()
    run = (_on_simplified if plan.protocol == "simplified" else _on_reviewed)(
        project, layer, replace(plan, layer=layer.name), progress
    )
    run.seconds = round(time.monotonic() - started, 1)
    if earlier := next((each for each in saved_runs(project) if each.plan == run.plan), None):
        state = "is the same" if earlier.fingerprint == run.fingerprint else "has changed"
        run.notes.append(f"Run {earlier.number} had these settings too; the reviewed work {state}.")
    save_run(project, run)
    return run


def _on_simplified(project: Project, layer: Layer, plan: Plan, progress: Progress) -> Run:
    found = extrinsic_test(project, layer, plan, progress)._asdict()
    plan = replace(plan, lang=found.pop("lang"))
    return Run(time=now(), version=VERSION, plan=plan, measure="F1", searches=[], **found)


def _on_reviewed(project: Project, layer: Layer, plan: Plan, progress: Progress) -> Run:
    languages = reviewed_units(project, layer, plan.lang or None, stage(progress, 0, 0.05))
    lang = max(languages, key=lambda code: size(languages[code]))
    plan, units = replace(plan, lang=lang), languages[lang]
    require_enough(size(units))
    with threadpool_limits(1):
        inputs = features_of(layer.name).inputs if plan.protocol == "inputs" else ()
        task = LayerTask(layer, units, plan, gold_layers(project, units, inputs), stage(progress, 0.05, 0.1))
        findings = conduct(task, plan, stage(progress, 0.1, 1))
    return Run(
        time=now(),
        version=VERSION,
        plan=plan,
        sentences=size(units),
        documents=len({piece.document for piece in task.pieces}),
        fingerprint=_fingerprint(units),
        measure=task.measure_name,
        outcomes=findings.outcomes,
        searches=findings.searches,
        notes=[*task.notes, *findings.notes],
    )
