"""Installing sentiment lexicons."""

import lzma

import pytest

from annotator.core.errors import InputWarning
from annotator.core.lexicons import installed_lexicons
from annotator.formats.lexicons import read_lexicon

PATTERN = """<?xml version="1.0" encoding="utf-8"?>
<sentiment language="nl">
<word form="scherp" pos="JJ" polarity="0.6"/><word form="scherp" pos="JJ" polarity="-0.2"/>
<word form="Ramp" pos="NN" polarity="-0.9"/>
</sentiment>"""
OWN = {"crème": 1.0, "so so": 0.0, "soggy": -0.5}


@pytest.fixture(autouse=True)
def own_data(tmp_path, monkeypatch):
    monkeypatch.setenv("ANNOTATOR_DATA", str(tmp_path / "data"))


def scores(lexicon):
    return {word: lexicon.score(word) for word in lexicon.scores}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(
    ("name", "text", "lang", "expected"),
    [
        ("pattern.xml", PATTERN, "nl", {"scherp": 0.2, "ramp": -0.9}),
        (
            "vader.txt",
            ":(\t-2.0\t0.5\t[-2, -2]\r\nyum\t3.0\t0.4\t[3, 3]\r\n",
            "en",
            {":(": -0.5, "yum": 0.75},
        ),
        ("list.txt", "; Opinion Lexicon: Negative\n;\n\nnaïve\nsoggy\n", "en", {"naïve": -1, "soggy": -1}),
        ("flat.tsv", "term\tvalence\tscore\tPOS\nrun_down\tnegative\t-0.25\ta\n", "en", {"run down": -0.25}),
    ],
)
def test_published_lexicons_need_no_language(command, tmp_path, name, text, lang, expected, packed):
    path, data = tmp_path / (name + ".xz" * packed), text.encode("latin-1")
    path.write_bytes(lzma.compress(data) if packed else data)
    assert f"Installed {len(expected)} " in command("setup", "--lexicon", path)
    (lexicon,) = installed_lexicons(lang)
    assert lexicon.published
    assert scores(lexicon) == expected


def test_a_score_can_depend_on_the_part_of_speech(tmp_path):
    (path := tmp_path / "pattern.xml").write_text(PATTERN)
    assert read_lexicon(path).score("ramp", "NOUN") == -0.9
    assert read_lexicon(path).score("ramp", "VERB") is None


@pytest.mark.parametrize(
    "text",
    [
        "crème\t1\nso so\t0\nsoggy\t-0.5\n",
        "\ufeffword,score\r\nCrème,+1\r\n\r\nso so,neutral\r\nsoggy,-.5\r\n",
        "My words;;\nwaarde;woord;noot\n1,0;crème;\n0;so so;zelden\n−0,5;soggy;\n",
        '# From -4 to 4\nadjective,rating\n"crème", 4\n"so so", 0\n"soggy", -2\n',
        "cre\u0300me 1\nso so 0\nsoggy -0.5",
    ],
)
@pytest.mark.filterwarnings("ignore:.*divided by 4")
def test_tables_as_people_save_them(tmp_path, text):
    (path := tmp_path / "mine.csv").write_text(text, "utf-8")
    assert scores(read_lexicon(path)) == OWN
    assert not read_lexicon(path).published


@pytest.mark.parametrize(
    "table",
    [
        "{}Total,0.5",
        "{}TOTAAL:,37",
        "Grand total,-12\n{}",
        "{}Count,3\nAverage,0.17\nMax,1",
        "{},40\nSum,0.5",
    ],
)
def test_a_spreadsheets_summaries_are_no_words(tmp_path, table):
    (path := tmp_path / "mine.csv").write_text(table.format("crème,1\nso so,0\nsoggy,-0.5\n"), "utf-8")
    with pytest.warns(InputWarning, match=r"line \d: .* sums up other rows"):
        assert scores(read_lexicon(path)) == OWN


def test_words_that_could_be_summaries_are_kept_and_no_scaling_is_silent(tmp_path):
    (path := tmp_path / "mine.csv").write_text("average,-1\ncrisp,4\nmean,-3\nsoggy,-2\ntotal,1\n")
    with pytest.warns(InputWarning, match="line 2: “crisp” has 4, so all scores were divided by 4"):
        found = scores(read_lexicon(path))
    assert found == {"average": -0.25, "crisp": 1, "mean": -0.75, "soggy": -0.5, "total": 0.25}


def test_installing_a_file_again_replaces_it(command, tmp_path):
    for text in ("soggy\t-1\n", "crisp\t1\n"):
        (tmp_path / "mine.tsv").write_text(text)
        command("setup", "--lexicon", "mine.tsv", "--lang", "en")
    assert [scores(each) for each in installed_lexicons("en")] == [{"crisp": 1}]


@pytest.mark.parametrize(
    ("name", "data", "options", "message"),
    [
        ("mine.tsv", b"soggy\t-1\n", [], "--lang"),
        ("mine.tsv", b"soggy\t-1\ncrisp\tnan\n", ["--lang", "en"], "mine.tsv, line 2: “nan” is no score"),
        ("mine.csv", b"word,score\nsoggy,-0,5\n", ["--lang", "en"], "line 2: this row has too many columns"),
        ("mine.csv", b"soggy,2\ncrisp,8\n", ["--lang", "en"], "all scores are positive"),
        ("mine.csv", b"dry,-1\nhot,50\nraw,-.5\nfine,.2\n", ["--lang", "en"], "line 2: “hot” has 50, far"),
        ("mine.txt", b"soggy\ncrisp\n", ["--lang", "en"], "no scores"),
        ("mine.xz", lzma.compress(b"soggy\t-1\n")[:-9], ["--lang", "en"], "cut short"),
        ("pattern.xml", PATTERN.encode(), ["--lang", "en"], "is Dutch, not English"),
    ],
)
def test_bad_input_installs_nothing(command, tmp_path, name, data, options, message):
    (tmp_path / name).write_bytes(data)
    assert message in command("setup", "--lexicon", name, *options, fails=True)
    assert not installed_lexicons("en")


def test_the_published_files(corpora):
    for name, word in (
        ("pattern-nl-sentiment.xml.xz", "slecht"),
        ("pattern-en-sentiment.xml.xz", "awful"),
        ("vader_lexicon.txt.xz", "awful"),
        ("hu-liu-negative-words.txt", "awful"),
        ("sentiwordnet-flat.tsv.xz", "unable"),
    ):
        lexicon = read_lexicon(corpora / "data" / "sentiment-lexicons" / name)
        assert lexicon.published
        assert len(lexicon.scores) > 1500
        assert -1 <= lexicon.score(word) < -0.3
