"""What a score depends on beside the texts and people's work."""

from annotator.analysis.readability.frequencies import installed_lists
from annotator.core.languages import LANGUAGES
from annotator.core.schema import derived_layers
from annotator.gui.session import Session
from annotator.store.assessments import SCALE
from annotator.store.models import active_model


def models_and_lists(session: Session) -> list[object]:
    layers = (SCALE, *derived_layers()[SCALE].derived_from)
    models = (active_model(session.project, layer, lang) for layer in layers for lang in LANGUAGES)
    return [*models, *map(installed_lists, LANGUAGES)]
