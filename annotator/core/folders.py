"""Where the program keeps what belongs to no project."""

import os
from pathlib import Path

from platformdirs import user_data_path, user_documents_path


def data_folder() -> Path:
    """Pipelines, frame files and the log."""
    return Path(os.environ.get("ANNOTATOR_DATA") or user_data_path("annotator", appauthor=False))


def installed_places(*name: str) -> tuple[Path, Path]:
    """Where a resource may be: as the user installed it, or as the desktop bundle brings it."""
    return data_folder().joinpath(*name), Path(__file__).parent.with_name("bundled").joinpath(*name)


def projects_folder() -> Path:
    """The sample project, and the one for texts that are opened without a project."""
    return Path(os.environ.get("ANNOTATOR_PROJECTS") or user_documents_path() / "Annotator")


def settings_file() -> Path:
    return Path(os.environ.get("ANNOTATOR_SETTINGS") or data_folder() / "settings.json")
