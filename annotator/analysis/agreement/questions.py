"""What people are compared on, for each shape of layer."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from math import isfinite
from typing import Any, NamedTuple

from annotator.analysis.alignment import Case, Kind
from annotator.core.items import Item
from annotator.core.opinions import POLARITIES, polarity
from annotator.core.schema import Layer

NO_LABEL, NO_VALUE = "(no label)", "(not set)"
ROLESETS, WORDINGS = ("predicate", "other roleset"), ("simplified", "other wording")
STARTS, REFERS, ELSEWHERE = "starts a chain", "refers back", "to another"
_POLARITY_SCALE = {name: float(step) for step, name in enumerate(POLARITIES, -2)} | {"conflict": 0.0}
_MOST_CHOICES = 20
"""A value that is no number and takes more forms than this is free text, and is not compared."""
_NO_ANSWERS = ("lemma", "flags", "notes")
"""Values that the program or a format keeps with an item."""


def _label(item: Item) -> str:
    return item.label or NO_LABEL


def _took_label(item: Item) -> bool:
    """A model that stands in as an annotator always does."""
    proposal = item.suggestion
    if proposal is None or item.status == "suggested":
        return proposal is not None
    return proposal.fragments == item.fragments and proposal.label == item.label


def _took_mention(item: Item) -> bool:
    """Only one that was put in another chain has a suggested label."""
    proposal = item.suggestion
    return _took_label(item) or bool(proposal and not proposal.label and proposal.fragments == item.fragments)


def _took_polarity(item: Item) -> bool:
    ranking = item.suggestion.polarities if item.suggestion else ()
    return item.status == "suggested" or bool(ranking and ranking[0][0] == polarity(item))


def _wording(item: Item) -> str:
    return " ".join(map(str, item.values.get("sentences") or ())) or NO_LABEL


def _took_wording(item: Item) -> bool:
    return bool(item.suggestion) and not (item.values.get("edited") or item.values.get("undone"))


class Question(NamedTuple):
    name: str
    title: str
    noun: str
    kinds: tuple[Kind, ...]
    answer: Callable[[Item], str | None] = _label
    """None leaves the person out of this case."""
    subject: str = "label"
    """What an answer is called."""
    finds: bool = True
    """Whether marking nothing is an answer too. If not, only those who marked a place are compared."""
    needs_parent: bool = False
    """Whether a part is compared only among those who marked what it belongs to."""
    pooled: tuple[str, str] | None = None
    """For rolesets and wordings, the one category that they share and the column for another answer.

    As thousands of categories they would make chance agreement look like none.
    """
    scale: dict[str, float] | None = None
    """Where each answer lies. Answers that are all numbers need none."""
    took_suggestion: Callable[[Item], bool] = _took_label

    def positions(self, answers: Iterable[str]) -> list[float] | None:
        """Of the answers on their scale, if they are on one."""
        found = [self.scale.get(answer) if self.scale else _number(answer) for answer in answers]
        known = [position for position in found if position is not None]
        return known if known and len(known) == len(found) else None


def questions(layer: Layer, cases: list[Case]) -> list[Question]:
    """Those without any case are dropped later. The first that has one speaks for the layer."""
    links = Question("links", "Links", "link", ("link",))
    mentions = Question(
        "mentions", "Mentions", "mention", ("mention",), subject="antecedent", took_suggestion=_took_mention
    )
    if layer.shape == "predicate":
        return [
            Question("all", "Predicates and arguments", "span", ("whole", "part"), pooled=ROLESETS),
            Question("predicates", "Predicates", "predicate", ("whole",), subject="roleset", pooled=ROLESETS),
            Question("arguments", "Arguments", "argument", ("part",), subject="role", needs_parent=True),
        ]
    if layer.shape == "opinion":
        polar = partial(
            Question, answer=lambda item: polarity(item) or None, subject="polarity", scale=_POLARITY_SCALE
        )
        return [
            Question("targets", "Targets", "target", ("whole",), subject="category"),
            polar("polarity", "Polarity", "target", ("whole",), finds=False, took_suggestion=_took_polarity),
            polar("expressions", "Expressions", "expression", ("part",), needs_parent=True),
        ]
    if layer.shape == "rewrite":
        wordings = Question("wordings", "Wordings", "sentence", ("whole",), _wording, "wording")
        return [wordings._replace(pooled=WORDINGS, took_suggestion=_took_wording)]
    if layer.shape == "chain":
        return [mentions, links._replace(title="Other links")]
    is_rated = layer.shape == "judgement" and any(_number(name) is None for name in layer.labels)
    scale = {name: float(step) for step, name in enumerate(layer.labels)} if is_rated else None
    asked = [
        Question("spans", f"{layer.noun.capitalize()}s", layer.noun, ("whole",), scale=scale),
        mentions,
        Question("parts", "Parts", "part", ("part",), needs_parent=True),
        links,
    ]
    wholes = [case for case in cases if case.kind == "whole"]
    items = [item for case in wholes for item in case.items if item]
    values = list(_value_questions(layer, items, is_stacked=not all(case.is_first for case in wholes)))
    is_unlabelled = not any(item.label for item in items)
    if values and is_unlabelled and all(item.target for item in items):
        return values  # Judgements of something named: to have judged different things is no disagreement.
    is_only_rated = is_unlabelled and all(len(case.markers) == len(case.reviewers) for case in cases)
    if layer.shape == "link" and any(case.kind == "link" for case in cases):
        return [*asked, Question("all", "Spans and relations", "item", ("whole", "link")), *values]
    return values + asked if is_only_rated else asked + values


def _value_questions(layer: Layer, items: list[Item], *, is_stacked: bool) -> Iterator[Question]:
    """Ratings, and attributes such as brat's. Where a span has several items, each label is a criterion."""
    forms: dict[str, set[str]] = {}
    labels: dict[str, set[str]] = {}
    for item in items:
        for key, value in _flat(item.values).items() if item.values else ():
            forms.setdefault(key, set()).add(value)
            labels.setdefault(key, set()).add(item.label)
    for key, given in sorted(forms.items()):
        is_rating = all(_number(value) is not None for value in given)
        if not is_rating and len(given) > _MOST_CHOICES:
            continue
        is_split = is_rating and is_stacked and 1 < len(labels[key]) <= _MOST_CHOICES
        for label in sorted(labels[key]) if is_split else [None]:
            name = f"{label} {key}" if label else key
            yield Question(
                *(f"value:{name}", name[:1].upper() + name[1:], layer.noun, ("whole",)),
                answer=_value(key, label, None if is_rating else NO_VALUE),
                subject="rating" if is_rating else "value",
                finds=False,
                took_suggestion=lambda item: item.status == "suggested",
            )


def _value(key: str, label: str | None, default: str | None) -> Callable[[Item], str | None]:
    return lambda item: _flat(item.values).get(key, default) if label in (None, item.label) else None


def _flat(values: dict[str, Any]) -> dict[str, str]:
    """Single values as text, also those one level down, as in {"ratings": {"grammar": 4}}."""
    flat = {}
    for key, value in values.items():
        if key in _NO_ANSWERS:
            continue
        for name, inner in value.items() if isinstance(value, dict) else [(key, value)]:
            if isinstance(inner, bool | int | float | str) and inner is not False and inner != "":
                flat[name if name == key or name not in values else f"{key} {name}"] = (
                    "yes" if inner is True else inner if isinstance(inner, str) else f"{inner:.12g}"
                )
    return flat


def _number(answer: str) -> float | None:
    try:
        return number if isfinite(number := float(answer)) else None
    except ValueError:
        return None
