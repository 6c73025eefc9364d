"""brat standoff in and out."""

import re
import shutil

import chain_samples
import pytest
from driver import mark, write_jsonl
from opinion_samples import outline, said

import annotator
from annotator.core.errors import AnnotatorError, InputError, InputWarning
from annotator.formats.brat.standoff import parse

pytestmark = pytest.mark.filterwarnings("error::annotator.core.errors.InputWarning")

REVIEW = "De soep was niet echt lekker.\nNooit meer!"
OPINIONS = """T1\tFeatureExpression 3 7\tsoep
A1\tAspect T1 FOOD#QUALITY
T2\tOpinionExpression 12 16\tniet
T3\tOpinionExpression 22 28\tlekker
A2\tOpinion_polarity T3 negative
R1\tin_span_with Arg1:T2 Arg2:T3
R2\tis_about Arg1:T3 Arg2:T1\t
T4\tFeatureExpression 30 41\tNooit meer!
A3\tCategory T4 Restaurant-General
#1\tAnnotatorNotes T4\tNULL
T5\tOpinionExpression 30 40\tNooit meer
A4\tOpinion_polarity T5 very_negative
R3\tis_about Arg1:T4 Arg2:T5
"""
NEWS = "Acme bought Bolt.\n\nIt said so, as Acme Ltd."
FOREIGN = """T1\tOrg 0 4\tAcme
T2\tOrg 12 16\tBolt
T3\tBuy 5 11\tbought
T4\tSay 22 26\tsaid
T5\tOrg 19 21;39 42\tIt Ltd
T6\tSPECIAL 34 38\tAcme
E1\tBuy:T3 Buyer:T1 Goods:T2 Goods2:T6
E2\tBuy:T3 Buyer:T2
E3\tSay:T4 Claim:E1
A1\tNegated E2
M1\tSize T1 Large
R1\tOwns Owner:T1 Owned:T2
R2\tRival Arg1:T2 Arg2:T5
N1\tReference T1 Firms:12\tAcme Limited
#1\tAnnotatorNotes R1\tsince May
*\tAlias T1 T5 T6
"""


@pytest.fixture
def pair(tmp_path):
    def write(text, annotations, name="in/a", encoding="utf-8"):
        (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / f"{name}.txt").write_bytes(text.encode(encoding))
        (tmp_path / f"{name}.ann").write_bytes(annotations.encode(encoding))
        return tmp_path / f"{name}.ann"

    return write


def meaning(path):
    """A .ann file without its ids and order."""

    def told(mark):
        ends = sorted((role, told(end)) for role, end in mark.arguments)
        return repr(
            (
                mark.kind,
                mark.type,
                mark.fragments,
                ends,
                sorted(mark.attributes.items()),
                mark.notes,
                mark.references,
            )
        )

    return sorted(map(told, parse("", path.read_text("utf-8"))))


def test_the_model_of_opinions(pair):
    [document] = annotator.read(pair(REVIEW, OPINIONS))
    assert said(document) == [
        ("soep", "Food-Quality", "negative"),
        ("niet … lekker", "negative", None),
        ("Nooit meer!", "Restaurant-General", "very_negative"),
        ("Nooit meer", "very_negative", None),
    ]
    assert document.layers["aspects"][2].values["implicit"]
    assert document.reviewed == {"aspects": [(0, len(REVIEW))]}


def test_an_opinion_without_a_target_is_kept_and_reported(pair):
    with pytest.warns(InputWarning, match="without a target: T5"):
        [document] = annotator.read(pair(REVIEW, OPINIONS.rpartition("R3")[0]))
    assert said(document, "spans") == [("Nooit meer", "OpinionExpression", None)]


@pytest.mark.parametrize("via", ["brat", "jsonl"])
def test_any_scheme_comes_back_from_a_project(via, pair, command, tmp_path):
    source = pair(NEWS, FOREIGN)
    command("import", "p.annotator", "in", "--annotator", "A")
    assert "decision" not in command("import", "p.annotator", "in", "--annotator", "A")
    command(
        "export", "p.annotator", "--format", via, "-o", name := "between.zip" if via == "brat" else "b.jsonl"
    )
    assert command("convert", name, "--format", "brat", "-o", "out") == "Wrote out.\n"
    assert meaning(tmp_path / "out/a.ann") == meaning(source)
    configuration = (tmp_path / "out/annotation.conf").read_text()
    assert "Alias\tArg1:Org|SPECIAL, Arg2:Org|SPECIAL, <REL-TYPE>:symmetric-transitive" in configuration
    assert re.search(r"\[events\]\nBuy\t.*Goods\*:", configuration)


def test_two_people_meet_in_the_same_documents(pair, command, tmp_path):
    pair(NEWS, FOREIGN, "one/sub/a")
    pair(NEWS, "", "one/b")
    pair(NEWS, "T1\tOrg 0 4\tAcme\n", "two/sub/a")
    pair(NEWS, "", "two/b")
    shutil.make_archive(tmp_path / "two", "zip", tmp_path, "two")
    command("import", "p.annotator", "one", "--annotator", "A")
    assert "2 documents (2 already" in command("import", "p.annotator", "two.zip", "--annotator", "B")
    assert [each.reviewed for each in annotator.read(tmp_path / "one")] == [{"spans": [(0, len(NEWS))]}] * 2


def test_either_file_or_both_name_one_document(pair):
    path = pair(NEWS, FOREIGN)
    for paths in ([path], [path.with_suffix(".txt")], [path, path.with_suffix(".txt")]):
        assert [(each.id, list(each.layers)) for each in annotator.read(*paths)] == [("a", ["spans"])]
    path.with_suffix(".txt").unlink()
    with pytest.raises(InputError, match=r"Put a\.txt beside it"):
        annotator.read(path.parent)


def test_our_layers_come_back(command, tmp_path):
    text = "Ann left,\r\nand she\nrang him up.\nHe sat."
    roles = [
        mark(text, "left", "leave.01", arguments=[mark(text, "Ann", "Arg0", note="who?")]),
        {
            "fragments": [[19, 23], [28, 30]],
            "label": "ring.03",
            "arguments": [mark(text, "she\nrang", "C-Arg1")],
        },
    ]
    she = mark(text, "she", "", flags=["negation"], links=[{"label": "bridge", "target": "x"}])
    layers = {
        "signs": [mark(text, ",\r\nand", "CEV", unsure=True), mark(text, "up", "OWN", status="suggested")],
        "roles": roles,
        "coreference": [
            {"label": "Ann B", "mentions": [mark(text, "Ann", ""), she]},
            {"mentions": [mark(text, "He", "", id="x")]},
        ],
        "spans": [mark(text, "sat", "CEV"), mark(text, "him", "FeatureExpression")],
    }
    given = {
        "id": "a/é 1",
        "text": text,
        "layers": layers,
        "reviewed": {"roles": [[0, 9]]},
        "meta": {"genre": "news"},
    }
    [before] = annotator.read(write_jsonl(tmp_path / "in.jsonl", given))
    assert command("convert", "in.jsonl", "--format", "brat", "-o", "out") == "Wrote out.\n"
    [after] = annotator.read(tmp_path / "out")
    assert (after.id, after.text, after.meta, after.reviewed) == (
        before.id,
        text,
        before.meta,
        before.reviewed,
    )
    for layer in layers:
        assert outline(after, layer) == outline(before, layer)
    assert chain_samples.chains(after) == [["Ann", "she"], ["He"]]
    [annotations] = (tmp_path / "out").glob("*.ann")
    written = annotations.with_suffix(".txt").read_bytes().decode()
    for entity in (each for each in parse("", annotations.read_text("utf-8")) if each.kind == "entity"):
        assert " ".join(written[start:end] for start, end in entity.fragments) == entity.quote


def test_work_done_in_brat_counts_and_is_never_overwritten(command, tmp_path):
    (tmp_path / "a.txt").write_text("Tea, and cake.")
    for _ in range(2):
        command("convert", "a.txt", "--format", "brat", "-o", "out")
    assert annotator.read(tmp_path / "out")[0].reviewed == {}
    assert (
        "is_about\tArg1:OpinionExpression, Arg2:FeatureExpression"
        in (tmp_path / "out/annotation.conf").read_text()
    )
    (tmp_path / "out/a.ann").write_text("T1\tFeatureExpression 0 3\tTea\n")
    assert "changed since" in command("convert", "a.txt", "--format", "brat", "-o", "out", fails=True)
    assert annotator.read(tmp_path / "out")[0].reviewed == {"aspects": [(0, 14)]}


def test_documents_of_one_name_get_a_file_each(tmp_path):
    ids = ["a", "A", "a-2", "../a", "猫"]
    annotator.write([annotator.Document(id=id, text="Tea.") for id in ids], tmp_path / "out", "brat")
    assert sorted(each.id for each in annotator.read(tmp_path / "out")) == sorted(ids)
    with pytest.raises(AnnotatorError, match="Name a folder"):
        annotator.write([], tmp_path / "a.ann", "brat")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_people_save_them(encoding, pair):
    path = pair("De kat, één", "T1\tDet 0 2\tDe\r\n\r\nT2 Num 8 11 één", encoding=encoding)
    assert said(annotator.read(path)[0], "spans") == [("De", "Det", None), ("één", "Num", None)]


@pytest.mark.parametrize(
    ("text", "start", "cause"),
    [
        ("\ufeffso x so", 6, "byte-order"),
        ("so\r\nx\r\nso", 5, "as one"),
        ("so\nx\nso", 7, "as two"),
        ("so e\u0301 so", 5, "accent"),
        ("so 😀😀 so", 8, "UTF-16"),
        ("so éé so", 8, "bytes"),
        ("and so", 30, "Moved 1 span"),
    ],
)
def test_offsets_counted_otherwise_are_converted_and_reported(text, start, cause, pair):
    with pytest.warns(InputWarning, match=f"line 1: T1 quotes 'so'.*{cause}"):
        [document] = annotator.read(pair(text, f"T1\tX {start} {start + 2}\tso\n"))
    assert document.layers["spans"][0].end == len(document.text)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T2\tX 20 24\tAcme", "T2 quotes 'Acme'"),
        ("T1\tX 0 4\tAcme", "defined twice"),
        ("R1\tOwns Arg1:T1 Arg2:T9", "refers to T9"),
        ("T2\tX 0", "no line of brat"),
        ("R1\tOwns Arg1:T1", "no line of brat"),
    ],
)
def test_bad_files_are_refused(line, message, pair):
    with pytest.raises(InputError, match=f"a.ann, line 2: .*{message}"):
        annotator.read(pair(NEWS, f"T1\tX 0 4\tAcme\n{line}\n"))


@pytest.mark.parametrize("archive", ["format-samples/brat.tar.xz", "measeval-iaa/dev.tar.xz"])
def test_public_corpora_come_back_whole(archive, corpora, tmp_path):
    shutil.unpack_archive(corpora / "data" / archive, tmp_path / "in")
    for folder in (each for each in (tmp_path / "in").iterdir() if each.is_dir()):
        assert annotator.write(annotator.read(folder), tmp_path / folder.name, "brat") == []
        for path in folder.glob("*.ann"):
            assert meaning(tmp_path / folder.name / path.name) == meaning(path), path


def test_a_collections_configuration_defines_its_layer(pair, command, tmp_path):
    pair(NEWS, "T1\tOrg 0 4\tAcme\n", "in/a")
    pair(NEWS, FOREIGN, "in/b")
    configuration = (
        "[entities]\nOrg\n\tCity\n[relations]\nIn Arg1:Org, Arg2:City\n[events]\n!Deal\n\tBuy Buyer?:Org\n"
    )
    (tmp_path / "in/annotation.conf").write_text(configuration)
    (tmp_path / "in/visual.conf").write_text("[labels]\nOrg | Organisation | O\n")
    (tmp_path / "in/kb_shortcuts.conf").write_text("# Keys\nC City\n")
    command("import", "p.annotator", "in", "--annotator", "A")
    with annotator.Project(tmp_path / "p.annotator") as project:
        layer = project.layer("spans")
    assert (layer.shape, layer.labels["Org"].gloss, layer.labels["City"].key) == ("link", "Organisation", "c")
    assert list(layer.labels)[:3] == ["Org", "City", "Buy"] and "Say" in layer.labels
    assert {"In", "Buyer", "Owns", "Alias", "Claim"} <= layer.link_labels.keys()
