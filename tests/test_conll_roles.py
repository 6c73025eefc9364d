import lzma
import tarfile
import warnings

import pytest
from msgspec.structs import replace
from test_conllu import tabbed

from annotator.core.errors import InputError
from annotator.core.items import Item
from annotator.formats import FORMATS

PLUS = tabbed("""
# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC UP:PRED UP:ARGHEADS UP:ARGSPANS
# sent_id = 1
1 Oma oma NOUN _ _ 2 nsubj _ _ _ _ _
2 belde op_bellen VERB _ _ 0 root _ _ call.02 A1:4|A0:1|C-V:5 A1:3-4|A0:1-1|C-V:5-5
3 de de DET _ _ 4 det _ _ _ _ _
4 dokter dokter NOUN _ _ 2 obj _ _ _ _ _
5 op op ADP _ _ 2 compound:prt _ _ _ _ _
""")
HEADS = tabbed("""
1 The the DET DT _ 2 det _ _ _ _ _
2 cook cook NOUN NN _ 3 nsubj _ _ _ ARG0 ARG0
3 hoped hope VERB VBD _ 0 root _ _ hope.01 V _
4 to to PART TO _ 5 mark _ _ _ _ _
5 retire retire VERB VB _ 3 xcomp _ _ retire.01 ARG1 V
6 soon soon ADV RB _ 5 advmod _ _ _ _ ARGM-TMP
""")
OF_2009 = tabbed("""
1 The the the DT DT _ _ 2 2 det det _ _ _ _
2 cook cook cock NN VB _ _ 3 1 nsubj dep _ _ A0 A0
3 hoped hope hope VBD VBD _ _ 0 0 root root Y hope.01 _ _
4 to to to TO TO _ _ 5 5 mark mark _ _ _ _
5 retire retire retire VB VB _ _ 3 3 xcomp xcomp Y retire.01 A1 _
6 soon soon soon RB RB _ _ 5 5 advmod advmod _ _ _ AM-TMP
""")
OF_2012 = """#begin document (talk/1); part 002
talk/1  2  0  The     DT   (TOP(S(NP*  -       -   -  Ann  *         (ARG0*  (ARG0*       (7
talk/1  2  1  cook    NN   *)          cook    -   2  Ann  (PERSON)  *)      *)           7)
talk/1  2  2  hoped   VBD  (VP*        hope    01  1  Ann  *         (V*)    *            -
talk/1  2  3  to      TO   (S(VP*      -       -   -  Ann  *         (ARG1*  *            -
talk/1  2  4  retire  VB   (VP*        retire  01  -  Ann  *         *       (V*)         -
talk/1  2  5  soon    RB   *))))))     -       -   -  Ann  *         *)      (ARGM-TMP*)  -

#end document
"""
RELEASE = """d.xml 0 0 Rain NN (TOP(S* - - (ARG1*) *
d.xml 0 1 seems VBZ * seem seem.01 (V*) *
d.xml 0 2 to TO * - - (C-ARG1* *
d.xml 0 3 wash VB * wash wash_out.04 * (V*)
d.xml 0 4 it PRP * - - * (ARG1*)
d.xml 0 5 out RP *)) - - *) (C-V*)

"""
SHORT = "# begin document x\n0\tIt\t(1)\n1\tfell\t_\n2\t.\t_\n3\tIt\t(1)\n4\tbroke\t_\n# end document\n"
HOPING = {
    ("hoped", "hope.01"): {("The cook", "Arg0"), ("to retire soon", "Arg1")},
    ("retire", "retire.01"): {("The cook", "Arg0"), ("soon", "ArgM-TMP")},
}
CALLING = {("belde … op", "call.02"): {("Oma", "Arg0"), ("de dokter", "Arg1")}}
ROLE_FORMATS = ["conllu", "conllup", "conll2009", "conll2012"]


def format_of(path):
    return next(entry for entry in FORMATS.values() if path.suffix in entry.suffixes)


@pytest.fixture
def load(tmp_path):
    def load(text, name="in.conll"):
        path = tmp_path / name
        path.write_bytes(text.encode())
        return list(format_of(path).read(path))

    return load


@pytest.fixture
def dump(tmp_path):
    def dump(documents, name):
        losses = FORMATS[name].write(documents, tmp_path / "out")
        return (tmp_path / "out").read_bytes().decode(), losses

    return dump


def roles(document):
    items = document.layers["roles"]
    return {
        (predicate.quote(document.text), predicate.label): {
            (item.quote(document.text), item.label) for item in items if item.parent == predicate.id
        }
        for predicate in items
        if not predicate.parent
    }


def change(document, old_label, **changes):
    items = document.layers["roles"]
    index = next(index for index, item in enumerate(items) if item.label == old_label)
    items[index] = replace(items[index], **changes)


@pytest.mark.parametrize(
    ("text", "suffix"), [(HEADS, ".conllu"), (OF_2009, ".conll09"), (OF_2012, ".v4_gold_conll")]
)
def test_every_layout_gives_the_same_roles_under_either_name(load, text, suffix):
    for name in (f"in{suffix}", "in.conll"):
        [document] = load(text, name)
        assert roles(document) == HOPING
        assert document.reviewed["roles"] == [(0, len(document.text))]
        assert document.sentences[0].source == ("tokens" if text is OF_2012 else "imported")


@pytest.mark.parametrize(
    ("text", "name"),
    [(PLUS, "conllup"), (OF_2009, "conll2009"), *((text, "conll2012") for text in (OF_2012, RELEASE, SHORT))],
)
def test_a_file_comes_back_byte_for_byte(load, dump, text, name):
    assert dump(load(text), name) == (text, [])


@pytest.mark.parametrize("name", ROLE_FORMATS)
@pytest.mark.parametrize(("text", "expected"), [(PLUS, CALLING), (HEADS, HOPING), (OF_2009, HOPING)])
def test_roles_pass_from_any_format_to_any_other(load, dump, text, expected, name):
    assert roles(load(dump(load(text), name)[0])[0]) == expected


def test_a_particle_verb_has_its_lemma(load):
    assert load(PLUS)[0].layers["roles"][0].values == {"lemma": "opbellen"}


@pytest.mark.parametrize("name", ["conllu", "conllup", "conll2012"])
def test_continued_predicates_and_arguments_survive(load, dump, name):
    [document] = load(RELEASE)
    document.sentences[0].original.clear()
    assert roles(load(dump([document], name)[0])[0]) == {
        ("seems", "seem.01"): {("Rain", "Arg1"), ("to wash it out", "C-Arg1")},
        ("wash … out", "wash_out.04"): {("it", "Arg1")},
    }


def test_each_column_has_its_own_verb_and_no_other(load, dump):
    text, _ = dump(load(HEADS), "conll2012")
    rows = [line.split("\t") for line in text.splitlines() if "\t" in line]
    assert [row[11] for row in rows] == ["(ARG0*", "*)", "(V*)", "(ARG1*", "*", "*)"]
    assert [row[12] for row in rows] == ["(ARG0*", "*)", "*", "*", "(V*)", "(ARGM-TMP*)"]


def test_an_edit_leaves_the_other_columns_alone(load, dump):
    for text, name, old, new in (
        (OF_2012, "conll2012", "ARGM-TMP", "ARG2"),
        (OF_2009, "conll2009", "AM-TMP", "A2"),
    ):
        [document] = load(text)
        change(document, "ArgM-TMP", label="Arg2")
        assert dump([document], name)[0].split() == text.replace(old, new).split()


def test_a_corrected_tree_shows_in_the_gold_columns(load, dump):
    [document] = load(OF_2009)
    document.sentences[0].tokens[5].head = 2
    assert dump([document], "conll2009")[0] == OF_2009.replace("5\t5\tadvmod", "3\t5\tadvmod")


def test_a_role_goes_back_out_on_the_head_that_it_came_with(load, dump):
    [document] = load(PLUS.replace("A1:4|", "A1:3|"))
    [document] = load(dump([document], "conllu")[0])
    assert "A0:1|A1:3|C-V:5" in dump([document], "conllup")[0]
    change(document, "Arg1", fragments=((13, 19),))
    assert "A0:1|A1:4|C-V:5" in dump([document], "conllup")[0]


@pytest.mark.parametrize("name", ["conll2009", "conll2012"])
def test_what_bare_columns_cannot_hold_is_listed(load, dump, name):
    [document] = load(HEADS)
    change(document, "ArgM-TMP", fragments=((0, 3),), status="suggested")
    change(document, "Arg1", fragments=((15, 24),), note="Hm.")
    document.layers["signs"] = [Item(id="s", fragments=((0, 3),), label="X")]
    document.reviewed["roles"] = []
    losses = " ".join(dump([document], name)[1])
    for word in (
        "signs layer",
        "Suggestions",
        "Notes",
        "unreviewed",
        "overlap" if name == "conll2012" else "head",
    ):
        assert word in losses


def test_suggestions_stay_suggestions_until_the_columns_are_edited(load, dump):
    [document] = load(PLUS)
    change(document, "Arg0", status="suggested")
    document.reviewed["roles"] = []
    text, _ = dump([document], "conllup")
    [back] = load(text)
    assert (back.layers, back.reviewed) == (document.layers, {"roles": []})
    with pytest.warns(UserWarning, match="the columns count"):
        [edited] = load(text.replace("A0:", "A2:"))
    assert ("Oma", "Arg2") in roles(edited)["belde … op", "call.02"]


def test_declared_columns_are_honoured_and_kept(load, dump):
    text = tabbed("# global.columns = FORM ID NE\nOslo 1 LOC\nsleeps 2 O")
    [document] = load(text, "in.conllup")
    assert (document.text, document.reviewed) == ("Oslo sleeps", {})
    assert dump([document], "conllup") == (text, [])
    assert "column NE" in dump([document], "conllu")[1][0]


def test_a_head_that_is_no_word_is_reported_and_kept_for_the_way_out(load, dump):
    text = PLUS.replace("A0:1|", "A0:6|")
    with pytest.warns(UserWarning, match=r"in\.conll, line 4: the role A0 is left out"):
        [document] = load(text)
    assert roles(document) == {("belde … op", "call.02"): {("de dokter", "Arg1")}}
    assert dump([document], "conllup")[0] == text


def test_documents_and_parts_keep_their_ids(load, dump):
    documents = load(OF_2012 + OF_2012.replace("part 002", "part 000") + RELEASE + SHORT)
    assert [document.id for document in documents] == ["talk/1/part-2", "talk/1", "d.xml", "x"]
    for document in documents:
        for sentence in document.sentences:
            sentence.original.clear()
    assert [each.id for each in load(dump(documents, "conll2012")[0])] == [each.id for each in documents]


def test_a_coreference_corpus_is_not_reviewed_for_roles_but_can_take_them(load, dump):
    [document] = load(SHORT)
    assert (len(document.sentences), list(document.reviewed)) == (2, ["coreference"])
    document.layers["roles"] = [Item(id="p", fragments=((3, 7),), label="dummy")]
    text, _ = dump([document], "conll2012")
    assert text.count("\t(1)\n") == 2
    assert roles(load(text)[0]) == {("fell", "dummy"): set()}


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (OF_2012, "*)      (ARGM", "*       (ARGM", "line 5: a bracket opened in the role column"),
        (OF_2012, "(ARG1*", "*", "line 7: '\\*\\)' in the role column closes"),
        (OF_2012, "*))))))", "*)))))", "line 2: a bracket opened in the parse column"),
        (OF_2012, "7)", "-", "line 2: a bracket opened in the coreference column"),
        (OF_2012, "(ARGM-TMP*)", "TMP", "line 7: 'TMP' is no role"),
        (OF_2012, "VBD ", "", "line 4: 13 columns where"),
        (OF_2012, "hope    01", "-  -", "line 2: the sentence has 1 predicate.* 2 column"),
        (OF_2009, "0\t0\troot", "5\t0\troot", "line 3: the tree has a cycle"),
        (OF_2009, "3\t1\tnsubj", "9\t1\tnsubj", "line 2: the head '9' is no word"),
        (OF_2009, "\tAM-TMP", "", "line 6: 15 columns where"),
        (HEADS, "retire.01", "_", "line 1: the sentence has 1 predicate.* 2 column"),
        (HEADS, "\t_\tARG0\tARG0", "", "line 2: 10 columns where"),
        (PLUS, "A0:1|", "A0|", "line 4: 'A0' is no role"),
        (PLUS, "\tcall.02", "", "line 4: 12 columns where # global.columns has 13"),
    ],
    ids=lambda value: value[:12],
)
def test_a_fault_is_named_with_its_file_and_line(load, text, old, new, message):
    with pytest.raises(InputError, match=rf"in\.conll, {message}"):
        load(text.replace(old, new))


@pytest.mark.parametrize(
    ("name", "predicates", "faults"),
    [("propbank-ewt/ewt-dev.gold_conll", 4977, 0), ("up-dutch/nl_alpino-up-dev.conllup", 933, 1)],
)
def test_public_corpora_come_back_unchanged(corpora, tmp_path, load, dump, name, predicates, faults):
    text = lzma.decompress((corpora / "data" / f"{name}.xz").read_bytes()).decode()
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        documents = load(text, name.partition("/")[2])
    assert len(caught) == faults
    assert sum(not item.parent for each in documents for item in each.layers.get("roles", ())) == predicates
    assert dump(documents, format_of(tmp_path / name).name) == (text, [])


def test_public_samples_come_back_unchanged(corpora, tmp_path, load, dump):
    with tarfile.open(corpora / "data" / "format-samples" / "conll.tar.xz") as archive:
        samples = {each.name: archive.extractfile(each).read().decode() for each in archive if each.isfile()}
    assert len(samples) == 3
    for name, text in samples.items():
        assert dump(load(text), format_of(tmp_path / name).name) == (text, [])
