"""A plan that a script made has not been through the checks of a command or a form."""

from typing import TypeVar

import msgspec

from annotator.core.errors import AnnotatorError
from annotator.core.languages import LANGUAGES

AnyPlan = TypeVar("AnyPlan")


def checked_plan(plan: AnyPlan, lang: str) -> AnyPlan:
    try:
        plan = msgspec.convert(msgspec.to_builtins(plan), type(plan))
    except msgspec.ValidationError as error:
        raise AnnotatorError(f"A setting of the experiment is not possible: {error}.") from error
    if lang and lang not in LANGUAGES:
        raise AnnotatorError(f"There is no language {lang!r}. Choose from: {', '.join(LANGUAGES)}.")
    return plan
