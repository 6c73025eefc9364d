"""SemEval XML in and out."""

import lzma
import zipfile

import pytest
from chain_samples import plain, save
from hypothesis import given
from lxml import etree
from opinion_samples import outline, reviews, said

import annotator
from annotator.core.errors import InputError, InputWarning
from annotator.core.items import Item
from annotator.core.opinions import MERGED
from annotator.gui.exporting import ExportDialog

pytestmark = pytest.mark.filterwarnings("error::annotator.core.errors.InputWarning")

REVIEWS = """<?xml version="1.0" encoding="UTF-8"?>
<Reviews><Review rid="r7"><sentences>
<sentence id="r7:0"><text> 😀 The pies were tiny &amp; dear</text><Opinions>
<Opinion target="pies" category="FOOD#STYLE_OPTIONS" polarity="negative" from="7" to="11"/>
<Opinion target="pies" category="FOOD#PRICES" polarity="negative" from="7" to="11"/>
</Opinions></sentence>
<sentence id="r7:1"><text>never again. Ever.</text><Opinions>
<Opinion target="NULL" category="RESTAURANT#GENERAL" polarity="negative" from="0" to="0"/>
<Opinion category="LAPTOP#GENERAL" polarity="neutral"/>
</Opinions></sentence>
<sentence id="r7:2" OutOfScope="TRUE"><text>Next door is better.</text></sentence>
</sentences></Review></Reviews>"""
TERMS = """<sentences><sentence id="41"><text>The tea was hot but weak.</text>
<aspectTerms><aspectTerm term="tea" polarity="conflict" from="4" to="7"/></aspectTerms>
<aspectCategories><aspectCategory category="food" polarity="conflict"/></aspectCategories>
</sentence><sentence id="42"><text>We sat down.</text></sentence></sentences>"""


@pytest.fixture
def file(tmp_path):
    def write(content, name="in.xml"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return write


def elements(path):
    return [
        (each.tag, dict(each.attrib), each.text if each.tag == "text" else "")
        for each in etree.parse(path).iter()
    ]


def test_a_review_is_a_document(file):
    [document] = annotator.read(file(REVIEWS))
    assert document.id == "r7"
    assert said(document) == [
        ("pies", "Food-Style&Options", "negative"),
        ("pies", "Food-Prices", "negative"),
        ("never again. Ever.", "Restaurant-General", "negative"),
        ("never again. Ever.", "LAPTOP#GENERAL", "neutral"),
    ]
    assert [document.text[end:].strip() for _, end in document.reviewed["aspects"]] == [
        "Next door is better."
    ]


@pytest.mark.parametrize(
    ("content", "name"), [(REVIEWS, "2016"), (REVIEWS, "2015"), (TERMS, "2014")], ids=len
)
def test_a_file_comes_back_from_a_project(content, name, file, command, tmp_path):
    command("import", "p.annotator", file(content), "--annotator", "A")
    assert "decision" not in command("import", "p.annotator", "in.xml", "--annotator", "A")
    told = command("export", "p.annotator", "--format", f"semeval{name}", "-o", "out.xml")
    assert told == "Wrote out.xml.\n"
    assert sorted(map(repr, elements(tmp_path / "out.xml"))) == sorted(
        map(repr, elements(tmp_path / "in.xml"))
    )


def test_opinions_on_a_review_are_no_targets(file, tmp_path):
    verdict = '<Opinions><Opinion category="FOOD#QUALITY" polarity="conflict"/></Opinions></Review>'
    with pytest.warns(InputWarning, match="whole reviews"):
        [document] = annotator.read(path := file(REVIEWS.replace("</Review>", verdict)))
    assert len(document.layers["aspects"]) == 4
    assert annotator.write([document], tmp_path / "out.xml", "semeval2016") == []
    assert elements(tmp_path / "out.xml") == elements(path)
    assert (
        "verdicts layer was left out" in annotator.write([document], tmp_path / "out.xml", "semeval2015")[0]
    )


@pytest.mark.parametrize(
    ("offsets", "outcome"),
    [
        ('from="4" to="6"', "one short"),
        ('from="40" to="43"', "certain place"),
        ('from="x"', "without offsets"),
    ],
)
def test_wrong_offsets_are_mended_and_reported(offsets, outcome, file):
    with pytest.warns(InputWarning, match=f"line 2: sentence \"41\" quotes 'tea'.*{outcome}"):
        first, _ = annotator.read(file(TERMS.replace('from="4" to="7"', offsets)))
    assert first.layers["aspects"][0].span == (4, 7)


def test_a_term_is_found_however_its_accents_are_encoded(file):
    with pytest.warns(InputWarning):
        first, _ = annotator.read(file(TERMS.replace("The tea", "The the\u0301").replace('"tea"', '"thé"')))
    assert first.layers["aspects"][0].span == (4, 8)


@pytest.mark.parametrize("text", ["A tea, and then tea.", "It was all steam here."])
def test_a_term_without_a_certain_place_is_left_out(text, file):
    with pytest.warns(InputWarning, match='"41".*left out'):
        first, second = annotator.read(file(TERMS.replace("The tea was hot but weak.", text)))
    assert [label for _, label, _ in said(first)] == ["food"]
    assert (first.reviewed, second.reviewed) == ({"aspects": []}, {"aspects": [(0, 12)]})


def test_many_faults_make_one_warning_and_expressions_share_their_target(file):
    opinion = (
        '<Opinion category="ROOMS#GENERAL" polarity="Positive" target="bed" target_from="9" target_to="11" '
        'opinion_phrase="{}" opinion_phrase_from="{}" opinion_phrase_to="{}"/>'
    )
    opinions = opinion.format("Big", 0, 2) + opinion.format("soft", 4, 7)
    sentence = f'<sentence sid="s"><text>Big soft bed</text><Opinions>{opinions}</Opinions></sentence>'
    review = f"<Review>{sentence}</Review>"
    with pytest.warns(InputWarning) as caught:
        *_, last, bare = annotator.read(
            file(f"<Reviews>{review * 50}<Review><sentence><text>Bad.</text></sentence></Review></Reviews>")
        )
    assert len(caught) == 1
    assert said(last) == [
        ("bed", "ROOMS#GENERAL", "positive"),
        ("Big", "positive", None),
        ("soft", "positive", None),
    ]
    assert bare.reviewed == {}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("conflict", "great", "line 2.*'great'"),
        ("text>", "txt>", '"41" has no <text>'),
        ("</sentences>", "", "well-formed"),
    ],
)
def test_bad_files_are_refused(old, new, message, file):
    with pytest.raises(InputError, match=message):
        annotator.read(file(TERMS.replace(old, new)))


def test_told_from_trees_in_folders_and_archives(file, tmp_path):
    annotator.write([plain("A tree")], tmp_path / "all", "alpino")
    file(TERMS, "all/a.XML")
    (tmp_path / "all/b.xml").write_text(REVIEWS.replace("UTF-8", "UTF-16"), encoding="utf-16")
    assert [each.id for each in annotator.read(tmp_path / "all")] == ["d", "41", "42", "r7"]
    with zipfile.ZipFile(tmp_path / "corpus.zip", "w") as archive:
        archive.writestr("train/a.xml", TERMS)
    assert [each.id for each in annotator.read(tmp_path / "corpus.zip")] == ["41", "42"]


def test_what_does_not_fit_is_listed(tmp_path):
    document = plain("Fine fish", "soup here\x0c")
    document.layers["signs"] = [Item(id="s", fragments=((0, 4),), label="CEV")]
    document.layers["aspects"] = [
        Item(id="a", fragments=((5, 14),), label="Food-Quality", values={"polarity": "very_positive"}),
        Item(id="b", fragments=((5, 14),), label="Food-Prices", values={"polarity": "negative"}),
        Item(id="c", fragments=((0, 4),), label="positive", parent="a"),
    ]
    path, notes = save([document], "semeval2014", tmp_path)
    for loss in (
        "signs layer",
        "expressions",
        "very_positive",
        "`conflict`",
        "unreviewed",
        "which term has which",
    ):
        assert any(loss in note for note in notes), loss
    assert said(annotator.read(path)[0])[0] == ("fish soup", "", "conflict")


@given(document=reviews(MERGED, expressions=False))
def test_targets_survive(document, tmp_path_factory):
    path, _ = save([document], "semeval2016", tmp_path_factory.mktemp("trip"))
    assert outline(annotator.read(path)[0], places=False) == outline(document, places=False)


def test_the_window_reports_offsets_and_exports(user, file):
    user.window.open_project(user.path, create=True)
    user.window.open_paths([file(TERMS.replace('to="7"', 'to="6"'))])
    assert 'sentence "41" quotes' in user.read_message()
    user.run("export")
    dialog = user.dialog(ExportDialog)
    dialog.format.setCurrentText("SemEval-2014 XML")
    assert [dialog.layer.itemData(at) for at in range(dialog.layer.count())] == [None, "aspects"]
    dialog.reject()
    user.activate()
    assert said(annotator.read(user.export("semeval2014", "work.xml"))[0])[0] == ("tea", "", "conflict")


def test_public_corpora(corpora, tmp_path):
    terms = annotator.read(corpora / "data/mams/ATSA-val.xml")
    assert (len(terms), sum(len(each.layers["aspects"]) for each in terms)) == (464, 1249)
    (tmp_path / "hotels.xml").write_bytes(
        lzma.decompress((corpora / "data/oats/hotels-dev.xml.xz").read_bytes())
    )
    with pytest.warns(InputWarning) as caught:
        hotels = annotator.read(tmp_path / "hotels.xml")
    assert len(caught) <= 3
    assert (len(hotels), sum(not each.layers for each in hotels)) == (183, 48)


def test_sentence_breaks_that_someone_mended_go_before_the_files(file, project, tmp_path):
    annotator.import_documents(project, annotator.read(file(REVIEWS)), "Ann")
    text = annotator.document_text(project, "r7")

    def sentences():
        annotator.export(project, tmp_path / "out.xml", "semeval2016")
        found = etree.parse(tmp_path / "out.xml").iter("sentence")
        return [
            (each.get("id"), each.findtext("text").split()[-1], len(each.findall("*/*"))) for each in found
        ]

    before = sentences()
    annotator.split_token(project, "r7", text.index("ain."), "Ann")
    assert sentences() == before
    annotator.split_sentence(project, "r7", text.index("were"), "Ann")
    annotator.join_sentences(project, "r7", text.index("Next"), "Ann")
    assert sentences()[:2] == [("r7:0", "pies", 2), ("r7:0.2", "dear", 0)]
    assert sentences()[-1][1] == "better." and "r7:2" not in str(sentences())
