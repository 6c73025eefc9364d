"""Scores on public corpora: python benchmarks/sentiment_scores.py CORPORA [PART ...] [--cache FOLDER]

The parts are those of `PARTS`. `wordnets` needs Princeton WordNet 3.0 (Debian's wordnet-base).
"""

import argparse
import gc
import lzma
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "recipes"))

from sentiment import CACHE, course, critic_of, critiques_of, other_words, part, tuning
from sentiment_data import parsed

import annotator
from annotator.analysis.sentiment.features import selected, structure_features
from annotator.analysis.sentiment.learner import Learner
from annotator.analysis.sentiment.reading import Reading
from annotator.analysis.sentiment.results import WAYS, Options
from annotator.analysis.sentiment.schemes import SCOPES, WEIGHTINGS, Tuning
from annotator.analysis.sentiment.scoring import contributions
from annotator.analysis.sentiment.words import Polarities, polarities
from annotator.core.items import Item
from annotator.core.progress import silent
from annotator.formats.lexicons import read_lexicon

_DUTCH = ("hotels-nl", "food-nl", "phones-nl")
_RELATIONS = {"@": "hypernym", "!": "antonym", "&": "similar", "#m": "holo_member", "#p": "holo_part"}


def accuracy(scores: Sequence[float], signs: np.ndarray) -> str:
    """Of the texts that are not neutral. A tie is positive."""
    return f"{100 * np.mean(((np.array(scores) >= 0) == (signs > 0))[signs != 0]):.1f}"


def texts(
    name: str, data: Path, cache: Path, words: Polarities | None = None
) -> tuple[list[Reading], np.ndarray]:
    documents = parsed(name, data, cache)
    return course(documents, words or polarities(documents[0].lang))


def totals(
    learner: Learner, readings: Sequence[Reading], way: str, options: Options | None = None
) -> list[float]:
    found = (learner.shares(each, way, options or Options()) for each in readings)
    return [float(shares.sum()) + bias * (way == "learned" or shares.any()) for shares, bias in found]


def starter(data: Path, cache: Path) -> None:
    for name in ("films-dev", "hotels-en", "food-en", *_DUTCH, "tweets-dev"):
        readings, signs = texts(name, data, cache)
        learner = Learner(readings[0].lang)
        scores = {way: accuracy(totals(learner, readings, way), signs) for way in WAYS}
        neutral = np.mean(
            [learner.verdict(each).label == "neutral" for each in part((readings, signs), signs != 0)[0]]
        )
        print(name, np.count_nonzero(signs), scores, f"called neutral {100 * neutral:.1f}")


def emoticons(data: Path, cache: Path) -> None:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    learner, vader = Learner("en"), SentimentIntensityAnalyzer()
    documents = [
        each for each in parsed("tweets-dev", data, cache) if learner.describe(each, each.sentences, {})
    ]
    readings, signs = course(documents, polarities("en"))
    ratings = [each.meta["rating"] for each in documents]
    has_one = np.array([each.rows["is_emoticon"].any() for each in readings])
    print(f"{np.count_nonzero(signs)} polar texts, {np.count_nonzero(signs * has_one)} with an emoticon")
    for name, scores in {
        **{scope: totals(learner, readings, "lexicon", Options(emoticons=scope)) for scope in SCOPES},
        "learned": [learner.verdict(each).score for each in readings],
        "VADER": [vader.polarity_scores(each.text)["compound"] for each in documents],
    }.items():
        r = np.corrcoef(scores, ratings)[0, 1]
        print(
            name, accuracy(scores, signs), "with emoticons", accuracy(scores, signs * has_one), f"r {r:.3f}"
        )


def folds(data: Path, cache: Path) -> None:
    """Cross-validation over the seven training folds of the film reviews."""
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import MinMaxScaler
    from sklearn.svm import SVC

    films, others = texts("films", data, cache), other_words(data)
    numbers = np.array([each.meta["fold"] for each in parsed("films", data, cache)])
    features = np.array([structure_features(each) for each in films[0]])
    scores = {name: np.zeros(len(numbers)) for name in ("", *WEIGHTINGS, "structure SVM", "learned")}
    for fold in range(7):
        is_held = numbers == fold
        seen, (held, _) = part(films, ~is_held), part(films, is_held)
        tuned, critiques = tuning(seen), critiques_of(seen[0], others)
        for name, offset in tuned.offsets.items():
            scores[name][is_held] = [contributions(each, name, tuned).sum() - offset for each in held]
        critic = critic_of(seen, critiques, folds=3)
        scores["learned"][is_held] = [
            critic.bias + critic.contributions(each, critiques.salience(each)).sum() for each in held
        ]
        kept = features[:, selected(features[~is_held], seen[1])]
        machine = make_pipeline(MinMaxScaler(), SVC()).fit(kept[~is_held], seen[1])
        scores["structure SVM"][is_held] = machine.decision_function(kept[is_held])
    print({name or "lexicon": accuracy(own, films[1]) for name, own in scores.items()})


def retraining(data: Path, cache: Path) -> None:
    """Each half of a corpus is judged after retraining on the other."""
    for name in ("hotels-en", "food-en", *_DUTCH):
        readings, signs = whole = texts(name, data, cache)
        learner, after = Learner(lang := readings[0].lang), np.zeros(len(signs))
        for is_held in (np.arange(len(signs)) % 2 == half for half in (0, 1)):
            seen, known = part(whole, ~is_held)
            verdicts = [Item(id="", label="positive" if sign > 0 else "negative") for sign in known]
            adapted = Learner(lang, learner.adapt(seen, verdicts, "", silent))
            after[is_held] = totals(adapted, part(whole, is_held)[0], "learned")
        print(name, accuracy(totals(learner, readings, "learned"), signs), "to", accuracy(after, signs))


def _write_lmf(path: Path, lang: str, synsets: dict[str, tuple[list[str], str]]) -> Path:
    """By key, each synset's words and its content as XML."""
    entries = (
        f'<LexicalEntry id="w{key}-{at}"><Lemma writtenForm={quoteattr(word)} partOfSpeech="{key[-1]}"/>'
        f'<Sense id="s{key}-{at}" synset="{lang}-{key}"/></LexicalEntry>'
        for key, (words, _) in synsets.items()
        for at, word in enumerate(words)
    )
    rest = (
        f'<Synset id="{lang}-{key}" ili="" partOfSpeech="{key[-1]}">{xml}</Synset>'
        for key, (_, xml) in synsets.items()
    )
    head = f'<LexicalResource><Lexicon id="{lang}" label="{path.stem}" language="{lang}"'
    head += ' email="" license="" version="1">'
    path.write_text("\n".join([head, *entries, *rest, "</Lexicon></LexicalResource>"]), "utf-8")
    return path


def _princeton(folder: Path) -> dict[str, tuple[list[str], str]]:
    synsets = {}
    for line in (line for path in folder.glob("data.*") for line in path.read_text("latin-1").splitlines()):
        if not line.startswith(" "):
            fields, _, gloss = line.partition(" | ")
            offset, _, kind, count, *rest = fields.split()
            words, (size, *pointers) = rest[: 2 * int(count, 16) : 2], rest[2 * int(count, 16) :]
            links = (
                f'<SynsetRelation relType="{_RELATIONS[pointers[at]]}"'
                f' target="en-{pointers[at + 1]}-{pointers[at + 2].replace("s", "a")}"/>'
                for at in range(0, 4 * int(size), 4)
                if pointers[at] in _RELATIONS
            )
            xml = f"<Definition>{escape(gloss)}</Definition>{''.join(links)}"
            synsets[f"{offset}-{kind.replace('s', 'a')}"] = [word.partition("(")[0] for word in words], xml
    return synsets


def wordnets(data: Path, cache: Path) -> None:
    dutch: dict[str, tuple[list[str], str]] = {}
    for line in (
        lzma.decompress((data / "open-dutch-wordnet/wn-data-nld.tab.xz").read_bytes())
        .decode()
        .splitlines()[1:]
    ):
        key, _, word = line.split("\t")[:3]
        dutch.setdefault(key, ([], ""))[0].append(word)
    pattern = read_lexicon(data / "sentiment-lexicons/pattern-nl-sentiment.xml.xz")
    documents = [each for name in _DUTCH for each in parsed(name, data, cache)]
    english = {name: parsed(name, data, cache) for name in ("films-dev", "food-en")}
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ANNOTATOR_DATA"] = folder
        print(
            annotator.install_wordnet(
                _write_lmf(Path(folder, "Princeton.xml"), "en", _princeton(Path("/usr/share/wordnet")))
            )
        )
        print(annotator.install_wordnet(_write_lmf(Path(folder, "ODWN.xml"), "nl", dutch)))
        print(annotator.install_wordnet(data / "sentiment-lexicons/pattern-en-sentiment.xml.xz"))
        lexicons = {"Pattern": pattern}
        for name, method, steps in (("SMAP", "smap", 1), ("SPROP 3", "sprop", 3), ("SPROP 8", "sprop", 8)):
            annotator.build_lexicon(path := Path(folder, "built.tsv"), method, steps=steps)
            lexicons[name] = read_lexicon(path)
        for name, lexicon in lexicons.items():
            pairs = [(lexicon.score(word), pattern.score(word)) for word in lexicon.scores]
            agreed = [ours * theirs > 0 for ours, theirs in pairs if ours and abs(theirs or 0) >= 0.2]
            readings, signs = course(documents, Polarities("nl", {}, [lexicon]))
            scores = np.array([contributions(each, "", Tuning()).sum() for each in readings])
            print(
                name,
                f"{len(pairs)} words; Pattern's sign on {100 * np.mean(agreed):.0f}% of {len(agreed)};",
                end=" ",
            )
            print(
                f"a score in {100 * np.mean(scores != 0):.0f}% of sentences,"
                f" right in {accuracy(scores, signs * (scores != 0))}"
            )
        for name, own in english.items():
            readings, signs = course(own, polarities("en"))
            print(
                "with senses",
                name,
                {way: accuracy(totals(Learner("en"), readings, way), signs) for way in WAYS},
            )
        del os.environ["ANNOTATOR_DATA"]


PARTS = {each.__name__: each for each in (starter, emoticons, retraining, folds, wordnets)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds data/")
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--cache", type=Path, default=CACHE, help="keeps the parses")
    arguments = parser.parse_args()
    gc.disable()  # Otherwise the collector keeps going over the parses.
    for name in arguments.parts:
        PARTS[name](arguments.corpora / "data", arguments.cache)
