"""MMAX2 projects, read for their words, sentences and coreference."""

from annotator.formats.mmax2.files import is_part
from annotator.formats.mmax2.reader import read

__all__ = ["is_part", "read"]
