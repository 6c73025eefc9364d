"""A run in words, in tables and in files: the same for the command and the window."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import msgspec

from annotator.core.languages import LANGUAGES
from annotator.core.wording import counted, percent
from annotator.formats.files import destination, writing
from annotator.formats.spreadsheets import write_spreadsheet
from annotator.jobs.experiments import contrasts
from annotator.jobs.experiments.runs import Run
from annotator.learning.experiments import plans
from annotator.learning.experiments.plans import LEARNERS, PROTOCOLS, Difference, Outcome

KEY = (
    "Intervals hold 95% of 3,000 bootstrap samples. * marks a difference that chance is unlikely to explain "
    "(paired bootstrap, p < 0.05, corrected for the number of comparisons)."
)


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    """A name, and then figures."""


def title(run: Run) -> str:
    return f"{PROTOCOLS[run.plan.protocol].title}: {run.plan.layer}, {LANGUAGES[run.plan.lang]}"


def settings(run: Run) -> str:
    plan = run.plan
    parts = [f"{counted(run.sentences, 'sentence')} in {counted(run.documents, 'document')}"]
    parts += ["only those that simplifying changes" if run.contrast else f"up to {plan.folds} folds"]
    parts.append(f"seed {plan.seed}")
    if "ib1" in plan.learners:
        memory = plan.memory
        parts.append(f"IB1 with k = {memory.k}, {memory.metric}, {memory.weighting}, {memory.voting}")
    if "linear" in plan.learners:
        parts.append(f"penalty {plan.penalty:g}")
    if plan.protocol == "search":
        parts.append(f"population {plan.population}, up to {counted(plan.generations, 'generation')}")
    return " · ".join(parts)


def _figure(share: float) -> str:
    return f"{100 * share:.1f}"


def _star(difference: Difference | None) -> str:
    return "*" if difference and difference.is_significant else ""


def _change(difference: Difference) -> str:
    points = abs(round(100 * difference.gain, 1))
    if not points:
        return "no different"
    doubt = "" if difference.is_significant else ", which may be chance"
    return f"{points} points {'better' if difference.gain > 0 else 'worse'}{doubt}"


def _on_learners(run: Run) -> str:
    first, *others = run.outcomes
    said = [f"{LEARNERS[first.learner]}: {run.measure} {percent(first.score)} on held-out text."]
    said += [f"{LEARNERS[each.learner]}: {_change(each.difference)}." for each in others if each.difference]
    return " ".join(said)


def _on_genres(own: Sequence[Outcome]) -> str:
    means = {name: fmean(each.score for each in own if each.condition == name) for name in plans.GRID}
    clear = [each for each in own if each.condition in plans.GRID and _star(each.difference)]
    return (
        f"Averaged over genres, learning from a text's own genre scores {percent(means[plans.OWN])}, from as "
        f"much of other genres {percent(means[plans.OTHER])}, from a mix {percent(means[plans.MIXED])}, and "
        f"from everything {percent(means[plans.EVERYTHING])}. "
        + ("Starred differences are beyond chance." if clear else "Any of the differences may be chance.")
    )


def _on_curve(own: Sequence[Outcome]) -> str:
    last = own[-1]
    said = f"With {last.condition} it scores {percent(last.score)}"
    if not last.difference:
        return f"{said}. A curve takes more reviewed text."
    is_rising = last.difference.is_significant and last.difference.gain > 0
    advice = "More reviewing should still pay." if is_rising else "The last step brought no clear gain."
    return f"{said}; against {last.difference.against} that is {_change(last.difference)}. {advice}"


def _on_ablation(own: Sequence[Outcome]) -> str:
    without = [each for each in own if each.condition.startswith(plans.WITHOUT)]
    worst, best = (pick(without, key=lambda each: each.score) for pick in (min, max))
    said = [f"With all features it scores {percent(own[0].score)}."]
    for each, shows, opening in (
        (worst, worst.score < own[0].score, "It leans most on"),
        (best, best.score > own[0].score, "It has least use for"),
    ):
        if shows and each.difference:
            name = each.condition.removeprefix(plans.WITHOUT)
            said.append(f"{opening} “{name}”: without, it is {_change(each.difference)}.")
    return " ".join(said)


def _on_inputs(own: Sequence[Outcome]) -> str:
    difference = next(each.difference for each in own if each.condition == plans.PREDICTED)
    assert difference
    return (
        f"With gold input it scores {percent(own[0].score)}. With predicted input, as on new text, "
        f"it is {_change(difference)}."
    )


def _on_search(own: Sequence[Outcome]) -> str:
    after = own[-1]
    assert after.difference
    return (
        f"On {counted(after.tested_on, 'sentence')} that the search never saw, its best setup scores "
        f"{percent(after.score)}. Against the setup that it began with, that is {_change(after.difference)}."
    )


_VERDICTS: dict[str, Callable[[Sequence[Outcome]], str]] = {
    "genres": _on_genres,
    "curve": _on_curve,
    "ablation": _on_ablation,
    "inputs": _on_inputs,
    "search": _on_search,
}


def by_learner(run: Run) -> dict[str, list[Outcome]]:
    return {
        LEARNERS[name]: [each for each in run.outcomes if each.learner == name] for name in run.plan.learners
    }


def verdict(run: Run) -> str:
    """What the result means, in a few plain sentences."""
    if run.contrast:
        gap = run.outcomes[-1].difference if run.outcomes else None
        scored = f" {run.measure} on simplified text is {_change(gap)}." if gap else ""
        return contrasts.verdict(run.contrast) + scored
    if run.plan.protocol not in _VERDICTS:
        return _on_learners(run)
    say = _VERDICTS[run.plan.protocol]
    return "\n".join(f"{learner}. {say(own)}" for learner, own in by_learner(run).items())


def _scores(run: Run, heading: str, outcomes: Sequence[Outcome]) -> Table:
    header = ["", "Learnt from", "Precision", "Recall", run.measure, "Interval", "Difference", "p"]
    rows = []
    for each in outcomes:
        row = [each.condition or LEARNERS[each.learner], f"{each.trained_on:,}"]
        row += [*map(_figure, (each.precision, each.recall, each.score))]
        row.append(f"{_figure(each.low)}–{_figure(each.high)}")
        if gap := each.difference:
            p = "<0.001" if gap.p < 0.001 else f"{gap.p:.3f}"
            row += [f"{round(100 * gap.gain, 1) + 0.0:+.1f}{_star(gap)}", p]
        rows.append(row + [""] * (len(header) - len(row)))
    return Table(heading, header, rows)


def _grids(run: Run, learner: str, outcomes: Sequence[Outcome]) -> list[Table]:
    cells = {(each.condition, each.genre): _figure(each.score) + _star(each.difference) for each in outcomes}
    genres = list(dict.fromkeys(each.genre for each in outcomes))
    cells |= {(plans.ONLY + genre, genre): cells[plans.OWN, genre] for genre in genres}
    grids: dict[str, Sequence[str]] = {f"{learner}: {run.measure} by the genre tested": plans.GRID}
    if len(genres) > 2:
        grids[f"{learner}: from one genre to another"] = tuple(plans.ONLY + genre for genre in genres)
    return [
        Table(heading, ["Learnt from", *genres], [[row, *(cells[row, g] for g in genres)] for row in rows])
        for heading, rows in grids.items()
    ]


def remarks(run: Run) -> list[str]:
    return [*run.notes, KEY] if run.outcomes else run.notes


def tables(run: Run) -> list[Table]:
    if run.contrast:
        heading, header, rows = _scores(run, "On the reviewed sentences", run.outcomes)
        scores = Table(heading, [header[0], *header[2:]], [[row[0], *row[2:]] for row in rows])
        return [Table("By label", *contrasts.by_label(run.contrast))] + [scores] * bool(rows)
    if run.plan.protocol == "cross-validation":
        return [_scores(run, "Scores", run.outcomes)]
    found = []
    for learner, own in by_learner(run).items():
        found += _grids(run, learner, own) if run.plan.protocol == "genres" else [_scores(run, learner, own)]
    for search in run.searches:
        rows = [[name, str(value), ""] for name, value in search.options.items()]
        rows += [
            [name, "on" if name in search.chosen else "off", f"{share:.0%}"]
            for name, share in search.shares.items()
        ]
        heading = f"{LEARNERS[search.learner]}: the best of {counted(search.tried, 'setup')}"
        found.append(Table(heading, ["", "Best setup", "On among the fittest"], rows))
    return found


def as_json(run: Run) -> bytes:
    return msgspec.json.encode(msgspec.to_builtins(run) | {"verdict": verdict(run)})


def _score_rows(run: Run) -> Iterator[Sequence[object]]:
    own, compared = Outcome.__struct_fields__[:-1], Difference.__struct_fields__
    shared = {"run": run.number, "measure": run.measure}
    shared |= {name: getattr(run.plan, name) for name in ("protocol", "layer", "lang", "folds", "seed")}
    yield [*shared, *own, "against", "gain", "gain_low", "gain_high", "p"]
    for each in run.outcomes:
        row = [*shared.values(), *(getattr(each, name) for name in own)]
        yield [*row, *(getattr(each.difference, name, "") for name in compared)]


def check_destination(path: Path) -> None:
    destination(path, ".csv", ".json")


def write_run(run: Run, path: Path) -> None:
    """CSV has a row for each score, or for each difference between two texts; JSON has everything."""
    check_destination(path)
    if path.suffix.lower() == ".csv":
        write_spreadsheet(contrasts.rows(run.contrast) if run.contrast else _score_rows(run), path)
        return
    with writing(path) as stream:
        stream.write(msgspec.json.format(as_json(run)))
