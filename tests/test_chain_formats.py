import re
import tarfile
import tempfile
import warnings
import zipfile
from pathlib import Path

import pytest
from alpino_samples import document as parsed
from chain_samples import (
    LAYER,
    add,
    again,
    chained_documents,
    chains,
    change,
    links,
    mention,
    outline,
    plain,
    save,
)
from hypothesis import given
from lxml import etree
from msgspec.structs import replace
from test_conllu import tabbed

from annotator.core.chains import clusters, is_link
from annotator.core.errors import InputError, InputWarning
from annotator.core.items import Item
from annotator.core.sentences import Token
from annotator.formats import FORMATS
from annotator.formats.mentions import Words

WORDS = ["Her", "old", "aunt", "waved", ".", "She", "left"]
CELLS = ["(4|(9)", "-", "4)", "-", "-", "(4)", "-"]
AUNT = [["Her"], ["Her old aunt", "She"]]


def columns(row, cells=CELLS, gap="\n", ending="\n#end document\n"):
    rows = [
        row.format(n=n, word=word, cell=cell).replace(" ", "\t") + "\n"
        for n, (word, cell) in enumerate(zip(WORDS, cells, strict=True))
    ]
    return "".join(["#begin document (a); part 0\n", *rows[:5], gap, *rows[5:], ending])


LAYOUTS = {
    "full": columns("a 0 {n} {word} - * - - - - * {cell}"),
    "litbank": columns("a 0 {n} {word} _ _ _ _ _ _ _ _ {cell}", [cell.strip("-") for cell in CELLS]),
    "five": columns("a 0 {n} {word} {cell}"),
    "clin26": columns(
        "a {n} {word} {cell}", ["(4|(9)", "4", "4)", "_", "_", "(4)", "_"], ending="#end document"
    ),
    "gum": columns(
        "{n} {word} {cell}",
        ["(p-4-Jo(p-9)", "_", "p-4-Jo)", "_", "_", "(p-4-Jo)", "_"],
        "",
        "# end document\n\n",
    ),
}
COREFUD = tabbed("""
# newdoc id = boat
# global.Entity = eid-etype-head-other
# sent_id = 1
1 A a DET _ _ 2 det _ Entity=(e1[1/2]-object-2
2 boat boat NOUN _ _ 3 nsubj _ Entity=e1[1/2])
3 sank sink VERB _ _ 0 root _ _
4 with with ADP _ _ 5 case _ Entity=(e1[2/2]-object-2
5 sails sail NOUN _ _ 2 nmod _ Entity=(e2-object-1-new:yes)e1[2/2])|Odd=1

# sent_id = 2
1 Its its PRON _ _ 2 nmod _ Bridge=e1<e3:part|Entity=(e3-object-2(e1-object-1)
2 mast mast NOUN _ _ 3 nsubj _ Entity=e3)
3 broke break VERB _ _ 0 root _ _
3.1 it it PRON _ _ _ _ 3:obj Entity=(e1-object-1)
4 them they PRON _ _ 3 obj _ Entity=(e2-object-1)
""")
BOAT = [["A boat … with sails", "Its"], ["sails", "them"], ["Its mast"]]


@pytest.fixture
def load(tmp_path):
    def load(text, name="conll2012"):
        path = tmp_path / f"in{FORMATS[name].suffixes[0]}"
        path.write_bytes(text.encode())
        return list(FORMATS[name].read(path))

    return load


@pytest.fixture
def dump(tmp_path):
    def dump(documents, name="conll2012"):
        path, losses = save(documents, name, tmp_path)
        return path.read_bytes().decode(), losses

    return dump


def changed_lines(old, new):
    return [b.split("\t")[-1] for a, b in zip(old.split("\n"), new.split("\n"), strict=True) if a != b]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_chains_comes_back_and_shows_a_change(load, dump, layout):
    text = LAYOUTS[layout]
    [document] = load(text)
    assert chains(document) == AUNT
    assert (len(document.sentences), document.reviewed) == (2, {LAYER: [(0, len(document.text))]})
    assert dump([document]) == (text, [])
    change(document, "Her old aunt")
    written, losses = dump([document])
    assert (chains(load(written)[0]), losses) == ([["Her"], ["She"]], [])
    assert len(changed_lines(text, written)) == (3 if layout == "clin26" else 2)


def test_a_new_chain_gets_a_name_that_the_file_did_not_use(load, dump):
    text = LAYOUTS["full"].replace("9", "1")
    [document] = load(text)
    add(document, "new", "left")
    change(document, "Her", parent=mention(document, "She").parent)
    assert changed_lines(text, dump([document])[0]) == ["(4|(4)", "(2)"]


@pytest.mark.parametrize(
    ("text", "name"), [(LAYOUTS["gum"], "conll2012"), (COREFUD, "conllu")], ids=["2012", "u"]
)
def test_mentions_outlast_merged_words(load, tmp_path, text, name):
    [document] = load(text, name)
    sentence = document.sentences[0]
    first, second = sentence.tokens[1:3] if name == "conll2012" else sentence.tokens[:2]
    at = sentence.tokens.index(first)
    sentence.tokens[at : at + 2] = [
        Token(first.start, second.end, document.text[first.start : second.end], misc=first.misc)
    ]
    sentence.tokens = [replace(token, head=-1, rel="") for token in sentence.tokens]
    sentence.source = "tokens"
    assert clusters(again(document, name, tmp_path).layers[LAYER]) == clusters(document.layers[LAYER])


def test_conll_2012_names_all_that_it_cannot_hold(load, dump):
    document = plain("one two three four", "five six seven")
    add(document, "a", "one two", values={"flags": ["time"], "entity": {"etype": "x"}}, note="hm")
    add(document, "a", "two three", status="suggested")
    add(document, "b", "five", "seven")
    add(document, "b", "five six seven")
    add(document, "b", "our")
    document.layers[LAYER][0] = replace(document.layers[LAYER][0], label="Five")
    document.layers[LAYER].append(Item(id="l", parent="five", target="one two", label="bridge"))
    text, losses = dump([document])
    assert chains(load(text)[0]) == [["one two"], ["four", "five six seven"]]
    for word in (
        "flags",
        "attributes",
        "Notes",
        "Suggestions",
        "cross",
        "Discontinuous",
        "same words",
        "whole words",
        "names of",
        "Links",
    ):
        assert sum(word in loss for loss in losses) == 1, word


@pytest.mark.parametrize("name", ["conll2012", "conllu", "conllup"])
def test_a_mention_after_a_run_of_spaces_survives(tmp_path, name):
    document = plain("We saw    the  heron fly")
    add(document, "a", "  the  heron")
    add(document, "a", "fly")
    assert chains(again(document, name, tmp_path)) == [["the heron", "fly"]]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (
            "conll2012",
            "\t4)",
            "\t-",
            "line 2: a bracket opened in the coreference column is never closed. Add its `4\\)`",
        ),
        (
            "conll2012",
            "\t4)",
            "\t5)",
            "line 4: '5\\)' in the coreference column closes a bracket that was never",
        ),
        ("conll2012", "\t(4)", "\t4", "line 8: '4' in the coreference column stands outside"),
        ("conll2012", "\t(4)", "\t()", "line 8: .* without a chain"),
        ("conllu", "Entity=e3)", "_", "line 11: a bracket opened in Entity= is never closed"),
        ("conllu", "Entity=e3)", "Entity=e4)", "line 12: 'e4\\)' in Entity= closes"),
        ("conllu", "Entity=e3)", "Entity=e3", "line 12: 'e3' in Entity= is no mention"),
        ("conllu", "e1[1/2]", "e7", "line 7: the part e1\\[2/2\\] in Entity= follows no earlier"),
        ("conllu", "e1[2/2]", "e7", "line 4: this mention in Entity= lacks its part e1\\[2/2\\]"),
    ],
)
def test_a_bad_bracket_is_named_with_its_file_and_line(load, name, old, new, message):
    with pytest.raises(InputError, match=rf"in\.conllu?, {message}"):
        load((COREFUD if name == "conllu" else LAYOUTS["full"]).replace(old, new), name)


def test_the_same_words_in_two_chains_count_once(load, dump):
    text = LAYOUTS["full"].replace("\t(4)", "\t(4)|(9)")
    with pytest.warns(InputWarning, match="line 8: these words are a mention of 4 already"):
        [document] = load(text)
    assert (chains(document), dump([document])) == (AUNT, (text, []))
    change(document, "Her")
    assert "second mention" in dump([document])[1][0]


def test_corefud_is_read_and_comes_back(load, dump):
    [document] = load(COREFUD, "conllu")
    assert (chains(document), links(document)) == (BOAT, {("Its mast", "bridge", "Its")})
    assert mention(document, "sails").values == {"entity": {"other": "new:yes"}}
    assert document.layers[LAYER][0].values == {"entity": {"etype": "object"}}
    assert document.reviewed == {LAYER: [(0, len(document.text))]}
    assert dump([document], "conllu") == (COREFUD, [])


def test_corefud_shows_changes_and_its_zero_mentions_follow_their_chain(load, dump):
    [document] = load(COREFUD, "conllu")
    change(document, "Its mast")
    for words in BOAT[0]:
        change(document, words, parent=mention(document, "them").parent)
    text, losses = dump([document], "conllu")
    assert (changed_lines(COREFUD, text), losses) == (
        ["Odd=1|Entity=(e1-object-1-new:yes)e1[2/2])", "Entity=(e1-object-1)", "_", "Entity=(e1-object-1)"],
        [],
    )
    [document] = load(COREFUD.replace("3:obj\tEntity=(e1", "3:obj\tEntity=(e3"), "conllu")
    change(document, "Its mast", parent=mention(document, "them").parent)
    assert "3:obj\tEntity=(e2-object-1)" in dump([document], "conllu")[0]


def test_a_mention_whose_words_changed_gets_its_head_counted_again(load, dump):
    [document] = load(COREFUD, "conllu")
    start = document.text.index("mast")
    change(document, "Its mast", fragments=((start, start + 4),))
    assert changed_lines(COREFUD, dump([document], "conllu")[0]) == [
        "Entity=(e1-object-1)",
        "Bridge=e1<e3:part|Entity=(e3-object-1)",
    ]


def test_chains_from_elsewhere_need_no_comments_and_have_ids_of_their_own(load, dump):
    documents = [load(LAYOUTS["full"])[0] for _ in range(2)]
    text, _ = dump(documents, "conllu")
    assert text.count("# global.Entity = eid-etype-head-other\n") == 2
    assert "annotator::" not in text
    assert re.findall(r"Entity=(\S+)", text)[3:] == ["(d2.e1--1(d2.e2--1)", "d2.e1)", "(d2.e1--1)"]
    assert [chains(each) for each in load(text, "conllu")] == [AUNT, AUNT]


def test_a_declaration_holds_for_later_documents_and_goes_with_them(load, dump):
    first = "# newdoc id = a\n# global.Entity = etype-GRP\n" + tabbed(
        "1 Bo _ _ _ _ 0 root _ Entity=(person-1)"
    )
    second = "# newdoc id = b\n" + tabbed(
        "1 Al _ _ _ _ 0 root _ Entity=(person-1)\n2 Cy _ _ _ _ 1 conj _ Entity=(person-2)"
    )
    documents = load(first + second, "conllu")
    assert dump(documents, "conllu") == (first + second, [])
    assert chains(load(dump(documents[1:], "conllu")[0], "conllu")[0]) == [["Al"], ["Cy"]]


def test_named_entities_in_misc_are_not_taken_for_chains(load, dump):
    text = tabbed("1 Bo _ _ _ _ 0 root _ Entity=B-PER")
    with pytest.warns(InputWarning, match="line 1: Entity= is not read"):
        [document] = load(text, "conllu")
    assert (document.layers, dump([document], "conllu")) == ({}, (text, []))


def test_a_bracket_on_a_range_is_refused(load):
    text = tabbed("1-2 We'd _ _ _ _ _ _ _ Entity=(e1)\n1 We _ _ _ _ 0 root _ _\n2 'd _ _ _ _ 1 aux _ _")
    with pytest.raises(InputError, match="line 2: Entity= stands on a range"):
        load("# global.Entity = eid\n" + text, "conllu")


def test_brackets_that_were_edited_elsewhere_overrule_our_comments(load, dump):
    [document] = load(COREFUD, "conllu")
    change(document, "them", note="which?")
    text, _ = dump([document], "conllu")
    [moved] = load(text.replace("Entity=(e2-object-1)\n", "Entity=(e3-object-1)\n"), "conllu")
    assert (chains(moved)[2], mention(moved, "them").note) == (["Its mast", "them"], "which?")
    with pytest.warns(InputWarning, match="no longer has"):
        [cut] = load(text.replace("Entity=(e2-object-1)\n", "_\n"), "conllu")
    assert chains(cut)[1] == ["sails"]


def test_unreviewed_chains_stay_unreviewed(load, tmp_path):
    [document] = load(COREFUD, "conllu")
    document.reviewed[LAYER] = [(0, 6)]
    assert again(document, "conllup", tmp_path).reviewed == {LAYER: [(0, 6)]}


@pytest.mark.parametrize("name", ["conllu", "conllup", "alpino"])
@given(chained_documents())
def test_any_chains_survive_whole(name, document):
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="error"):
        first = save([document], name, Path(folder))[0].read_bytes()
        read = again(document, name, Path(folder))
        assert (outline(read), read.reviewed[LAYER]) == (outline(document), document.reviewed[LAYER])
        assert name == "alpino" or save([read], name, Path(folder))[0].read_bytes() == first


@pytest.mark.parametrize("name", ["conllu", "conll2012"])
@given(chained_documents(rich=False), chained_documents(rich=False))
def test_other_chains_over_an_imported_file_leave_nothing_stale(name, document, other):
    with tempfile.TemporaryDirectory() as folder:
        read = again(document, name, Path(folder))
        words = Words(read.sentences)
        fitting = [
            item
            for item in other.layers[LAYER]
            if words.fragments(words.runs(item.fragments)) == item.fragments
        ]
        read.layers[LAYER] = fitting
        wanted = clusters(read.layers[LAYER])
        path, losses = save([read], name, Path(folder))
        found = clusters(next(FORMATS[name].read(path)).layers.get(LAYER, []))
        if name == "conllu" or not any("entions" in loss for loss in losses):
            assert found == wanted
        else:
            extents = [{(place[0][0], place[-1][1]) for place in chain} for chain in wanted]
            assert all(any({place for (place,) in chain} <= each for each in extents) for chain in found)


@pytest.fixture
def trees(tmp_path):
    document = parsed(
        "De/lid/3/det oude/adj/3/amod molen/n/4/nsubj draaide/pv/0/root",
        "Zijn/pron/2/nmod:poss wieken/n/3/nsubj kraakten/pv/0/root",
    )
    add(document, "mill", "De oude molen")
    add(document, "mill", "Zijn", values={"flags": ["time"]})
    add(document, "sails", "Zijn wieken")
    add(document, "odd", "oude molen")
    items = document.layers[LAYER]
    items[:] = [replace(item, label="Molen") if item.id == "mill" else item for item in items]
    items.append(
        Item(
            id="l",
            parent="Zijn wieken",
            target="De oude molen",
            label="bridge",
            values={"flags": ["modality"]},
        )
    )
    FORMATS["alpino"].write([document], tmp_path / "trees")
    return sorted((tmp_path / "trees").iterdir())


@pytest.mark.parametrize(
    ("test", "found"),
    [
        ('data[@name="annotator:layer:coreference"]="c1"', ["De oude molen", "Zijn"]),
        ('data[@name="annotator:name"]="Molen"', ["De oude molen", "Zijn"]),
        ('data[@name="annotator:head:coreference"]="c2"', ["molen"]),
        (
            'data[@name="annotator:link:bridge"]="c1" and data[@name="annotator:flag"]="modality"',
            ["Zijn wieken"],
        ),
        ('data[@name="annotator:flag"]="time"', ["Zijn"]),
    ],
)
def test_xpath_finds_chains_links_and_flags(trees, test, found):
    nodes = [node for path in trees for node in etree.parse(path).xpath(f"//node[{test}]")]
    assert [" ".join(node.xpath(".//@word")) for node in nodes] == found


def test_a_tag_edited_in_a_tree_moves_its_mention(trees):
    label = '<data name="annotator:layer:coreference">{}</data>'.format
    trees[1].write_text(trees[1].read_text().replace(label("c1"), label("c3")))
    [document] = FORMATS["alpino"].read(trees[0].parent)
    assert chains(document) == [["De oude molen"], ["oude molen"], ["Zijn", "Zijn wieken"]]
    assert links(document) == {("Zijn wieken", "bridge", "De oude molen")}


def test_chains_outlast_a_tree_that_is_left_out(trees):
    with pytest.warns(InputWarning, match="'bridge'.* needs a missing mention"):
        [document] = FORMATS["alpino"].read(trees[1])
    assert (chains(document), links(document)) == ([["Zijn"], ["Zijn wieken"]], set())


def test_a_project_gives_back_the_file_that_it_imported(command, tmp_path):
    for name, text in (("conllu", COREFUD), ("conll2012", LAYOUTS["full"])):
        source = tmp_path / f"in{FORMATS[name].suffixes[0]}"
        source.write_bytes(text.encode())
        command("import", f"{name}.annotator", source, "--annotator", "a")
        command("export", f"{name}.annotator", "--format", name, "-o", "out")
        assert (tmp_path / "out").read_bytes().decode() == text


@pytest.mark.parametrize(
    ("archive", "part", "name", "mentions"),
    [
        ("litbank/litbank-dev", "coref/conll/", "conll2012", 3053),
        ("openboek/openboek-dev", "coref/", "conll2012", 2218),
        ("clin26/clin26-dev", "coref_ne/", "conll2012", 663),
        ("gum/gum-dev-open", "coref/", "conll2012", 2993),
        ("gum/gum-dev-open", "dep/", "conllu", 2993),
    ],
)
def test_public_corpora_have_their_mentions_and_come_back(corpora, load, dump, archive, part, name, mentions):
    with tarfile.open(corpora / "data" / f"{archive}.tar.xz") as packed:
        texts = [
            packed.extractfile(each).read().decode() for each in packed if each.isfile() and part in each.name
        ]
    for text in texts:
        [document] = load(text, name)
        mentions -= sum(map(len, chains(document)))
        assert dump([document], name) == (text, [])
    assert mentions == 0


def test_trees_with_chains_are_valid(corpora, load, tmp_path):
    with tarfile.open(corpora / "data/gum/gum-dev-open.tar.xz") as packed:
        member = next(each for each in packed if each.name.endswith("athens.conllu"))
        [document] = load(packed.extractfile(member).read().decode(), "conllu")
    assert any(map(is_link, document.layers[LAYER]))
    assert outline(again(replace(document, lang="en"), "alpino", tmp_path)) == outline(document)
    dtd = etree.DTD(corpora / "data/alpino-treebank/alpino_ds.dtd")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        for name in archive.namelist():
            dtd.assertValid(etree.fromstring(archive.read(name)))
