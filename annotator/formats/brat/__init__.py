"""brat standoff: a text, and its annotations in a file beside it."""

from annotator.formats.brat.reader import read
from annotator.formats.brat.writer import write

__all__ = ["read", "write"]
