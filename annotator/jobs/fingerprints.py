"""What decides the results of a prediction, apart from the texts."""

from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec

from annotator.core.languages import LANGUAGES
from annotator.core.lexicons import installed_files
from annotator.core.schema import derived_layers
from annotator.core.version import VERSION
from annotator.core.wordnets import sense_scores_file, wordnet_file
from annotator.jobs.tasks import active_models
from annotator.store.project import Project


def installation() -> str:
    """The same on two machines that predict alike."""
    lexicons = [path for lang in LANGUAGES for path, _ in installed_files(lang)]
    files = [*lexicons, *filter(Path.exists, [*map(wordnet_file, LANGUAGES), sense_scores_file()])]
    return " ".join([VERSION, *(_digest(path, path.stat().st_mtime_ns) for path in files)])


@cache
def _digest(path: Path, _changed: int) -> str:
    return sha256(path.read_bytes()).hexdigest()


def project_settings(project: Project | None, layers: Sequence[str]) -> str:
    """Of its models, definitions and switches for these layers. People's decisions do not count."""
    if project is None:
        return ""
    known, options = project.layers(), None
    if not derived_layers().keys().isdisjoint(layers):
        from annotator.analysis.rewrites.pairs import project_options

        layers, options = [*layers, *known], project_options(project)  # They build on the others.
    models = [active_models(project, lang, layers) for lang in LANGUAGES]
    settings = [models, [known.get(name) for name in layers], options]
    return sha256(msgspec.json.encode(settings, order="deterministic")).hexdigest()
