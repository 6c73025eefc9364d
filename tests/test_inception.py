"""WebAnno TSV, UIMA XMI and the export of an INCEpTION project."""

import json
import shutil
import zipfile

import pytest
from chain_samples import chains
from opinion_samples import outline, said

import annotator
from annotator.core.errors import AnnotatorError, InputError, InputWarning
from annotator.core.people import GOLD
from annotator.formats.uima.types import API

pytestmark = pytest.mark.filterwarnings("error::annotator.core.errors.InputWarning")

ROLE = f"ROLE_{API}.semantics.type.SemPred:arguments_{API}.semantics.type.SemArgLink"
TSV = f"""#FORMAT=WebAnno TSV 3.3
#T_SP={API}.lexmorph.type.pos.POS|PosValue|coarseValue
#T_SP={API}.segmentation.type.Lemma|value
#T_SP={API}.semantics.type.SemArg|
#T_SP={API}.semantics.type.SemPred|{ROLE}|{API}.semantics.type.SemArg|category
#T_SP=webanno.custom.PartyName|age|kind
#T_CH={API}.coref.type.CoreferenceLink|referenceRelation|referenceType
#T_RL={API}.syntax.type.dependency.Dependency|DependencyType|flavor|BT_{API}.lexmorph.type.pos.POS
#T_RL=webanno.custom.Tie|value|BT_webanno.custom.PartyName


#Sentence.id=one
#Text=😀 Zoë sold it
1-1 0-2 😀 NFP SYM 😀 _ _ _ _ _ _ _ _ discourse basic 1-3 _ _
1-2 3-6 Zoë NNP PROPN Zoë * _ _ _ old[1] seller[1] *->1-1 name[1] nsubj basic 1-3 _ _
1-3 7-11 sold VBD VERB sell _ A0;ARG1 1-2;1-4 sell.01 old[1] seller[1] _ _ root basic 1-3 _ _
1-4 12-14 it PRP PRON it * _ _ _ * a\\_b _ _ obj basic 1-3 owns 1-2[1_0]

#Text=She left
2-1 16-19 She PRON * _ _ _ _ _ _ _ *->1-2 *[1] _ _ _ _ _
2-2 20-24 left _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _
"""
TSV = "\n".join(line if line[:1] == "#" else line.replace(" ", "\t") for line in TSV.split("\n"))


def names(text, **labels):
    """A file with one layer, in which these words have these labels."""
    rows, at = [], 0
    for number, word in enumerate(text.split(), 1):
        rows.append(f"1-{number}\t{at}-{at + len(word)}\t{word}\t*\t{labels.get(word, '_')}\t")
        rows[-1] = rows[-1].replace("*\t_", "_\t_")
        at += len(word) + 1
    header = "#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Name|comment|sort\n\n\n"
    return f"{header}#Text={text}\n" + "\n".join(rows) + "\n"


@pytest.fixture
def save(tmp_path):
    def write(content, name="a.tsv", encoding="utf-8"):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode(encoding))
        return path

    return write


def check(document):
    first, second = document.sentences
    assert document.text == "😀 Zoë sold it\n\nShe left"
    assert [
        (each.start, each.lemma, each.upos, each.xpos, each.head, each.rel) for each in first.tokens[1:3]
    ] == [
        (2, "Zoë", "PROPN", "NNP", 2, "nsubj"),
        (6, "sell", "VERB", "VBD", -1, "root"),
    ]
    assert (first.source, second.tokens[0].upos) == ("imported", "PRON")
    assert said(document, "roles") == [("sold", "sell.01", None), ("Zoë", "Arg0", None), ("it", "Arg1", None)]
    assert chains(document) == [["Zoë", "She"]]
    seller, link, thing = document.layers["party-name"]
    assert (seller.quote(document.text), seller.label, seller.values) == (
        "Zoë sold",
        "old",
        {"kind": "seller"},
    )
    assert (link.label, link.parent, link.target, thing.values) == (
        "owns",
        seller.id,
        thing.id,
        {"kind": "a_b"},
    )
    assert set(document.layers) == {"roles", "coreference", "party-name"}
    assert (document.schema("party-name").title, document.schema("party-name").shape) == (
        "Party name",
        "link",
    )


def test_standard_layers_become_ours_and_the_rest_the_projects_own(save):
    check(*annotator.read(save(TSV)))


@pytest.mark.parametrize("format", ["webanno", "xmi"])
def test_a_project_gives_back_the_types_that_came_in(format, save, command, tmp_path):
    command("import", "p.annotator", save(TSV), "--annotator", "Ann")
    command("export", "p.annotator", "--format", format, "-o", "out")
    (tmp_path / "out/a.annotator.json").unlink()
    check(*annotator.read(tmp_path / "out"))
    if format == "webanno":
        written = (tmp_path / "out/a.tsv").read_text("utf-8")
        assert "#T_RL=webanno.custom.Tie|value|BT_webanno.custom.PartyName\n" in written
        assert "#Sentence.id=one\n" in written and "\n1-2\t3-6\tZoë\t" in written
    else:
        assert "<type" in (written := (tmp_path / "out/a.xmi").read_text("utf-8"))
        assert 'begin="3" end="11" age="old" kind="seller"' in written
        (tmp_path / "out/TypeSystem.xml").unlink()
        check(*annotator.read(tmp_path / "out"))


@pytest.mark.parametrize(
    ("change", "encoding"),
    [
        (str, "utf-8-sig"),
        (str, "utf-16"),
        (str, "cp1252"),
        (lambda text: text.replace("\n", "\r\n"), "utf-8"),
        (lambda text: text.replace("\n", "\n\t\t\n"), "utf-8"),
        (lambda text: text.replace("\n", "\t\t\n"), "utf-8"),
        (lambda text: text.replace("\t\n", "\n"), "utf-8"),
    ],
)
def test_files_as_people_save_them(change, encoding, save):
    [clean] = annotator.read(save(given := names("Zoë en Renée slapen", Renée="PER")))
    [other] = annotator.read(save(change(given), "b.tsv", encoding))
    assert (other.text, outline(other, "name")) == (clean.text, outline(clean, "name"))


def test_offsets_in_characters_are_converted_and_reported(save):
    with pytest.warns(InputWarning, match="count characters"):
        [document] = annotator.read(save(names("😀 Ann sat", Ann="PER")))
    assert document.layers["name"][0].span == (2, 5)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("TSV 3.3", "TSV 4", "line 1: this is WebAnno TSV 4"),
        ("7-11", "7-12", "line 16: 'sold' should run from 7 to 12"),
        ("\towns\t", "\t", "line 17: has 18 columns, but the header declares 19"),
        ("1-2[1_0]", "1-2[9_0]", r"line 17: points at 1-2\[9\]"),
        ("*->1-2", "*", "line 20: '\\*' is no link of a chain"),
        ("16-19", "999999999999-999999999999", "line 20: this sentence cannot start"),
        ("2-1\t16-19\t", "2-1;16-19;", "line 20: the columns are quoted, or parted by semicolons"),
        ("#Text=She left", "She left", "line 19: this is no row"),
        ("|BT_webanno.custom.PartyName", "", "line 9: this layer is not declared in full"),
    ],
)
def test_bad_tsv_is_refused(old, new, message, save):
    with pytest.raises(InputError, match=f"a.tsv, {message}"):
        annotator.read(save(TSV.replace(old, new)))


def test_dependencies_in_another_scheme_stay_relations(save):
    [document] = annotator.read(save(TSV.replace("nsubj", "su").replace("\tobj\t", "\tobj1\t")))
    assert document.sentences[0].lacks_tree()
    assert {item.label for item in document.layers["dependency"]} == {"", "discourse", "su", "root", "obj1"}


XMI = """<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore"
 xmlns:c="http:///webanno/custom.ecore">
<c:Mood xmi:id="2" sofa="1" label="grim"/>
<c:Thing xmi:id="3" sofa="1" begin="3" end="6" value="pet"><tags>a b</tags><tags>c</tags></c:Thing>
<c:Sees xmi:id="4" sofa="1" begin="3" end="6" Governor="3" Dependent="3"/>
<cas:Sofa xmi:id="1" sofaID="_InitialView" sofaString="😀 cat"/>
</xmi:XMI>"""


def test_xmi_needs_neither_tokens_nor_a_type_system(save):
    [document] = annotator.read(save(XMI, "a.xml"))
    assert (document.schema("mood").shape, said(document, "mood")) == ("document", [("😀 cat", "grim", None)])
    assert (document.layers["thing"][0].span, document.layers["thing"][0].values) == (
        (2, 5),
        {"tags": ["a b", "c"]},
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('end="6" value', 'end="7" value', "line 4: an annotation runs from 3 to 7"),
        ('Governor="3"', 'Governor="8"', "line 5: this refers to the id 8"),
        (' sofaString="😀 cat"', "", "holds no text"),
        ("</xmi:XMI>", "", "not well-formed"),
    ],
)
def test_bad_xmi_is_refused(old, new, message, save):
    with pytest.raises(InputError, match=message):
        annotator.read(save(XMI.replace(old, new), "a.xmi"))


@pytest.fixture
def exported(save, tmp_path):
    """Ann has finished, Bo has not, and the curator has; nobody opened the second document."""
    text = "Ann met Bo"
    save(names(text, Ann="PER", Bo="PER"), "project/annotation/talk.txt/ann_16405719629333389288.tsv")
    save(names(text), "project/annotation/talk.txt/INITIAL_CAS.tsv")
    save(names(text), "project/annotation/talk.txt/cy.tsv")
    save(names(text, Ann="PER"), "project/curation/talk.txt/CURATION_USER.tsv")
    save(names("Tea ."), "project/annotation/new.txt/INITIAL_CAS.tsv")
    save(f"{text}\n", "project/source/talk.txt")
    save("binary", "project/annotation_ser/talk.txt/ann.ser")
    [bo] = annotator.read(save(names(text, Ann="ORG").replace("comment|sort", "zz|sort"), "bo.tsv"))
    bo.text += "\n"
    annotator.write([bo], tmp_path / "bo.xmi", "xmi")
    with zipfile.ZipFile(tmp_path / "project/annotation/talk.txt/bo.zip", "w") as inner:
        inner.write(tmp_path / "bo.xmi", "bo.xmi")
        inner.write(tmp_path / "bo.TypeSystem.xml", "TypeSystem.xml")
    feature = {"name": "sort", "type": "uima.cas.String", "tag_set": {"name": "Sorts", "tags": []}}
    tags = [{"tag_name": "PER", "tag_description": "A person"}, {"tag_name": "LOC", "tag_description": None}]
    settings = {
        "layers": [{"name": "webanno.custom.Name", "uiName": "Proper names", "features": [feature]}],
        "tag_sets": [{"name": "Sorts", "tags": tags}],
        "annotation_documents": [
            {"name": "talk.txt", "user": user, "state": state}
            for user, state in (("ann", "FINISHED"), ("bo", "IN_PROGRESS"), ("cy", "IN_PROGRESS"))
        ],
    }
    save(json.dumps(settings), "project/exportedproject.json")
    return tmp_path / "project"


@pytest.mark.parametrize("packed", [False, True])
def test_an_export_keeps_people_apart(packed, exported, command, tmp_path):
    path = shutil.make_archive(tmp_path / "backup", "zip", exported) if packed else exported
    found = {(each.id, each.annotator): each for each in annotator.read(path)}
    assert list(found) == [("new", ""), ("talk", GOLD), ("talk", "ann"), ("talk", "bo"), ("talk", "cy")]
    assert [item.label for item in found["talk", "ann"].layers["name"]] == ["PER", "PER"]
    assert [found["talk", name].reviewed.get("name") for name in ("ann", "bo", "cy")] == [
        [(0, 11)],
        [(0, 10)],
        None,
    ]
    assert "Imported 2 documents" in command("import", "p.annotator", path)
    with annotator.Project(tmp_path / "p.annotator") as project:
        layer = project.layer("name")
        assert (layer.title, layer.labels["PER"].guideline) == ("Proper names", "A person")
        assert set(layer.labels) == {"PER", "ORG", "LOC"}
    assert json.loads(command("agreement", "p.annotator", "--layer", "name", "--json"))["f1"] < 1


def test_one_bad_file_of_an_export_is_reported_and_the_rest_come_in(exported, save):
    save("#FORMAT=WebAnno TSV 3.3\nnonsense", "project/annotation/talk.txt/cy.tsv")
    with pytest.warns(InputWarning, match="cy.tsv, line 2"):
        assert len(annotator.read(exported)) == 4


def test_an_export_without_a_secondary_format_says_what_to_do(exported):
    for shelf in ("annotation", "curation"):
        shutil.rmtree(exported / shelf)
    with pytest.raises(InputError, match="secondary format"):
        annotator.read(exported)


def test_tags_on_which_people_differ_are_kept_for_each(save, tmp_path):
    save(TSV, "all/a.txt/ann.tsv")
    save(TSV.replace("NNP", "NN"), "all/a.txt/bo.tsv")
    ann, bo = annotator.read(tmp_path / "all")
    assert [(each.annotator, said(each, "pos")[1][1]) for each in (ann, bo)] == [("ann", "NNP"), ("bo", "NN")]
    assert "dependency" not in ann.layers


def test_an_edited_file_counts_and_is_never_overwritten(save, tmp_path):
    [document] = annotator.read(save(TSV))
    document.reviewed = {"party-name": [(0, 3)]}
    annotator.write([document], tmp_path / "out", "webanno")
    assert annotator.read(tmp_path / "out")[0].reviewed["party-name"] == [(0, 3)]
    save((tmp_path / "out/a.tsv").read_text("utf-8").replace("owns", "sells"), "out/a.tsv")
    [edited] = annotator.read(tmp_path / "out")
    assert (edited.layers["party-name"][1].label, edited.reviewed["party-name"]) == ("sells", [(0, 23)])
    with pytest.raises(AnnotatorError, match="changed since"):
        annotator.write([document], tmp_path / "out", "webanno")
    with pytest.raises(AnnotatorError, match="one document only"):
        annotator.write([document, document], tmp_path / "two.tsv", "webanno")
