"""What `import annotator` offers."""

from annotator.analysis.agreement.report import Agreement as Agreement
from annotator.core.documents import Document as Document
from annotator.core.errors import AnnotatorError as AnnotatorError
from annotator.core.items import Item as Item
from annotator.core.sentences import Sentence as Sentence
from annotator.core.sentences import Token as Token
from annotator.formats.frames import install_frames as install_frames
from annotator.jobs.comparing import measure_agreement as measure_agreement
from annotator.jobs.comparing import write_agreement as write_agreement
from annotator.jobs.evaluating import evaluate as evaluate
from annotator.jobs.exporting import export as export
from annotator.jobs.exporting import write as write
from annotator.jobs.installing import setup as setup
from annotator.jobs.intake import import_documents as import_documents
from annotator.jobs.predicting import predict as predict
from annotator.jobs.reading import read as read
from annotator.jobs.training import train as train
from annotator.learning.chain_scores import ChainScores as ChainScores
from annotator.learning.metrics import Scores as Scores
from annotator.store.models import Training as Training
from annotator.store.project import Project as Project
