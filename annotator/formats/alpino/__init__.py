"""Alpino XML, the treebank format of PaQu, GrETEL and Dact."""

from annotator.formats.alpino.reader import read
from annotator.formats.alpino.writer import write, write_sonar

__all__ = ["read", "write", "write_sonar"]
