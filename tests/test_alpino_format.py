import re
import tarfile
import tempfile
import zipfile
from pathlib import Path

import pytest
from alpino_samples import brackets, document, item, odd_documents
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from msgspec.structs import replace

from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError, InputError
from annotator.core.items import Item, Suggestion
from annotator.formats import bundles
from annotator.formats.alpino import files as alpino_files
from annotator.formats.alpino import read, write, write_sonar
from annotator.syntax.corrections import with_field

CALL = "Zij/pron/2/nsubj belde=op_bellen/pv/0/root hem/pron/2/obj gisteren/bw/2/advmod op/fin/2/compound:prt"
REPAIR = (
    "De/lid/2/det smid/n/6/nsubj moest=moeten/pv/6/aux de/lid/5/det poort/n/6/obj herstellen/inf/0/root "
    "en/en/8/cc verven/inf/6/conj ./let/6/punct"
)
FOREIGN = """<?xml version="1.0" encoding="UTF-8"?>
<alpino_ds version="1.6">
  <metadata><meta type="int" name="jaar" value="1998"/></metadata>
  <parser cats="1" skips="0"/>
  <node id="0" rel="top" cat="top" begin="0" end="4">
    <node id="1" rel="--" cat="smain" begin="0" end="3">
      <node id="2" rel="su" index="1" word="Zoë" lemma="Zoë" postag="N(eigen,ev)" pt="n" begin="0" end="1"/>
      <node id="3" rel="hd" word="kan" lemma="kunnen" postag="WW(pv,tgw,ev)" pt="ww" begin="1" end="2"/>
      <node id="4" rel="vc" cat="inf" begin="0" end="3">
        <node id="5" rel="su" index="1" begin="0" end="1"/>
        <node id="6" rel="hd" word="zeilen" root="zeil" pos="verb" sense="zeil" begin="2" end="3"/>
      </node>
    </node>
    <node id="7" rel="--" word="!" lemma="!" postag="LET()" pt="let" begin="3" end="4"/>
  </node>
  <sentence sentid="haven.p.1.s.2">Zoë kan zeilen !</sentence>
  <comments><comment>nagekeken</comment></comments>
</alpino_ds>
"""


@pytest.fixture
def annotated():
    doc = document(CALL, REPAIR, id="brief 7/ë", meta={"genre": "news", "year": 2021}, annotator="a")
    call = item(doc, "call.02", "belde", "op", values={"lemma": "opbellen"}, note="zie -- ook || \x01")
    repair = item(doc, "repair.01", "herstellen")
    paint = item(doc, "paint.01", "verven", status="suggested", suggestion=Suggestion("m", 0.5))
    doc.layers = {
        "roles": [
            call,
            item(doc, "Arg0", "Zij", parent=call),
            item(doc, "Arg1", "hem gisteren", parent=call),
            item(doc, "ArgM-PRP", "gisteren", parent=call, unsure=True),
            repair,
            item(doc, "Arg0", "De smid", parent=repair),
            item(doc, "ArgM-MOD", "moest", parent=repair),
            item(doc, "Arg1", "de poort", parent=repair),
            paint,
            item(doc, "Arg0", "De smid", parent=paint, status="suggested"),
            item(doc, "ArgM-MOD", "moest", parent=paint, status="suggested"),
        ],
        "signs": [
            replace(
                item(doc, "CLV", " en "), fragments=((doc.text.index(" en ") + 1, doc.text.index(" verven")),)
            )
        ],
    }
    doc.reviewed = {"roles": [(0, 30)], "signs": [(0, len(doc.text))]}
    return doc


def trees(folder):
    return [etree.parse(path).getroot() for path in sorted(folder.iterdir())]


def saved(folder, xml=FOREIGN, name="1.xml", encoding="utf-8"):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(xml.encode(encoding))
    return folder / name


def edit(folder, number, old, new):
    path = sorted(folder.iterdir())[number]
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def roles(doc):
    by_id = {each.id: each for each in doc.layers["roles"]}
    return {
        (by_id[each.parent].label if each.parent else "", each.label, each.quote(doc.text))
        for each in by_id.values()
    }


def essence(doc):
    layers = {name: {each.id: each for each in items} for name, items in doc.layers.items()}
    return replace(doc, layers=layers, sentences=[sentence.tokens for sentence in doc.sentences])


def canonical(root):
    return etree.canonicalize(etree.tostring(root, encoding="unicode"), strip_text=True)


@pytest.mark.parametrize("writer", [write, write_sonar])
@pytest.mark.parametrize("name", ["out", "out.ZIP"])
def test_everything_survives_two_round_trips(annotated, tmp_path, writer, name):
    back = annotated
    for _ in range(2):
        assert writer([back], tmp_path / name) == []
        (back,) = read(tmp_path / name)
        assert essence(back) == essence(annotated)


def test_roles_stand_on_the_sisters_of_their_predicate(annotated, tmp_path):
    write([annotated], tmp_path)
    call, repair = trees(tmp_path)
    assert [(node.get("word"), node.get("pb")) for node in call.xpath("//*[@pb]")] == [
        ("Zij", "Arg0"),
        ("belde", "rel"),
    ]
    assert call.xpath("//node[data[@name='pbframe']='call.02'][contains(., 'ArgM-PRP')]/@word") == ["belde"]
    assert repair.xpath("//node[@rel='su' and @pb='Arg0' and not(node)]/../node[@pb='rel']/@word") == [
        "herstellen",
        "verven",
    ]
    assert repair.xpath("//node[@pb='ArgM-MOD']/@word") == ["moest"]
    assert repair.xpath("//node[data[@name='annotator:layer:signs']='CLV']/@word") == ["en"]
    write_sonar([annotated], tmp_path)
    assert trees(tmp_path)[0].xpath("//node[@pbframe='call.02']/@word") == ["belde"]


def test_edits_by_another_tool_are_what_is_read(annotated, tmp_path):
    write([annotated], tmp_path)
    edit(tmp_path, 0, 'pb="Arg0"', 'pb="Arg2"')
    edit(tmp_path, 0, 'word="hem"', 'word="hem" pb="Arg3"')
    edit(tmp_path, 0, ">call.02<", ">phone.01<")
    edit(tmp_path, 0, 'value="news"', 'value="letter"')
    edit(tmp_path, 1, 'value="news"', 'value="letter"')
    edit(tmp_path, 1, ' pb="Arg1"', "")
    edit(tmp_path, 1, ">paint.01<", ">dye.01<")
    edit(tmp_path, 1, ' id="', ' id="9')
    (back,) = read(tmp_path)
    assert {role for role in roles(back) if role[0] in ("phone.01", "repair.01")} == {
        ("phone.01", "Arg2", "Zij"),
        ("phone.01", "Arg3", "hem"),
        ("phone.01", "Arg1", "hem gisteren"),
        ("phone.01", "ArgM-PRP", "gisteren"),
        ("repair.01", "Arg0", "De smid"),
        ("repair.01", "ArgM-MOD", "moest"),
    }
    (dye,) = (each for each in back.layers["roles"] if each.label == "dye.01")
    assert (dye.status, dye.suggestion.label, back.meta["genre"]) == ("accepted", "paint.01", "letter")


def test_an_edited_tree_gives_new_dependencies_over_the_same_text(annotated, tmp_path):
    write([annotated], tmp_path)
    edit(tmp_path, 0, 'rel="obj1"', 'rel="obj2"')
    (back,) = read(tmp_path)
    assert (back.text, back.sentences[0].tokens[2].rel, roles(back)) == (
        annotated.text,
        "iobj",
        roles(annotated),
    )


def test_a_removed_predicate_takes_its_roles_and_says_so(annotated, tmp_path):
    write([annotated], tmp_path)
    edit(tmp_path, 0, ' pb="rel"', "")
    with pytest.warns(UserWarning, match=r"0001\.xml, line \d+: pb=.Arg0. has no predicate"):
        (back,) = read(tmp_path)
    assert roles(back) == {role for role in roles(annotated) if "call.02" not in role}


def test_one_file_of_an_export_can_be_read_alone(annotated, tmp_path):
    annotated.layers["topics"] = [item(annotated, "long", "op De")]
    write([annotated], tmp_path)
    first, second = sorted(tmp_path.iterdir())
    (back,) = read(second)
    assert roles(back) == {role for role in roles(annotated) if "call.02" not in role}
    with pytest.warns(UserWarning, match="needs a missing sentence"):
        assert next(read(first)).layers["topics"] == []


def test_rejected_items_are_not_written(annotated, tmp_path):
    annotated.layers["roles"][0] = replace(annotated.layers["roles"][0], status="rejected")
    write([annotated], tmp_path)
    assert not trees(tmp_path)[0].xpath("//@pb | //data[contains(., 'call.02')]")


@given(odd_documents(3), st.data())
def test_any_items_over_any_trees_survive(doc, data):
    offsets = (
        st.lists(st.integers(0, len(doc.text)), min_size=2, max_size=2, unique=True).map(sorted).map(tuple)
    )
    spans = st.one_of(offsets, st.sampled_from([(t.start, t.end) for s in doc.sentences for t in s.tokens]))
    for layer in ("roles", "signs", "chains"):
        items = doc.layers[layer] = [Item(id="chain")] if layer == "chains" else []
        for number in range(data.draw(st.integers(0, 5))):
            parent = data.draw(st.sampled_from(["", *(each.id for each in items)]))
            label = data.draw(st.sampled_from(["Arg0", "Arg1", "R-Arg0", "go.01", "A0", "", " x", "a||b"]))
            items.append(Item(id=str(number), fragments=(data.draw(spans),), label=label, parent=parent))
    doc.reviewed = {"signs": [data.draw(spans)]}
    doc.meta = data.draw(
        st.dictionaries(st.sampled_from(["a", "\x02"]), st.sampled_from([1, 1.0, [], [2], {}, "\0"]))
    )
    with tempfile.TemporaryDirectory() as folder:
        write([doc], Path(folder))
        for path in Path(folder).iterdir():
            xml = path.read_text("utf-8")
            assert "||" not in xml and xml.split("\n")[1].startswith("<alpino_ds")
        assert [essence(back) for back in read(Path(folder))] == [essence(doc)]


def test_a_hard_wrapped_text_keeps_its_lines_and_the_sentence_has_none(tmp_path):
    doc = document(CALL)
    doc.text = doc.text.replace("hem ", "hem\n")
    write([doc], tmp_path)
    assert trees(tmp_path)[0].findtext("sentence") == "Zij belde hem gisteren op"
    assert next(read(tmp_path)).text == doc.text


def test_a_metadata_name_keeps_one_type(tmp_path):
    metas = [
        {"n": 1, "size": 1, "day": "2024-01-31", "ok": True, "big": 2**31, "tags": ["a", "b"]},
        {"n": "many", "size": 1.5, "day": "2024-02-29", "odd": "2023-02-29"},
    ]
    write([document(CALL, meta=meta) for meta in metas], tmp_path)
    types = {(meta.get("name"), meta.get("type")) for root in trees(tmp_path) for meta in root.iter("meta")}
    assert types == {
        *((name, "text") for name in ("n", "big", "tags", "odd")),
        ("size", "float"),
        ("day", "date"),
        ("ok", "bool"),
    }
    assert [doc.meta for doc in read(tmp_path)] == metas


def test_names_are_safe_and_sort_in_order(tmp_path):
    notes = write([document(*[CALL] * 11, id="../ë x"), Document(id="none", text=" ")], tmp_path / "a.zip")
    assert notes == ["Left out: 1 document without any words."]
    assert zipfile.ZipFile(tmp_path / "a.zip").namelist() == [
        f"0001-x-{number:04}.xml" for number in range(1, 12)
    ]


def test_exporting_again_leaves_no_stale_trees_and_keeps_notes(tmp_path):
    write([document(CALL, CALL, id="old")], tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    write([document(CALL, id="new")], tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["0001-new-0001.xml", "notes.txt"]


@pytest.mark.parametrize("name", ["0001-d-0001.xml", "thesis.odt"])
def test_a_folder_of_other_files_is_refused(tmp_path, name):
    saved(tmp_path, name=name)
    with pytest.raises(AnnotatorError, match=f"such as {name}"):
        write([document(CALL)], tmp_path)
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == [FOREIGN]


@pytest.mark.parametrize("name", ["old", "new", "old.zip"])
def test_a_failed_export_changes_nothing(tmp_path, name):
    def files():
        yield "0001-d-0001.xml", b"new"
        raise OSError(28, "No space left on device")

    write([document(CALL)], tmp_path / "old")
    write([document(CALL)], tmp_path / "old.zip")
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    with pytest.raises(AnnotatorError, match="No space left"):
        bundles.write_files(files(), tmp_path / name, alpino_files.earlier_export)
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO-8859-1", "UTF-16"])
def test_a_foreign_tree_gives_dependencies_and_goes_back_unchanged(tmp_path, encoding):
    (doc,) = read(saved(tmp_path, FOREIGN.replace("UTF-8", encoding), encoding=encoding))
    assert (doc.id, doc.text, doc.lang, doc.meta, doc.layers) == (
        "haven",
        "Zoë kan zeilen !",
        "nl",
        {"jaar": 1998},
        {},
    )
    assert [(token.upos, token.head, token.rel) for token in doc.sentences[0].tokens] == [
        ("PROPN", 2, "nsubj"),
        ("AUX", 2, "aux"),
        ("VERB", -1, "root"),
        ("PUNCT", 2, "punct"),
    ]
    for _ in range(2):
        write([doc], tmp_path / "out")
        (doc,) = read(tmp_path / "out")
        assert [path.name for path in (tmp_path / "out").iterdir()] == ["0001-haven-0001-1.xml"]
        assert canonical(trees(tmp_path / "out")[0]) == canonical(etree.fromstring(FOREIGN.encode()))


def test_sonar_roles_are_read_and_return_to_their_nodes(tmp_path):
    labels = {3: 'pb="ArgM-MOD"', 5: 'pb="Arg0"', 6: 'pb="rel" pbframe="sail.01"', 7: 'pb="SYNT"'}
    xml = re.sub(r'node id="(\d)"', lambda match: f"{match[0]} {labels.get(int(match[1]), '')}", FOREIGN)
    (doc,) = read(saved(tmp_path, xml))
    assert roles(doc) == {
        ("", "sail.01", "zeilen"),
        ("sail.01", "Arg0", "Zoë"),
        ("sail.01", "ArgM-MOD", "kan"),
    }
    assert doc.reviewed == {"roles": [(0, len(doc.text))]}
    write_sonar([doc], tmp_path / "out")
    (root,) = trees(tmp_path / "out")
    etree.strip_elements(root, "data")
    assert canonical(root) == canonical(etree.fromstring(xml.encode()))


def test_a_particle_is_part_of_its_predicate_without_our_records(annotated, tmp_path):
    write_sonar([annotated], tmp_path)
    root = trees(tmp_path)[0]
    etree.strip_elements(root, "data")
    (doc,) = read(saved(tmp_path, etree.tostring(root, encoding="unicode")))
    assert roles(doc) == {("", "call.02", "belde … op"), ("call.02", "Arg0", "Zij")}


def test_a_corrected_tree_is_rebuilt_but_keeps_what_came_with_it(tmp_path):
    (doc,) = read(saved(tmp_path))
    doc.sentences[0].tokens[0].rel, doc.sentences[0].source = "obj", "corrected"
    write([doc], tmp_path / "out")
    (root,) = trees(tmp_path / "out")
    assert [child.tag for child in root] == ["metadata", "node", "sentence", "comments"]
    assert "obj1:Zoë" in brackets(root[1]) and root[2].get("sentid") == "haven.p.1.s.2"


def test_a_corrected_lemma_or_tag_changes_only_that_word(tmp_path):
    (doc,) = read(saved(tmp_path))
    write([doc], tmp_path / "before")
    doc.sentences[0] = replace(
        with_field(with_field(doc.sentences[0], 2, "lemma", "varen"), 0, "upos", "NOUN"), source="corrected"
    )
    assert write([doc], tmp_path / "after") == []
    (before,), (after,) = trees(tmp_path / "before"), trees(tmp_path / "after")
    changed = [
        new
        for old, new in zip(before.iter("node"), after.iter("node"), strict=True)
        if old.attrib != new.attrib
    ]
    assert [(node.get("word"), node.get("ntype") or node.get("lemma")) for node in changed] == [
        ("Zoë", "soort"),
        ("zeilen", "varen"),
    ]


def test_embedded_dependencies_come_first(tmp_path):
    rows = [("Zoë", 2, "nsubj"), ("kan", 0, "root"), ("zeilen", 2, "xcomp"), ("!", 2, "punct")]
    table = "\n".join(
        f"{n}\t{form}\t_\tX\t_\t_\t{head}\t{rel}\t_\t_" for n, (form, head, rel) in enumerate(rows, 1)
    )
    in_leaves = FOREIGN
    for form, head, rel in rows:
        in_leaves = re.sub(
            f'(word="{form}".*)/>', rf'\1><ud upos="X" head="{head}" deprel="{rel}"/></node>', in_leaves
        )
    for xml in (
        in_leaves,
        FOREIGN.replace("</comments>", f'</comments><conllu status="OK">{table}</conllu>'),
    ):
        (doc,) = read(saved(tmp_path, xml))
        assert [(token.form, token.head + 1, token.rel) for token in doc.sentences[0].tokens] == rows
    with pytest.warns(UserWarning, match="no tree over its words"):
        (doc,) = read(saved(tmp_path, in_leaves.replace('head="0"', 'head="1"')))
    assert doc.sentences[0].tokens[1].rel == "aux"


def test_foreign_trees_are_grouped_by_folder_and_id_in_natural_order(tmp_path):
    with zipfile.ZipFile(tmp_path / "bank.zip", "w") as archive:
        for name, sentid in {"a/10": "", "a/9": "", "b/1": "x-1", "b/2": "y.p.1.s.1", "b/3": "x-2"}.items():
            archive.writestr(f"{name}.XML", FOREIGN.replace("haven.p.1.s.2", sentid).replace("Zoë", name))
        archive.writestr("README", "about")
        archive.writestr("__MACOSX/a/._9.xml", "\0")
    docs = [(doc.id, [each.tokens[0].form for each in doc.sentences]) for doc in read(tmp_path / "bank.zip")]
    assert docs == [("a", ["a/9", "a/10"]), ("x", ["b/1", "b/3"]), ("y", ["b/2"])]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('index="1" word', "word", "line 10: index 1 has no node with words"),
        ('cat="inf"', 'cat="inf" index="1"', "line 9: index 1 is already on the full node in line 7"),
        ('begin="1" end="2"', 'begin="0" end="1"', "line 8: 'kan' has position 0, like 'Zoë' in line 7"),
        ('begin="3" end="4"', 'begin="5" end="6"', "line 14: no word has position 3"),
        ('begin="1" end="2"', "", "line 8: 'kan' has begin=''"),
        ("zeilen !<", "zeilen ! Ja<", "line 16: the sentence has 5 words, but the tree only 4"),
        ('index="1" begin', "begin", "line 10: this node has no word"),
        ("</comments>", "", "line 18: this is not well-formed XML"),
        ("alpino_ds", "html", "line 2: this XML holds <html>"),
        ("<alpino_ds ", '<!DOCTYPE a [<!ENTITY e "x">]><alpino_ds ', "entities of its own"),
        ("<comments>", "<a>" * 252 + "</a>" * 252 + "<comments>", "line 17: elements nest more than 250"),
        ("<comments>", "<a>" * 999 + "</a>" * 999 + "<comments>", "line 17: elements nest more than 250"),
        ('end="4">', 'end="4"><data name="annotator:item">{</data>', "line 5: the annotator:item is damaged"),
        (FOREIGN, "", "the file is empty"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_tree_is_named_and_nothing_is_read(tmp_path, old, new, message):
    saved(tmp_path)
    saved(tmp_path, FOREIGN.replace(old, new), "2.xml")
    with pytest.raises(InputError, match=rf"2\.xml.*{re.escape(message)}"):
        next(read(tmp_path))


def test_bad_archives_are_refused(tmp_path):
    with pytest.raises(InputError, match="no zip, or a damaged one"):
        next(read(saved(tmp_path, name="a.zip")))
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("1.xml", bytes(bundles.LARGEST_MEMBER + 1))
    with pytest.raises(InputError, match="unpacks to more than 64 MB"):
        next(read(tmp_path / "a.zip"))
    zipfile.ZipFile(tmp_path / "a.zip", "w").close()
    with pytest.raises(InputError, match="no Alpino trees"):
        next(read(tmp_path / "a.zip"))


def test_exports_are_valid(annotated, corpora, tmp_path):
    dtd = etree.DTD(corpora / "data/alpino-treebank/alpino_ds.dtd")

    @given(odd_documents(2))
    def check(doc):
        write([annotated, doc], tmp_path)
        for root in trees(tmp_path):
            dtd.assertValid(root)

    check()


def test_a_real_treebank_goes_back_unchanged(corpora, tmp_path):
    with tarfile.open(corpora / "data/alpino-treebank/alpino-dev.xml.tar.xz") as archive:
        members = [member for member in archive if member.isfile()][:150]
        given = [archive.extractfile(member).read() for member in members]
    (tmp_path / "in").mkdir()
    for number, data in enumerate(given):
        (tmp_path / "in" / f"{number}.xml").write_bytes(data)
    write(read(tmp_path / "in"), tmp_path / "out")
    assert list(map(canonical, trees(tmp_path / "out"))) == [
        canonical(etree.fromstring(data)) for data in given
    ]
