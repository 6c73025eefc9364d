"""The simplified text as plain text, TSV and a page; `predict` with a project's switches; adjudication."""

import csv
from html.parser import HTMLParser

import pytest
from driver import mark, read_jsonl, write_jsonl
from rewrite_samples import PARTY, SENTENCES, TEXT, TIDE, rewritten

import annotator
from annotator.analysis.rewrites.pairs import set_project_options
from annotator.analysis.simplification import Options
from annotator.gui.exporting import LossesDialog

WORK = "work.annotator"
HOSTILE = '=1+1 <script>alert("x")</script> & more.'


def work(person, *items, upto=3):
    reviewed = [[0, rewritten(upto)["end"]]]
    layers = {"layers": {"simplification": list(items)}, "reviewed": {"simplification": reviewed}}
    return {"id": "tide", "name": "<b>Tide", "lang": "en", "text": TEXT, "annotator": person, **layers}


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.marks, self.text, self._kind = set(), [], "", ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self._kind = dict(attributes).get("title") if tag in ("ins", "del", "span") else ""

    def handle_data(self, data):
        self.text += data
        self.marks += [(data, self._kind)] * bool(self._kind and data != self._kind)
        self._kind = ""


def test_each_format_has_the_standing_wording_and_says_what_became_of_suggestions(command, tmp_path):
    items = rewritten(0, *TIDE, status="rejected"), rewritten(1, HOSTILE, edited=True)
    command("import", WORK, write_jsonl(tmp_path / "in.jsonl", work("A", *items, upto=1)))
    said = command("export", WORK, "--format", "simplified-text", "-o", "a.txt")
    assert "1 of 5 sentences simplified. Left out: 2 open suggestions" in said
    assert (tmp_path / "a.txt").read_text(encoding="utf-8") == TEXT.replace(SENTENCES[1], HOSTILE) + "\n"

    said = command("export", WORK, "--format", "simplified-tsv", "-o", "a.tsv", "--suggestions")
    assert "Included: 2 open suggestions" in said
    rows = table(tmp_path / "a.tsv")
    assert all(TEXT[int(row["start"]) : int(row["end"])] == row["original"] for row in rows)
    assert [(row["status"], row["simplified"], row["rules"]) for row in rows[1:4]] == [
        ("rejected", SENTENCES[0], ""),
        ("edited", f"'{HOSTILE}", ""),
        ("suggested", " ".join(PARTY), "compound compound"),
    ]

    command("export", WORK, "--format", "simplified-html", "-o", "a.html", "--suggestions")
    page = Page(tmp_path / "a.html")
    assert not page.tags & {"script", "b", "link", "img"}
    assert all(words in page.text for words in (HOSTILE, "<b>Tide", "Included: 2 open suggestions"))
    assert {(", and", "dropped"), (".", "added"), ("the letter", "copied")} <= set(page.marks)

    export = "export", WORK, "--format", "simplified-text", "-o"
    assert "would destroy" in command(*export, WORK, fails=True)
    assert "Leave out --layer" in command(*export, "b.txt", "--layer", "signs", fails=True)


def test_a_little_gold_does_not_hide_the_rest_of_peoples_work(command, tmp_path):
    people = work("A", rewritten(0, "A."), upto=1), work("B", rewritten(0, "B."), rewritten(2, "Party."))
    command("import", WORK, write_jsonl(tmp_path / "in.jsonl", *people))
    gold = write_jsonl(tmp_path / "gold.jsonl", work("", rewritten(0, "Gold."), upto=0))
    command("import", WORK, gold, "--annotator", "(gold)")
    with annotator.Project(WORK) as project:
        for person, wanted in ((None, ["Gold.", "Party."]), ("A", ["A.", SENTENCES[2]])):
            annotator.export(project, "a.tsv", "simplified-tsv", annotator=person)
            assert [row["simplified"] for row in table(tmp_path / "a.tsv")[1:4:2]] == wanted
    assert "2 of 5 sentences changed" in command("simplification", WORK)


@pytest.mark.parametrize("spans", ["parse", "clauses"])
def test_predict_follows_the_projects_switches_and_convert_keeps_its_wordings(
    command, project, tmp_path, spans
):
    set_project_options(project, Options(frozenset({"compound"}), spans))
    source = write_jsonl(tmp_path / "in.jsonl", {"id": "tide", "lang": "en", "text": TEXT})
    command("predict", source, "--layers", "simplification", "--project", WORK, "-o", "p.jsonl")
    (items,) = read_jsonl(tmp_path / "p.jsonl")[0]["layers"].values()
    assert items[0]["sentences"] == TIDE and {rule for item in items for rule in item["rules"]} == {
        "compound"
    }
    command("convert", "p.jsonl", "--format", "simplified-tsv", "-o", "converted.tsv")
    command("import", WORK, source)
    command("export", WORK, "--format", "simplified-tsv", "--suggestions", "-o", "exported.tsv")
    assert table(tmp_path / "converted.tsv") == table(tmp_path / "exported.tsv")


def test_convert_simplifies_files_by_their_own_signs(command, tmp_path):
    text = SENTENCES[0]
    documents = (
        {"id": "plain", "lang": "nl", "text": "Anna kookt, en Piet doet de\r\nafwas."},
        {"id": "signed", "lang": "en", "text": text, "layers": {"signs": [mark(text, ", and", "CLN")]}},
    )
    source = write_jsonl(tmp_path / "in.jsonl", *documents)
    command("convert", source, "--format", "simplified-text", "-o", "a.txt")
    wanted = f"# plain\n\nAnna kookt. Piet doet de afwas.\n\n# signed\n\n{text}\n"
    assert (tmp_path / "a.txt").read_text(encoding="utf-8") == wanted


def test_export_from_simplify_offers_the_page_with_the_windows_marks(user):
    user.open({"id": "tide", "lang": "en", "text": TEXT})
    user.press("Ctrl+2", "Return", "Ctrl+E")
    dialog = user.dialog()
    assert dialog.path.text().endswith("work.html") and not dialog.layer.isVisible()
    user.push(dialog.export)
    review = user.dialog(LossesDialog)
    assert "Left out: 2 open suggestions" in review.notes.toPlainText()
    user.push(review.export)
    assert Page(user.folder / "work.html").marks == [(", and", "dropped"), (".", "added")]


def test_adjudicate_wordings(user, command):
    rated = {"ratings": [rewritten(0, *TIDE, ratings={"meaning": 4})]}
    people = (
        work("A", rewritten(0, *TIDE), rewritten(1, SENTENCES[1]), rewritten(2, *PARTY), rewritten(3, "No.")),
        work("B", rewritten(0, "It turned.", errors=["no-span"]), rewritten(2, *PARTY, status="rejected")),
    )
    user.open(*(each | {"layers": each["layers"] | rated} for each in people))
    user.press("Ctrl+5")
    page = user.window.view.pages["adjudicate"]
    assert (page.layer.count(), page.layer.currentText()) == (1, "Simplification")
    titles = ["Original", "Version 1 · A", "Version 2 · B", "Gold · still open"]
    assert [card.title for card in page.rewordings.cards] == titles
    user.press("2")
    assert page.question.text() == "People differ on whether to change this."
    assert (page.offers.rows[-1].label, page.offers.rows[-1].people) == ("the original", "B")
    user.press("0", "Ctrl+Z", "E")
    user.answer("Mia sang. The others did not.")
    user.press("0")
    command("export", user.path, "--format", "simplified-tsv", "--annotator", "gold", "-o", "a.tsv")
    assert [
        (row["status"], row["simplified"], row["errors"]) for row in table(user.folder / "a.tsv")[1:]
    ] == [
        ("accepted", "It turned.", ""),
        ("accepted", SENTENCES[1], ""),
        ("edited", "Mia sang. The others did not.", ""),
        ("rejected", SENTENCES[3], ""),
    ]


def test_json_lines_takes_open_wordings_when_asked_and_brat_takes_none(command, tmp_path):
    source = write_jsonl(tmp_path / "in.jsonl", work("A", rewritten(0, "Mine."), upto=0))
    command("import", WORK, source)
    asked = "--format", "jsonl", "--layer", "simplification", "--suggestions", "-o", "a.jsonl"
    command("export", WORK, *asked)
    items = read_jsonl(tmp_path / "a.jsonl")[0]["layers"]["simplification"]
    assert [(each["status"], each["sentences"]) for each in items[:2]] == [
        ("accepted", ["Mine."]),
        ("suggested", PARTY),
    ]
    command("convert", write_jsonl(tmp_path / "bare.jsonl", {"lang": "en", "text": TEXT}), *asked)
    assert read_jsonl(tmp_path / "a.jsonl")[0]["layers"]["simplification"][0]["sentences"] == TIDE
    assert "Left out: simplified wordings" in command("export", WORK, "--format", "brat", "-o", "brat")
    assert [path.read_text().strip() for path in (tmp_path / "brat").glob("*.ann")] == [""]
