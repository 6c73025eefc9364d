"""Sentiment through the commands and the API, with the real models."""

import gzip
import json
from itertools import product

import pytest
from driver import mark, read_jsonl, write_jsonl
from wordnet_samples import DUTCH, ENGLISH, SENSES, written

import annotator
from annotator.core.errors import InputError, InputWarning
from annotator.core.wordnets import installed_wordnet
from annotator.formats.lexicons import read_lexicon
from annotator.formats.wordnets import install_wordnet
from annotator.jobs.sentiment import measure_sentiment, rank_by_polarity, rate_sentiment
from annotator.syntax.installer import pipeline_path

ORDINARY = {
    "The room was spotless and the staff couldn't have been friendlier.": "positive",
    "I don't think this is a very good blender.": "negative",
    "Not bad at all!": "positive",
    "The portions were too small.": "negative",
    "See you tomorrow 😍": "positive",
    "Back to work tomorrow :(": "negative",
    "The meeting is on Tuesday at three.": "neutral",
    "Het eten was niet lekker en de bediening was traag.": "negative",
    "Een prachtig boek, echt een aanrader!": "positive",
    "De film beviel me niet.": "negative",
    "Het ontbijt viel erg tegen.": "negative",
    "De trein vertrekt om drie uur.": "neutral",
}


@pytest.fixture
def own_data(tmp_path, monkeypatch):
    """With the pipelines, wherever they are."""
    (pipelines := tmp_path / "data" / "pipelines").mkdir(parents=True)
    for path in map(pipeline_path, ("en", "nl")):
        (pipelines / path.name).symlink_to(path)
    monkeypatch.setenv("ANNOTATOR_DATA", str(pipelines.parent))


def add(project, **texts):
    documents = [annotator.Document(id=name, text=text, lang="en") for name, text in texts.items()]
    annotator.import_documents(project, documents, "first")


def test_ordinary_texts_in_both_languages(command, tmp_path):
    write_jsonl(tmp_path / "in.jsonl", *({"text": text} for text in ORDINARY))
    command("predict", "in.jsonl", "--layers", "sentiment", "-o", "out.jsonl")
    found = {each["text"]: each["layers"]["sentiment"][0] for each in read_jsonl(tmp_path / "out.jsonl")}
    assert {text: item["label"] for text, item in found.items()} == ORDINARY
    for text, item in found.items():
        assert (item["start"], item["end"], item["status"]) == (0, len(text), "suggested")
        assert item["lexicon"]["label"] == item["structure"]["label"] == item["label"]
        assert -1 <= item["score"] <= 1 and (item["stars"] - 3) * item["score"] >= 0


@pytest.mark.parametrize("text", ["", " \n", "Great", "Great!", "…", ":)"])
def test_too_short_to_score(text):
    with pytest.warns(InputWarning, match="too short to score"):
        [found] = annotator.predict([annotator.Document(id="x", text=text, lang="en")], ["sentiment"])
    assert found.layers["sentiment"] == []


def test_the_command_explains_and_the_shares_add_up(command, project):
    add(
        project,
        meal="The soup was not tasty. The waiter was very rude, but the view was lovely.",
        word="Fine",
    )
    table = command("sentiment", project.path)
    assert "negative" in table.splitlines()[1] and "too short to score" in table.splitlines()[2]
    assert "not tasty" in command("sentiment", project.path, "--document", "meal")
    [found] = json.loads(command("sentiment", project.path, "--document", "meal", "--json"))["documents"]
    assert len(found["sentences"]) == 2
    [found] = measure_sentiment(project, "meal")
    marks = [each for sentence in found.sentences for each in sentence.marks if each.polarity]
    assert [each.modifier for each in marks] == [-1, 1.25, 1]
    mean = sum(each.polarity * each.modifier for each in marks) / 3
    assert sum(each.shares[2] for each in found.sentences) == pytest.approx(mean, abs=1e-4)
    with pytest.raises(annotator.AnnotatorError, match="Choose from"):
        measure_sentiment(project, weighting="Z")


def test_a_corrected_tree_turns_the_verdict(command, tmp_path):
    text = "The plot is dull, the acting is superb."
    for person, words in (("ann", "The plot is dull,"), ("bob", "the acting is superb.")):
        document = {"id": "d", "text": text, "layers": {"discourse": [mark(text, words, "S-contrast")]}}
        command("import", "p.annotator", write_jsonl(tmp_path / "in.jsonl", document), "--annotator", person)
    ann, bob = (
        json.loads(command("sentiment", "p.annotator", "--annotator", each, "--json"))["documents"][0][
            "verdicts"
        ]
        for each in ("ann", "bob")
    )
    assert (ann["structure"]["label"], bob["structure"]["label"]) == ("positive", "negative")
    assert ann["learned"]["score"] > bob["learned"]["score"] and ann["lexicon"] == bob["lexicon"]


def test_ranking_towards_a_query(command, project):
    add(
        project,
        praise="We stayed a week. The breakfasts were wonderful. Parking was awful.",
        blame="The staff were wonderful. The breakfast was awful.",
        faint="After a long walk along the river and back we had a decent breakfast in the hall by the door.",
        silent="A wonderful place with awful beds.",
    )
    hits = rank_by_polarity(project, "the Breakfast")
    assert [hit.id for hit in hits] == ["praise", "faint"]
    assert hits[0].sentence == "The breakfasts were wonderful."
    assert command("opinions", project.path, "breakfast", "--polarity", "negative").split()[1] == "blame"
    assert "No sentence" in command("opinions", project.path, "sauna")
    assert "holds no word" in command("opinions", project.path, "?", fails=True)


def test_verdicts_retrain_all_methods_and_the_stars(command, project):
    """Among these skaters, sick is the highest praise and clean is a bore."""
    things = ["trick", "ride", "jump", "ramp", "video", "board", "run", "park", "clip", "line", "deck", "set"]
    cases = list(product(things, (("sick", 5), ("wicked", 4), ("clean", 1), ("safe", 2))))
    add(project, **{f"{thing}{word}": f"That {thing} was {word}." for thing, (word, _) in cases})
    for thing, (word, stars) in cases:
        rate_sentiment(project, f"{thing}{word}", stars, "first")
    add(project, new="The contest was sick.", usual="The food was wonderful.")

    def verdict(name):
        return measure_sentiment(project, name)[0].verdicts["learned"]

    assert verdict("new").label == "negative"
    assert "is in use" in command("train", project.path, "--layer", "sentiment")
    assert verdict("new").label == verdict("usual").label == "positive"
    assert verdict("tricksick").stars > 3 > verdict("trickclean").stars
    assert (
        next(annotator.predict(["The contest was sick."], ["sentiment"], project=project))
        .layers["sentiment"][0]
        .label
        == "positive"
    )
    with pytest.raises(annotator.AnnotatorError, match="1 to 5 stars"):
        rate_sentiment(project, "new", 6, "first")


def test_a_users_lexicon_goes_first(command, project, tmp_path, own_data):
    add(project, one="That trick was sick.", two="They phoned in the ending.")
    command("setup", "--lexicon", written(tmp_path / "mine.csv", "sick,0.9\nphone in,-0.8\n"), "--lang", "en")
    labels = [{each.label for each in found.verdicts.values()} for found in measure_sentiment(project)]
    assert labels == [{"positive"}, {"negative"}]


def test_a_word_scores_by_its_sense(command, project, tmp_path, own_data):
    add(project, cold="The welcome was cool.", chic="The jacket was cool.")

    def scores():
        return [each.verdicts["lexicon"].score for each in measure_sentiment(project)]

    before = scores()
    (packed := tmp_path / "en.xml.gz").write_bytes(gzip.compress(ENGLISH.encode()))
    said = command("wordnet", packed, written(tmp_path / "senses.txt", SENSES))
    assert "Small, with 3 English words" in said and "3 synsets" in said
    assert scores()[0] < before[0] and scores()[1] > before[1]


def test_a_dutch_lexicon_by_mapping_and_from_seeds(command, tmp_path, own_data):
    def built(*arguments):
        command("lexicon", *arguments, "-o", "out.tsv")
        return {word: scores["ADJ"] for word, scores in read_lexicon(tmp_path / "out.tsv").scores.items()}

    assert "No Dutch wordnet" in command("lexicon", "smap", "-o", "out.tsv", fails=True)
    command("wordnet", written(tmp_path / "nl.xml", "\ufeff" + DUTCH.replace("\n", "\r\n")))
    assert "SentiWordNet" in command("lexicon", "smap", "-o", "out.tsv", fails=True)
    assert "has no relations" in command("lexicon", "sprop", "-o", "out.tsv", fails=True)
    command("wordnet", written(tmp_path / "senses.txt", SENSES), written(tmp_path / "en.xml", ENGLISH))
    assert built("smap") == {"koel": -0.75, "kil": -0.75, "hip": 0.875, "hartelijk": 0.5, "aardig": 0.5}
    assert built("sprop") == {"aardig": 1, "hartelijk": 1, "koel": -0.9, "kil": -0.9}
    seeds = written(tmp_path / "seeds.csv", "kil,-1\n")
    assert built("sprop", "--seeds", seeds, "--decay", 0.5)["aardig"] == 0.5
    assert "4 Dutch words" in command("setup", "--lexicon", "out.tsv", "--lang", "nl")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (DUTCH[:-30], "line 1[12].*no sound wordnet"),
        (DUTCH.replace('synset="nl-00000002', 'synset="nl-00000009'), "nl-00000009"),
        (DUTCH.replace('language="nl"', 'language="de"'), "no English or Dutch words"),
        (SENSES.replace("0.875", "much"), "line 3"),
        ("word,score\ngoed,1\n", "no scores to English synsets"),
    ],
    ids=["cut", "dangling", "German", "score", "table"],
)
def test_a_bad_wordnet_leaves_the_installed_one(tmp_path, own_data, text, problem):
    install_wordnet(written(tmp_path / "good.xml", DUTCH))
    with pytest.raises(InputError, match=f"bad.xml.*{problem}"):
        install_wordnet(written(tmp_path / "bad.xml", text))
    assert "hip" in installed_wordnet("nl").senses
