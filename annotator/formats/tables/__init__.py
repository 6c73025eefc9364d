"""CSV, TSV and Excel workbooks: a text a row coming in, an annotation a row going out."""

from pathlib import Path

from annotator.core.errors import InputError


class UnclearColumnError(InputError):
    """Somebody has to say which column of a table holds the texts."""

    path: Path
    columns: dict[str, str]
    """Each with its first cell, the likeliest first."""
