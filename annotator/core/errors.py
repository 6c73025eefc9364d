"""Failures that a user can act on."""

from pathlib import Path


class AnnotatorError(Exception):
    """Its message names what failed, where, and the cure. Fronts show it as it is."""


class InputError(AnnotatorError):
    """A file that cannot be read as what it claims to be."""

    @classmethod
    def at(cls, path: Path | str, line: int | None, problem: str) -> "InputError":
        return cls(f"{path}, line {line}: {problem}" if line else f"{path}: {problem}")


class InputWarning(UserWarning):
    """Part of a file could not be taken as it stood, or looks wrong. The message names the file and line."""


class MissingPipelineError(AnnotatorError):
    """A language pipeline has yet to be installed."""
