"""FoLiA in and out."""

import pytest
from chain_samples import chains
from opinion_samples import outline, said

import annotator
from annotator.core.errors import InputError, InputWarning

pytestmark = pytest.mark.filterwarnings("error::annotator.core.errors.InputWarning")

FOLIA = """<?xml version="1.0" encoding="UTF-8"?>
<FoLiA xmlns="http://ilk.uvt.nl/folia" xml:id="d" version="2.5.0">
<metadata><annotations><entity-annotation set="names"/><pos-annotation set="cgn"/></annotations>
<meta id="language">nld</meta><meta id="genre">news</meta></metadata>
<text><p><s><t>Zoë belde
   <t-style>hem</t-style> op.</t>
<w xml:id="a"><t>Zoë</t><pos class="SPEC(deeleigen)"/><lemma class="Zoë"/></w>
<w xml:id="b"><correction class="x"><new><t>belde</t></new><original><t>belte</t></original></correction></w>
<w xml:id="c"><t>hem</t></w><w xml:id="d1" space="no"><t>op</t></w><w xml:id="e"><t>.</t></w>
<entities><entity class="per" confidence="0.5"><feat subset="sex" class="f"/><desc>who?</desc>
<wref id="a"/></entity></entities>
<semroles><predicate class="opbellen.01"><wref id="b"/><wref id="d1"/>
<semrole class="A0"><wref id="a"/></semrole></predicate></semroles>
<dependencies>ARCS</dependencies></s></p>
<p><s><w xml:id="f"><t>Ze</t></w><w><t>lachte</t></w></s></p>
<coreferences><coreferencechain class="Zoë"><coreferencelink><wref id="a"/></coreferencelink>
<coreferencelink><wref id="f"/></coreferencelink></coreferencechain></coreferences></text></FoLiA>
""".replace(
    "ARCS",
    "".join(
        f'<dependency class="{rel}"><hd><wref id="b"/></hd><dep><wref id="{word}"/></dep></dependency>'
        for word, rel in (("a", "nsubj"), ("c", "obj"), ("d1", "compound:prt"), ("e", "punct"))
    ),
)


@pytest.fixture
def read(tmp_path):
    def saved(content, encoding="utf-8"):
        (tmp_path / "a.folia.xml").write_bytes(content.encode(encoding))
        return annotator.read(tmp_path / "a.folia.xml")[0]

    return saved


def check(document):
    assert (document.id, document.lang, document.meta) == ("a", "nl", {"genre": "news"})
    assert document.text == "Zoë belde hem op.\n\nZe lachte"
    first = document.sentences[0]
    assert (first.source, first.tokens[0].xpos, first.tokens[0].head) == ("imported", "SPEC|deeleigen", 1)
    assert said(document, "roles") == [("belde … op", "opbellen.01", None), ("Zoë", "Arg0", None)]
    assert (chains(document), document.layers["coreference"][0].label) == ([["Zoë", "Ze"]], "Zoë")
    [name], [correction] = document.layers["entity"], document.layers["correction"]
    assert (name.label, name.values, name.note) == ("per", {"confidence": 0.5, "sex": "f"}, "who?")
    assert (correction.span, correction.values) == ((4, 9), {"original": "belte"})


def test_a_document_comes_back_from_a_project(read, command, tmp_path):
    check(read(FOLIA))
    command("import", "p.annotator", "a.folia.xml", "--annotator", "Ann")
    command("export", "p.annotator", "--format", "folia", "-o", "out")
    (tmp_path / "out/a.folia.annotator.json").unlink()
    check(*annotator.read(tmp_path / "out"))
    assert '<entity set="names" class="per" confidence="0.5">' in (tmp_path / "out/a.folia.xml").read_text(
        "utf-8"
    )


@pytest.mark.parametrize(
    ("declared", "encoding"), [("UTF-8", "utf-8-sig"), ("UTF-16", "utf-16"), ("windows-1252", "cp1252")]
)
def test_files_as_people_save_them(declared, encoding, read):
    check(read(FOLIA.replace("UTF-8", declared).replace("\n", "\r\n\r\n"), encoding))


def test_dependencies_in_another_scheme_stay_relations(read, tmp_path):
    document = read(FOLIA.replace("nsubj", "su"))
    assert document.sentences[0].lacks_tree() and document.schema("dependency").shape == "link"
    annotator.write([document], tmp_path / "b.xml", "folia")
    [after] = annotator.read(tmp_path / "b.xml")
    assert outline(after, "dependency") == outline(document, "dependency")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<t>hem</t>", "<t>haar</t>", "line 9: inconsistent text"),
        ('<wref id="f"/>', '<wref id="z"/>', "line 17: this <wref> refers to 'z'"),
        ("<p><s><w", "<p>oops<s><w", "line 15: the text 'oops' stands directly in <p>"),
        (
            "</s></p>\n<p>",
            '<str><t offset="1">Zoë</t></str></s></p>\n<p>',
            "line 14: the offset 1 of 'Zoë' is wrong",
        ),
    ],
)
def test_invalid_files_are_refused(old, new, message, read):
    with pytest.raises(InputError, match=message):
        read(FOLIA.replace(old, new))


def test_an_old_version_may_spell_its_text_in_two_ways(read):
    with pytest.warns(InputWarning, match="The words were taken"):
        document = read(FOLIA.replace("<t>hem</t>", "<t>haar</t>").replace("2.5.0", "1.4"))
    assert document.text.startswith("Zoë belde haar op.")
