"""Tables in and out, spaCy's DocBin, and the list of losses that comes before any export."""

import csv
import io
import zipfile
from datetime import date

import pytest
from document_samples import ROWS, xlsx
from driver import mark, write_jsonl
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook
from spacy.tokens import DocBin
from spacy.vocab import Vocab

import annotator
from annotator.core.errors import InputError, InputWarning

CLEAN = [
    ("r1", ROWS[1][2], {"genre": "review", "stars": "4"}),
    ("r2", ROWS[2][2], {"genre": "blog", "stars": "2.5"}),
]
STORY = "  Ida rang  Bo up.\n\n=1+1 <b>, she said."
WORK = {
    "id": "d1",
    "text": STORY,
    "meta": {"genre": "=news", "label": "<r>x</r>"},
    "layers": {
        "roles": [
            mark(STORY, "rang", "ring.01", fragments=[[6, 10], [15, 17]], end=17)
            | {"arguments": [mark(STORY, "Ida", "Arg0")]}
        ],
        "coreference": [{"mentions": [mark(STORY, "Ida", ""), mark(STORY, "she", "")]}],
        "sums": [mark(STORY, "=1+1", "<b>", note="@odd")],
    },
}


def delimited(rows, delimiter=",", ending="\n"):
    csv.writer(stream := io.StringIO(), delimiter=delimiter, lineterminator="\n").writerows(rows)
    return stream.getvalue().replace("\n", ending)


@pytest.fixture
def read(tmp_path):
    def documents(data, name="t.csv", **options):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return [(each.id, each.text, each.meta) for each in annotator.read(tmp_path / name, **options)]

    return documents


@pytest.mark.parametrize("titles", [[], [["Reviews, spring"], []], [["Made by", "Ann", "in May", ""]]])
def test_a_table_reads_the_same_however_it_was_saved(read, titles):
    rows = [*titles, *ROWS[:2], [], [""] * 4, ROWS[2], []]
    assert read(xlsx(Sheet1=rows), "t.xlsx") == CLEAN
    for delimiter, encoding in zip(",;\t;", ("utf-8", "cp1252", "utf-16", "utf-8-sig"), strict=True):
        for name, ending in (("t.csv", "\r\n"), ("t.tsv", "\n")):
            assert read(delimited(rows, delimiter, ending).encode(encoding), name) == CLEAN


@pytest.mark.parametrize(
    ("name", "data", "texts"),
    [
        ("t.csv", "text\nWell, well, well.\nNo; never.\n", ["Well, well, well.", "No; never."]),
        ("t.csv", 'text\n"Well, well."\nNo.\n', ["Well, well.", "No."]),
        ("t.csv", "Yes, it was good.\nNo, it was bad.\n", ["Yes, it was good.", "No, it was bad."]),
        ("t.csv", "sep=;\nnr;zin\n1;Ja, heel goed.\n", ["Ja, heel goed."]),
        ("t.csv", ",text\n0,Fine.\n", ["Fine."]),
        ("t.csv", "nr,Why?\n1,It was too cold\n", ["It was too cold"]),
        ("t.csv", "sentence,remark\n1,It was too cold\n", ["It was too cold"]),
        ("t.csv", "who,kind,said\nAnn,text,It was too cold\n", ["It was too cold"]),
        ("t.csv", "1,review,It was good.\n2,blog,It was not.\n", ["It was good.", "It was not."]),
        ("t.csv", "Reviews\nwho,said\nAnn,It was good.\nBo,It was not.", ["It was good.", "It was not."]),
        ("t.csv", "From May\nreview\nWell, yes.\nNo, never.", ["Well, yes.", "No, never."]),
        ("t.tsv", "pos\tIt was very good.\nneg\tIt was not.\n", ["It was very good.", "It was not."]),
        (
            "t.tsv",
            'n\ttext\n1\t"Go on\n2\tand stop"\n3\t"No," I said.',
            ['"Go on', 'and stop"', '"No," I said.'],
        ),
    ],
)
def test_tables_that_are_less_tidy(read, name, data, texts):
    assert [text for _, text, _ in read(data, name)] == texts


def test_faults_in_a_table_are_named_with_their_line(read):
    with pytest.raises(InputError, match="line 3: this row has 3 cells"):
        read("id,text\n1,Fine.\n2,Well, no.\n3,Good.\n")
    with pytest.raises(InputError, match="line 3: the quotes"):
        read('id,text\n1,Fine.\n2,"Well\n3,No.\n')
    with pytest.warns(InputWarning, match="line 3: this row has nothing in the column 'text'"):
        assert len(read("id,text\n1,Fine.\n2,\n")) == 1


def test_a_first_row_that_may_be_a_text_is_pointed_out(read):
    with pytest.warns(InputWarning, match="line 1: 'Great food' was taken for a column's name"):
        read("pos,Great food\nneg,It was not good\n")


def test_an_unclear_column_is_never_guessed(read, command):
    table = "question,answer\nHow was the soup?,It was too cold.\n"
    with pytest.raises(InputError, match="--column: 'question', 'answer'"):
        read(table)
    expected = [("t-1", "It was too cold.", {"question": "How was the soup?"})]
    assert read(table, column="Answer") == read(table, column="2") == expected
    assert "no column 'reply'" in command("import", "p.annotator", "t.csv", "--column", "reply", fails=True)
    assert "Imported 1 document" in command("import", "p.annotator", "t.csv", "--column", "answer")


def test_sheets_dates_and_languages(tmp_path):
    rows = [["tekst", "Taal", "day"], ["Het was er koud en de soep ook.", "", date(2024, 1, 31)], ["Brr!"]]
    (tmp_path / "t.xlsx").write_bytes(xlsx(Notes=[["Made in May"]], Data=[*rows, ["Pizza", "English"]]))
    with pytest.warns(InputWarning, match="left out the sheets .*'Notes'"):
        documents = annotator.read(tmp_path / "t.xlsx")
    assert [(each.lang, each.meta) for each in documents] == [
        ("nl", {"day": "2024-01-31"}),
        ("nl", {}),
        ("en", {}),
    ]


@given(
    st.lists(st.text("ab '\"=-,;\t\n<é😀", max_size=12).filter(str.strip), min_size=1, max_size=4),
    st.booleans(),
)
def test_texts_come_back_from_a_table(tmp_path_factory, texts, is_csv):
    path = tmp_path_factory.mktemp("table") / ("t.csv" if is_csv else "t.xlsx")
    documents = [
        annotator.Document(id=f"d{at}", text=text, lang="nl", meta={"genre": "-"})
        for at, text in enumerate(texts)
    ]
    assert annotator.write(documents, path, "csv-texts" if is_csv else "xlsx") == []
    assert annotator.read(path) == documents


def test_annotations_go_out_as_rows_of_text(command, tmp_path):
    for name in ("Ann", "Bo"):
        command("import", "p.annotator", write_jsonl(tmp_path / "in.jsonl", WORK), "--annotator", name)
    command("export", "p.annotator", "--format", "csv", "-o", "out.csv")
    command("export", "p.annotator", "--format", "xlsx", "-o", "out.xlsx")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text("utf-8-sig"))))
    assert [row["annotator"] for row in rows] == ["Ann"] * 6 + ["Bo"] * 6
    by_label = {row["label"]: row for row in rows}
    assert [by_label["<b>"][name] for name in ("words", "note", "genre")] == ["'=1+1", "'@odd", "'=news"]
    assert (by_label["ring.01"]["words"], by_label["ring.01"]["fragments"]) == ("rang … up", "6 10; 15 17")
    assert by_label["Arg0"]["part of"] == by_label["ring.01"]["item"]
    header, *cells = (
        CalamineWorkbook.from_path(tmp_path / "out.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    row = next(dict(zip(header, each, strict=True)) for each in cells if "<b>" in each)
    assert (row["words"], row["start"], row["meta label"]) == ("=1+1", STORY.index("="), "<r>x</r>")
    assert b"<f>" not in zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml")


def test_a_text_too_long_for_excel_is_reported(tmp_path):
    (note,) = annotator.write([annotator.Document(id="d", text="😀" * 20_000)], tmp_path / "t.xlsx", "xlsx")
    assert note.startswith("Cut short: 1 cell")


def test_spacy_reads_the_text_the_tree_and_the_spans(tmp_path):
    documents = annotator.read(write_jsonl(tmp_path / "in.jsonl", WORK))
    notes = annotator.write(documents, tmp_path / "out.spacy", "docbin")
    (doc,) = DocBin().from_disk(tmp_path / "out.spacy").get_docs(Vocab())
    assert (doc.text, doc.user_data["id"]) == (STORY, "d1")
    assert (doc[1].text, doc[1].dep_, doc[1].head.lemma_, doc[1].pos_) == ("Ida", "nsubj", "ring", "PROPN")
    assert {name: [(span.text, span.label_) for span in spans] for name, spans in doc.spans.items()} == {
        "roles": [("rang", "ring.01"), ("up", "ring.01")],
        "roles_parts": [("Ida", "Arg0")],
        "coreference_1": [("Ida", ""), ("she", "")],
        "sums": [("=1+1", "<b>")],
    }
    assert doc.spans["roles_parts"][0].kb_id_ == doc.spans["roles"][1].id_
    assert "Notes and marks of doubt left out: 1." in notes


@pytest.mark.parametrize(
    ("format", "name"), [("conll2009", "new/out"), ("brat", "new/out"), ("brat", "o.zip")]
)
def test_losses_are_known_before_anything_is_written(tmp_path, format, name):
    documents = annotator.read(write_jsonl(tmp_path / "in.jsonl", WORK))
    seen = []

    def confirm(notes):
        seen.append((notes, (tmp_path / name).exists()))
        return len(seen) > 1

    notes = annotator.write(documents, tmp_path / name, format, confirm=confirm)
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]
    annotator.write(documents, tmp_path / name, format, confirm=confirm)
    assert seen == [(notes, False)] * 2
    assert (tmp_path / name).exists() and not list(tmp_path.rglob("*.part"))


def test_the_command_lists_losses_first_and_a_dry_run_keeps_the_old_file(command, tmp_path):
    command("import", "p.annotator", write_jsonl(tmp_path / "in.jsonl", WORK))
    (tmp_path / "out").write_text("old")
    export = ("export", "p.annotator", "--format", "conll2009", "-o", "out")
    *losses, last = command(*export, "--dry-run").splitlines()
    assert losses and last == "out was not written." and (tmp_path / "out").read_text() == "old"
    assert command(*export).splitlines() == [*losses, "Wrote out."]
