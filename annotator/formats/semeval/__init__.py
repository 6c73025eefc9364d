"""The XML of the SemEval tasks on aspect-based sentiment: 2014 Task 4, 2015 Task 12 and 2016 Task 5."""

from annotator.formats.semeval.breaks import kept_breaks
from annotator.formats.semeval.reader import is_semeval, read
from annotator.formats.semeval.writer import write_2014, write_2015, write_2016

__all__ = ["is_semeval", "kept_breaks", "read", "write_2014", "write_2015", "write_2016"]
