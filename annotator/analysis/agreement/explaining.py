"""What each figure is called, and what it means in plain words."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from annotator.analysis.agreement.questions import ROLESETS, WORDINGS, Question
from annotator.analysis.agreement.report import RESAMPLES, UNMARKED, Counts, Estimate, Figure, Topic
from annotator.core.people import MODELS, PROJECT_MODEL
from annotator.core.wording import coefficient, counted, percent

_BANDS = ((0.8, "almost perfect"), (0.6, "substantial"), (0.4, "moderate"), (0.2, "fair"), (0, "slight"))
_SHARES = ("observed_agreement", "label_agreement", "suggestion_share")
_NEED_LABELS = ("cohen_kappa", "fleiss_kappa", "alpha_nominal", "bennett_s", "unaided_kappa")
_BOTH = "Where both marked the same {noun}"
_SENTENCES: dict[Topic, dict[str, tuple[str, str]]] = {
    "chains": {
        "conll": ("CoNLL F1", "By the mean of the three usual chain scores, the chains are {share} alike."),
        "muc": ("MUC", "{share} of the links that hold one person's chains together are in another's too."),
        "b_cubed": ("B-cubed", "A mention's chain overlaps its chain in another's work by about {share}."),
        "ceaf_e": ("CEAF-e", "Paired off one to one, the entities are {share} alike."),
        "lea": ("LEA", "{share} of the links within entities are shared, with large entities weighing more."),
    },
    "overall": {
        "cohen_kappa": (
            "Cohen's kappa",
            "Corrected for chance, agreement on every {noun} that either marked is {band}.",
        ),
        "f1": (
            "F1 with labels",
            "{share} of one person's {noun}s have the same place and {subject} in another's work.",
        ),
        "observed_agreement": ("Raw agreement", "They agree on {share} of the cases, chance included."),
        "fleiss_kappa": (
            "Fleiss' kappa",
            "With chance taken from everyone's answers together, it is {band}.",
        ),
        "alpha_nominal": (
            "Krippendorff's alpha",
            "With every disagreement weighing the same, the data {trust}.",
        ),
        "alpha_unitising": (
            "Unitising alpha",
            "Letter by letter, with credit for overlap and for text left unmarked, the data {trust}.",
        ),
        "bennett_s": (
            "Bennett's S",
            "If all answers were equally likely by chance, agreement would be {band}.",
        ),
    },
    "finding": {
        "span_f1": ("F1", "Another person marked exactly the same words for {share} of the {noun}s."),
        "overlap_f1": (
            "F1 with overlap",
            "If overlapping words will do, {share} of the {noun}s were found by both.",
        ),
    },
    "labelling": {
        "weighted_kappa": (
            "Weighted kappa",
            "With a near miss counting less than a far one, agreement is {band}.",
        ),
        "alpha_ordinal": ("Ordinal alpha", "Going by the order of the scale alone, the data {trust}."),
        "label_kappa": ("Cohen's kappa", _BOTH + ", agreement on its {subject} is {band}."),
        "label_agreement": (
            "Raw agreement",
            _BOTH + ", they gave it the same {subject} in {share} of cases.",
        ),
        "label_fleiss_kappa": (
            "Fleiss' kappa",
            "With chance taken from everyone's answers together, it is {band}.",
        ),
        "label_alpha": ("Nominal alpha", "With every other {subject} equally wrong, the data {trust}."),
        "quadratic_kappa": (
            "Quadratic kappa",
            "With distances squared, so that far misses tell, it is {band}.",
        ),
        "alpha_interval": ("Interval alpha", "Taking the steps of the scale as equal, the data {trust}."),
        "weighted_kappa_custom": ("Kappa with your distances", "With your distances, agreement is {band}."),
        "alpha_custom": ("Alpha with your distances", "With your distances, the data {trust}."),
    },
    "suggestions": {
        "suggestion_share": (
            "Share",
            "{share} of the agreement is two people accepting the same suggestion.",
        ),
        "unaided_kappa": ("Kappa without them", "On the remaining, harder cases, agreement is {band}."),
    },
}
_NO_CREDIT = "it gives no credit for what both left unmarked"
_UNDEFINED = "Undefined: there is no such case, or only one answer was ever given."


def band(kappa: float) -> str:
    """Landis and Koch's."""
    return next((name for floor, name in _BANDS if kappa > floor), "poor")


def _trust(alpha: float) -> str:
    """By Krippendorff's thresholds."""
    if alpha >= 0.8:
        return "can be relied on"
    return "allow tentative conclusions" if alpha >= 0.667 else "are not yet reliable"


def figures(
    estimates: dict[str, Estimate], question: Question, people: list[str], given: Counter[str]
) -> list[Figure]:
    """By topic, the most telling first. `given` counts the answers."""
    made = [
        Figure(
            name,
            title,
            topic,
            estimates[name],
            _meaning(name, sentence, estimates[name], question, people),
            name in _SHARES,
        )
        for topic, sentences in _SENTENCES.items()
        for name, (title, sentence) in sentences.items()
        if name in estimates
    ]
    if _is_only_finding(given):
        better = "alpha_unitising" if "alpha_unitising" in estimates else "f1"
        made.sort(key=lambda figure: figure.name != better)
        void = f"With one label this says little, since {_NO_CREDIT}."
        made = [replace(each, meaning=void) if each.name in _NEED_LABELS else each for each in made]
    return made


def _meaning(name: str, sentence: str, estimate: Estimate, question: Question, people: list[str]) -> str:
    if (value := estimate.value) is None:
        return _UNDEFINED
    if name == "suggestion_share" and not value:
        return "No agreement is on record as coming from a shared suggestion."
    if name == "suggestion_share" and any(person in MODELS for person in people):
        sentence = "{share} of the agreement is people accepting a model's suggestion."
    words = {"noun": question.noun, "subject": question.subject, "share": percent(value)}
    return sentence.format(band=band(value), trust=_trust(value), **words)


def _is_only_finding(given: Counter[str]) -> bool:
    """With one label and no count of what both left unmarked, kappa cannot rise above zero."""
    return bool(given[UNMARKED]) and len((+given).keys() - {UNMARKED, ROLESETS[1], WORDINGS[1]}) == 1


def verdict(estimates: dict[str, Estimate], counts: Counts, given: Counter[str], people: list[str]) -> str:
    """The conclusion, and whatever should make a reader wary of it."""
    said = []
    if "conll" in estimates:
        said.append(f"Their chains agree at a CoNLL F1 of {coefficient(estimates['conll'].value)}.")
    elif "f1" in estimates and not _is_only_finding(given):
        said.append(f"F1 with labels is {coefficient(estimates['f1'].value)}.")
    said += _on_kappa(estimates, counts, given)
    if counts.shared_suggestions:
        share, rest = counts.shared_suggestions / counts.agreed, estimates["unaided_kappa"].value
        is_telling = rest is not None and not _is_only_finding(given)
        said.append(
            f"Shared suggestions make up {percent(share)} of the agreement, which flatters it"
            + (f": without those cases kappa is {coefficient(rest)}." if is_telling else ".")
        )
    if PROJECT_MODEL in people:
        said.append("The project's model may have learnt from this very work.")
    if counts.cases < 100:
        said.append(f"With only {counted(counts.cases, 'case')}, take it as a rough figure.")
    return " ".join(said)


def _on_kappa(estimates: dict[str, Estimate], counts: Counts, given: Counter[str]) -> Iterator[str]:
    kappa = next(
        estimates[name] for name in ("cohen_kappa", "weighted_kappa", "label_kappa") if name in estimates
    )
    raw = f"Raw agreement is {percent(counts.agreed / counts.cases)}."
    if kappa.value is None:
        yield f"Kappa is undefined, because they used one and the same label throughout. {raw}"
        return
    if _is_only_finding(given):
        yield f"F1 is {coefficient(estimates['f1'].value)}."
        yield f"With one label kappa says little, since {_NO_CREDIT}."
        return
    yield f"On Landis and Koch's scale, kappa is {band(kappa.value)}."
    if kappa.low is not None and kappa.high is not None and band(kappa.low) != band(kappa.high):
        yield f"The interval reaches from {band(kappa.low)} to {band(kappa.high)}."
    label, count = given.most_common(1)[0]
    if (share := count / given.total()) > 0.75 and counts.agreed < counts.cases:
        named = f"“{label}”" if label[:1].islower() else label  # Or it would not read as a name.
        yield f"{named} makes up {percent(share)} of the labels, which drags kappa down. {raw}"
    elif counts.marked_by_one > max(2 * counts.labelled_differently, counts.cases / 10):
        yield f"They differ mostly on what to mark. Kappa is strict about that: {_NO_CREDIT}."


def left_out(found: Counts, noun: str) -> str:
    """For a question that is asked only where both marked something."""
    return f" Only {noun}s that both marked count here: {found.beside('finding')}."


def method(unit: str, units: int, people: list[str], *, has_chains: bool) -> str:
    pooled = "what both reviewed" if len(people) == 2 else "every two people, on what both reviewed"
    drawn = counted(units, unit) + ", or of entities for chain scores" * (has_chains and unit != "document")
    return f"Pooled over {pooled}. Intervals hold 95% of {RESAMPLES:,} resamples of {drawn}."
