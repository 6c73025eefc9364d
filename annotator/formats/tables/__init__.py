"""CSV, TSV and Excel workbooks: a text a row coming in, an annotation a row going out."""

from pathlib import Path

from annotator.core.errors import InputError


class UnclearColumnError(InputError):
    """Somebody has to say which column of a table holds the texts."""

    path: Path
    member: str = ""
    """If `path` is a zip: the table's place in it, as `reading.read_tables` takes it."""
    columns: dict[str, str]
    """Each with its first cell, the likeliest first."""
