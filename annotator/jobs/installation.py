"""What, apart from a project, decides the results of a prediction."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from annotator.core.languages import LANGUAGES
from annotator.core.lexicons import installed_files
from annotator.core.version import VERSION


def installation() -> str:
    """The same on two machines that predict alike."""
    return " ".join([VERSION, *(_digest(*entry) for lang in LANGUAGES for entry in installed_files(lang))])


@cache
def _digest(path: Path, _changed: int) -> str:
    return sha256(path.read_bytes()).hexdigest()
