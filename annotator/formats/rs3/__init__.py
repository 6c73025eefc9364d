"""Rhetorical trees as RSTTool and rstWeb save them."""

from annotator.formats.rs3.reader import read
from annotator.formats.rs3.writer import write

__all__ = ["read", "write"]
