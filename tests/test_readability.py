"""Formulas, features and the score, through the commands and the API."""

import csv
import json
import lzma
import shutil
import statistics
import subprocess

import pytest
from driver import read_jsonl, write_jsonl
from readability_samples import EASY, HARD, OFFICIAL_DUTCH, PLAIN_DUTCH, graded

import annotator
from annotator.analysis.readability import frequencies
from annotator.analysis.readability.catalogue import GROUPS


def measured(text, lang="en", **more):
    return next(annotator.measure_readability([annotator.Document(id="d", text=text, lang=lang, **more)]))


def table(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.fixture
def own_lists(tmp_path, monkeypatch):
    monkeypatch.setattr(frequencies, "data_folder", lambda: tmp_path / "data")


def test_the_formulas_on_a_text_counted_by_hand():
    # 2 sentences, 10 words, 15 syllables, 43 letters; one word of three syllables, one of over six letters.
    found = measured("The happy children found a banana. They wanted it now.").formulas
    letters, long = 43 / 10, 1 / 10
    assert found["flesch"] == pytest.approx(206.835 - 1.015 * 5 - 84.6 * 1.5)
    assert found["flesch_kincaid"] == pytest.approx(0.39 * 5 + 11.8 * 1.5 - 15.59)
    assert found["fog"] == pytest.approx(0.4 * (5 + 10))
    assert found["smog"] == pytest.approx(3.1291 + 1.043 * 15**0.5)
    assert found["ari"] == pytest.approx(4.71 * letters + 2.5 - 21.43)
    assert found["coleman_liau"] == pytest.approx(5.88 * letters - 0.296 * 20 - 15.8)
    assert found["lix"] == pytest.approx(5 + 100 * long)
    dutch = measured("De kinderen spelen buiten. Het regent niet meer.", "nl").formulas
    assert dutch["flesch_douma"] == pytest.approx(207 - 0.93 * 4 - 77 * 13 / 8)
    assert dutch["brouwer"] == pytest.approx(195 - 2 * 4 - 67 * 13 / 8)


def test_the_formulas_follow_the_columns_of_clear(corpora, own_lists):
    with lzma.open(corpora / "data/clear/train.csv.xz", "rt", encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream))[::110]
    annotator.install_word_list(
        corpora / "data/readability-wordlists/dale-chall-easy-words.txt", "en", "easy"
    )
    documents = [annotator.Document(id=row["ID"], text=row["Excerpt"], lang="en") for row in rows]
    ours = [each.formulas for each in annotator.measure_readability(documents)]
    for name, column, least, apart in (
        ("flesch", "Flesch-Reading-Ease", 0.95, 4),
        ("flesch_kincaid", "Flesch-Kincaid-Grade-Level", 0.95, 0.8),
        ("ari", "Automated Readability Index", 0.95, 0.8),
        ("smog", "SMOG Readability", 0.9, 1.2),
        ("dale_chall", "New Dale-Chall Readability Formula", 0.85, 0.5),
    ):
        pairs = [(each[name], float(row[column])) for each, row in zip(ours, rows, strict=True)]
        assert statistics.correlation(*zip(*pairs, strict=True)) > least, name
        assert statistics.median(abs(one - other) for one, other in pairs) < apart, name


def test_there_are_87_features_in_ten_groups():
    assert [len(group) for group in GROUPS.values()] == [4, 2, 2, 2, 27, 6, 12, 7, 5, 20]
    features = measured("Although it rained, Ann Lee was taken to the old mill because she asked.").features
    assert len(features) == 87
    wanted = {"sentence_length": 14, "passives": 1, "subordinators": 2, "prep_phrases": 1, "entities": 2}
    wanted |= {"named_entities": 50, "causal_per_sentence": 1, "concessive_per_word": 1 / 14}
    assert {name: features[name] for name in wanted} == pytest.approx(wanted)


def test_the_worked_case_of_chains():
    """In 126 words, chains of span 116 and 9."""
    text = " ".join(["dog"] * 126)

    def chain(name, *words):
        mentions = (
            annotator.Item(id=f"{name}{at}", parent=name, fragments=((4 * at, 4 * at + 3),)) for at in words
        )
        return [annotator.Item(id=name), *mentions]

    features = measured(
        text, layers={"coreference": [*chain("a", 2, 50, 118), *chain("b", 20, 29), *chain("c", 7)]}
    ).features
    assert [features[name] for name in GROUPS["coref"]] == [2, 62.5, 1, 2.5, 1]


@pytest.mark.parametrize(("lang", "easy", "hard"), [("en", EASY, HARD), ("nl", PLAIN_DUTCH, OFFICIAL_DUTCH)])
def test_the_score_explains_itself(lang, easy, hard):
    assert 0 <= measured(easy, lang).score < 30 and 75 < measured(hard, lang).score <= 100
    both = measured(text := f"{easy} {hard}", lang)
    assert both.centre + sum(each.points for each in both.drivers) == pytest.approx(both.score)
    assert text[slice(*both.hardest(1)[0][0])] == hard


def test_predict_gives_the_text_first_and_short_texts_no_number(command, tmp_path):
    texts = [f"{EASY} {HARD}\n", "", "Hello.", "?! … 😀", "1 2 3 4", "Ça va très bien 😀 東京"]
    write_jsonl(tmp_path / "in.jsonl", *({"text": text, "lang": "en"} for text in texts))
    with pytest.warns(UserWarning, match="too short to score"):
        command("predict", "in.jsonl", "--layers", "readability", "-o", "out.jsonl")
    first, *rest = (each["layers"]["readability"] for each in read_jsonl(tmp_path / "out.jsonl"))
    assert (first[0]["start"], first[0]["end"], len(first)) == (0, len(texts[0]), 7)
    assert [len(each) for each in rest] == [0, 0, 0, 1, 1]
    assert all(0 <= each[0]["score"] <= 100 for each in rest[3:])
    assert command("readability", "score", "in.jsonl").count("too short to score") == 3
    explained = json.loads(command("readability", "score", "in.jsonl", "--json"))["texts"]
    assert (
        explained[0]["score"] == pytest.approx(first[0]["score"], abs=0.01) and explained[1]["score"] is None
    )


def test_the_table_as_csv_and_for_timbl(command, tmp_path):
    write_jsonl(
        tmp_path / "in.jsonl",
        *graded(10),
        {"id": "=1+1", "lang": "en", "text": "Hi"},
        {"id": "nl", "text": PLAIN_DUTCH},
    )
    command("import", "p.annotator", "in.jsonl")
    command("readability", "table", "p.annotator", "-o", "t.csv")
    rows = table(tmp_path / "t.csv")
    assert (rows[1]["judged"], rows[10]["id"], rows[10]["score"], rows[10]["remark"]) == (
        "30.0",
        "'=1+1",
        "",
        "too short to score",
    )
    assert rows[11]["brouwer"] and not rows[11]["flesch"] and float(rows[0]["numchains"]) >= 0
    assert "would destroy" in command("readability", "table", "p.annotator", "-o", "p.annotator", fails=True)
    assert "Left out: 2 texts" in command(
        "readability", "table", "p.annotator", "--format", "timbl", "-o", "t.data"
    )
    lines = [line.split("\t") for line in (tmp_path / "t.data").read_text().splitlines()]
    assert {len(line) for line in lines} == {88} and [line[-1] for line in lines[:2]] == ["very-easy", "easy"]
    if shutil.which("timbl"):
        run = json.loads((tmp_path / "t.data.about.json").read_text())["command"].split()
        assert "/10)" in subprocess.run(run, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    ("head", "line", "encoding"),
    [
        ("", "{word} {count}\n", "utf-8"),
        ("", "   {count} {word}\r\n", "utf-8-sig"),
        ("rank,word,count\n", '{rank},{word},"{count:,}"\n', "utf-8"),
        ("Word\tCDcount\tFREQcount\n", "{word}\t7\t{count}\r\n", "utf-16"),
        ("# per million\n", "{word};{count},0\n", "utf-8"),
    ],
)
def test_a_frequency_list_changes_the_features_but_not_the_score(
    command, tmp_path, own_lists, head, line, encoding
):
    counts = {"dog": 9000, **dict.fromkeys(["the", "a", "b", "c", "d", "e", "f", "g", "h", "café"], 100)}
    lines = (
        line.format(rank=rank, word=word, count=count) for rank, (word, count) in enumerate(counts.items(), 1)
    )
    (tmp_path / "list.txt").write_bytes((head + "".join(lines)).encode(encoding))
    before = measured("The dog saw dog food.")
    assert "Installed 11" in command("readability", "word-list", "list.txt", "--lang", "en")
    after = measured("The dog saw dog food.")
    assert (after.features["frequent_words"], after.score) == (40, before.score)
    assert frequencies.user_reference("en").share("café") == pytest.approx(0.01)
    command("readability", "word-list", "--remove", "--lang", "en")
    assert measured("The dog saw dog food.").features == before.features


def test_a_bad_list_is_refused_with_its_line(command, tmp_path, own_lists):
    (tmp_path / "list.txt").write_text("".join(f"w{n}x {n + 5}\n" for n in range(12)) + "lone\n")
    assert "13" in command("readability", "word-list", "list.txt", "--lang", "nl", fails=True)
    (tmp_path / "list.txt").write_text("word\n" * 20)
    assert "a word and a count" in command("readability", "word-list", "list.txt", "--lang", "nl", fails=True)


def test_retraining_rollback_and_model_files(command, tmp_path):
    """These readers find texts of middling learnedness the hardest, which no formula would."""
    documents = graded(50, lambda learned: 90 - 35 * abs(learned - 2))
    write_jsonl(tmp_path / "train.jsonl", *documents[:40])
    write_jsonl(tmp_path / "test.jsonl", *documents[40:])

    def r(*options):
        return json.loads(command("evaluate", "test.jsonl", "--layer", "readability", "--json", *options))[
            "pearson"
        ]

    command("import", "p.annotator", "train.jsonl")
    summary = command("train", "p.annotator", "--layer", "readability")
    assert "on 40 texts. Pearson's r on 8 held back" in summary and "is in use" in summary
    assert r() < 0.5 and (retrained := r("--project", "p.annotator")) > 0.8
    explained = json.loads(
        command("readability", "score", "test.jsonl", "--project", "p.annotator", "--json")
    )["texts"][0]
    assert explained["centre"] + sum(each["points"] for each in explained["drivers"]) == pytest.approx(
        explained["score"], abs=0.01
    )
    command("model", "export", "p.annotator", "--layer", "readability", "-o", "r.model")
    command("model", "use", "p.annotator", "starter", "--layer", "readability")
    assert r("--project", "p.annotator") == r()
    assert "retrained on 40 texts" in command("model", "import", "p.annotator", "r.model")
    assert r("--project", "p.annotator") == retrained


def test_dutch_is_retrained_apart_from_english(command, tmp_path):
    """These readers are at home in official prose, and find the rest hard."""
    plain, official = PLAIN_DUTCH.split(". ")[:3], OFFICIAL_DUTCH
    documents = []
    for number in range(30):
        body = official if number % 2 else f"{plain[number % 3]}. {PLAIN_DUTCH}"
        layers = {"readability": [{"score": 20 if number % 2 else 70}]}
        text = f"{body} Het had {number + 2} delen."
        documents.append({"id": f"t{number}", "lang": "nl", "text": text, "layers": layers})
    write_jsonl(tmp_path / "train.jsonl", *documents)
    texts = [(PLAIN_DUTCH, "nl"), (OFFICIAL_DUTCH, "nl"), (EASY, "en")]
    write_jsonl(tmp_path / "new.jsonl", *({"text": text, "lang": lang} for text, lang in texts))

    def scores(*options):
        found = json.loads(command("readability", "score", "new.jsonl", "--json", *options))
        return [each["score"] for each in found["texts"]]

    command("import", "p.annotator", "train.jsonl")
    summary = command("train", "p.annotator", "--layer", "readability")
    assert "Dutch readability on 30 texts" in summary and "is in use" in summary
    before, after = scores(), scores("--project", "p.annotator")
    assert before[0] < before[1] and after[0] > after[1] + 20
    assert after[2] == before[2]


@pytest.mark.parametrize(
    ("documents", "cure"),
    [
        ([{"text": EASY}], "Judge some"),
        (graded(3, lambda _: 50), "texts that differ"),
        (graded(3, lambda n: -n), "rescale"),
    ],
)
def test_nothing_is_learnt_from_unfit_judgements(command, tmp_path, documents, cure):
    command("import", "p.annotator", write_jsonl(tmp_path / "in.jsonl", *documents))
    assert cure in command("train", "p.annotator", "--layer", "readability", fails=True)
