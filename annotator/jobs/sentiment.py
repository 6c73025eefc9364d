"""The sentiment of a project's documents, their ranking towards a query, and lexicons from wordnets."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import msgspec

from annotator.analysis.sentiment import building, ranking
from annotator.analysis.sentiment.explaining import explain
from annotator.analysis.sentiment.learner import Learner
from annotator.analysis.sentiment.reading import read
from annotator.analysis.sentiment.results import Hit, Options, Sentiment
from annotator.analysis.sentiment.schemes import USUAL, Scope
from annotator.analysis.sentiment.senses import synset_scores
from annotator.analysis.sentiment.words import polarities
from annotator.analysis.whole_texts import adaptation_in_use
from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError
from annotator.core.languages import LANGUAGES, language_code
from annotator.core.progress import Progress, silent
from annotator.core.schema import derived_layers
from annotator.core.wordnets import installed_sense_scores, installed_wordnet
from annotator.core.words import rough_words, spelling
from annotator.formats.files import Location, destination, writing
from annotator.formats.lexicons import read_lexicon
from annotator.formats.wordnets import install_wordnet
from annotator.jobs.blindness import refuse_if_blind
from annotator.jobs.naming import chosen_entries, named_entry
from annotator.jobs.standing import standing_texts
from annotator.store.polarities import LAYER, give_verdict
from annotator.store.project import Entry, Project
from annotator.store.sheet import Sheet

_LONGEST_QUOTE = 300


def _texts(
    project: Project, entries: list[Entry], annotator: str, progress: Progress
) -> Iterator[tuple[Entry, Document]]:
    refuse_if_blind(project, annotator)
    return standing_texts(project, entries, derived_layers()[LAYER].derived_from, annotator, progress)


def _explained(
    project: Project,
    entries: list[Entry],
    annotator: str,
    options: Options,
    progress: Progress,
    in_detail: bool,
) -> dict[str, Sentiment]:
    learner = cache(lambda lang: Learner(lang, adaptation_in_use(project, LAYER, lang)))
    return {
        entry.uid: explain(document, learner(entry.lang), options, in_detail=in_detail)
        for entry, document in _texts(project, entries, annotator, progress)
    }


def measure_sentiment(
    project: Project,
    document: str = "",
    annotator: str = "",
    weighting: str = USUAL,
    emoticons: Scope = "paragraph",
    progress: Progress = silent,
) -> list[Sentiment]:
    """The verdicts on every document or, with reasons and sentences, on the one with this id or name."""
    entries, options = chosen_entries(project, document), Options(weighting, emoticons)
    return list(_explained(project, entries, annotator, options, progress, bool(document)).values())


def survey(
    project: Project, uids: list[str], annotator: str, options: Options, progress: Progress = silent
) -> dict[str, Sentiment]:
    """For the window's list."""
    entries = [entry for uid in uids if (entry := project.entry(uid))]
    return _explained(project, entries, annotator, options, progress, False)


def account(
    project: Project, uid: str, annotator: str, options: Options, progress: Progress = silent
) -> tuple[Sentiment, list[tuple[int, str]], list[float]]:
    """For the window: the sentences apart, as JSON in runs, so that it need decode only those in view.

    Last come the scales for drawing: the share of a weighty word, and the greatest weight of a segment.
    """
    entries = [entry] if (entry := project.entry(uid)) else []
    found = _explained(project, entries, annotator, options, progress, True).get(uid, Sentiment("", {}))
    sentences, found.sentences = found.sentences, []
    runs = [sentences[at : at + 50] for at in range(0, len(sentences), 50)]
    shares = sorted(abs(mark.learned) for each in sentences for mark in each.marks) or [1]
    heaviest = max((abs(segment.weight) for each in sentences for segment in each.segments), default=1)
    scales = [shares[len(shares) * 19 // 20] or 1, heaviest or 1]
    return found, [(run[0].start, msgspec.json.encode(run).decode()) for run in runs], scales


def rate_sentiment(project: Project, document: str, verdict: str | int | None, annotator: str) -> None:
    """Give a document, by id or name, a polarity or 1 to 5 stars. None takes the verdict back."""
    if not (document and annotator.strip()):
        raise AnnotatorError("Name the document, and the person whose verdict this is.")
    entry = named_entry(project, document)
    give_verdict(Sheet(project, entry, project.spelling_of(annotator)), verdict)


def _terms(query: str) -> Counter[str]:
    """Stop words go, unless there is nothing else."""
    words = [word for start, end in rough_words(query, 0) if (word := spelling(query[start:end])).isalnum()]
    if not words:
        raise AnnotatorError("The query holds no word. Give the name of what the opinions are about.")
    return Counter([word for word in words if word not in ranking.STOP_WORDS] or words)


def rank_by_polarity(
    project: Project, query: str, polarity: str = "positive", annotator: str = "", progress: Progress = silent
) -> list[Hit]:
    """The documents that speak most plainly for, or against, what the query names, best first."""
    if polarity not in ("positive", "negative"):
        raise AnnotatorError(f"{polarity!r} is no polarity to rank by. Choose positive or negative.")
    terms, is_positive, found = _terms(query), polarity == "positive", {}
    for entry, document in _texts(project, project.entries(), annotator, progress):
        sentences = document.sentences
        found[entry.uid] = passages = ranking.passages(sentences, terms)
        # Only the sentences that name the subject are read for their polarity.
        if relevant := [at for at, each in enumerate(passages) if each.terms]:
            chosen = [sentences[at] for at in relevant]
            reading = read(document.text, chosen, document.layers["discourse"], polarities(entry.lang))
            for at, parts in zip(relevant, ranking.parts(reading, len(chosen), is_positive), strict=True):
                passages[at] = passages[at]._replace(parts=parts)
    hits, entries = [], {entry.uid: entry for entry in project.entries()}
    for uid, score, (start, end) in ranking.rank(found, terms, is_positive):
        entry = entries[uid]
        words = " ".join(project.text(entry)[0][start:end].split())[:_LONGEST_QUOTE]
        hits.append(Hit(uid, entry.id, entry.name, round(score, 4), start, end, words))
    return hits


def _built(method: str, lang: str, seeds: Location | None, decay: float, steps: int) -> building.Scores:
    cure = "Install one with `annotator wordnet FILE`, or from the Sentiment menu."
    if not (wordnet := installed_wordnet(lang)):
        raise AnnotatorError(f"No {LANGUAGES[lang]} wordnet is installed. {cure}")
    english = installed_wordnet("en") if lang != "en" else None
    if method == "smap":
        if not (scores := installed_sense_scores()):
            raise AnnotatorError(
                f"Mapping needs a list of polarities of synsets, such as SentiWordNet. {cure}"
            )
        return building.by_mapping(wordnet, synset_scores(wordnet, scores, english))
    wordnet = building.with_relations(wordnet, english)
    if not any(synset.links for synset in wordnet.synsets):
        raise AnnotatorError(f"{wordnet.name} has no relations, and no English wordnet lends it any. {cure}")
    given = read_lexicon(Path(seeds)) if seeds else None
    sown = {word: given.score(word) or 0 for word in given.scores} if given else building.usual_seeds(lang)
    return building.by_propagation(wordnet, sown, decay, steps)


def build_lexicon(
    output: Location,
    method: str,
    lang: str = "nl",
    seeds: Location | None = None,
    decay: float = building.DECAY,
    steps: int = building.STEPS,
) -> int:
    """Write a lexicon, by "smap" or "sprop", that `install_lexicon` reads. Returns its number of entries."""
    file, code = destination(output), language_code(lang)
    if method not in ("smap", "sprop") or not code or not 0 < decay <= 1 or steps < 1:
        raise AnnotatorError(
            "Choose smap or sprop, en or nl, a decay above 0 and up to 1, and at least one step."
        )
    scores = _built(method, code, seeds, decay, steps)
    lines = [
        f"{word}\t{upos.lower()}\t{score:.3f}\n"
        for (word, upos), score in sorted(scores.items())
        if word[:1].isalnum()  # A spreadsheet would run a word that starts like a formula.
    ]
    if not lines:
        lacking = "is linked to a synset that has a score" if method == "smap" else "is among the seeds"
        raise AnnotatorError(f"No word of the wordnet {lacking}. Nothing was written.")
    with writing(file) as stream:
        stream.write("".join(["word\tpos\tscore\n", *lines]).encode())
    return len(lines)


def install(project: Project, path: str, progress: Progress = silent) -> str:
    """For the window, whose jobs all get a project."""
    return install_wordnet(path)


def build(project: Project, path: str, method: str, seeds: str = "", progress: Progress = silent) -> int:
    return build_lexicon(path, method, seeds=seeds or None)
