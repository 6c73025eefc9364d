"""What each figure is called, and what it means in plain words."""

from collections import Counter

from annotator.analysis.agreement.questions import Question
from annotator.analysis.agreement.report import RESAMPLES, UNMARKED, Counts, Estimate, Figure, Topic
from annotator.core.people import MODELS, PROJECT_MODEL
from annotator.core.wording import coefficient, counted, percent

_BANDS = ((0.8, "almost perfect"), (0.6, "substantial"), (0.4, "moderate"), (0.2, "fair"), (0, "slight"))
_SHARES = ("observed_agreement", "label_agreement", "suggestion_share")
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
            "Agreement beyond chance is {band}, over every {noun} that either marked.",
        ),
        "f1": ("F1", "{share} of one person's {noun}s have the same place and {subject} in another's work."),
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
_UNDEFINED = "Undefined: there is no such case, or only one answer was ever given."


def band(kappa: float) -> str:
    """Landis and Koch's."""
    return next((name for floor, name in _BANDS if kappa > floor), "no better than chance")


def _trust(alpha: float) -> str:
    """By Krippendorff's thresholds."""
    if alpha >= 0.8:
        return "can be relied on"
    return "allow tentative conclusions" if alpha >= 0.667 else "are not yet reliable"


def figures(estimates: dict[str, Estimate], question: Question, people: list[str]) -> list[Figure]:
    made = []
    for topic, sentences in _SENTENCES.items():
        for name, (title, sentence) in sentences.items():
            if estimate := estimates.get(name):
                value = estimate.value
                words = {"noun": question.noun, "subject": question.subject, "share": percent(value)}
                meaning = (
                    _UNDEFINED
                    if value is None
                    else sentence.format(band=band(value), trust=_trust(value), **words)
                )
                if any(person in MODELS for person in people):
                    meaning = meaning.replace("two people accepting the same", "people accepting a model's")
                made.append(Figure(name, title, topic, estimate, meaning, name in _SHARES))
    return made


def verdict(estimates: dict[str, Estimate], counts: Counts, given: Counter[str], people: list[str]) -> str:
    """The conclusion, and whatever should make a reader wary of it. `given` counts the answers."""
    names = ("cohen_kappa", "weighted_kappa", "label_kappa")
    kappa = next(estimates[name] for name in names if name in estimates)
    raw = f"Raw agreement is {percent(counts.agreed / counts.cases)}."
    if kappa.value is None:
        said = [f"Kappa is undefined, because they used one and the same label throughout. {raw}"]
    else:
        said = [f"On Landis and Koch's scale, agreement is {band(kappa.value)}."]
        if kappa.low is not None and kappa.high is not None and band(kappa.low) != band(kappa.high):
            said.append(f"The interval reaches from {band(kappa.low)} to {band(kappa.high)}.")
        label, count = given.most_common(1)[0]
        if (share := count / given.total()) > 0.75 and counts.agreed < counts.cases:
            said.append(f"{label} makes up {percent(share)} of the labels, which drags kappa down. {raw}")
        elif given[UNMARKED] > 2 * counts.labelled_differently and counts.marked_by_one > counts.cases / 10:
            said.append("They differ more on what to mark than on what to call it.")
    if "conll" in estimates:
        said.append(f"Their chains agree at a CoNLL F1 of {coefficient(estimates['conll'].value)}.")
    if counts.shared_suggestions:
        share, rest = counts.shared_suggestions / counts.agreed, estimates["unaided_kappa"].value
        said.append(
            f"Shared suggestions make up {percent(share)} of the agreement, which flatters it"
            + ("." if rest is None else f": without those cases kappa is {coefficient(rest)}.")
        )
    if PROJECT_MODEL in people:
        said.append("The project's model may have learnt from this very work.")
    if counts.cases < 100:
        said.append(f"With only {counted(counts.cases, 'case')}, take it as a rough figure.")
    return " ".join(said)


def left_out(found: Counts, noun: str) -> str:
    """For a question that is asked only where both marked something."""
    return f" Only {noun}s that both marked count here: {found.beside('finding')}."


def method(unit: str, units: int, people: list[str]) -> str:
    pooled = "what both reviewed" if len(people) == 2 else "every two people, on what both reviewed"
    return f"Pooled over {pooled}. Intervals hold 95% of {RESAMPLES:,} resamples of {counted(units, unit)}."
