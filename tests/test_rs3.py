"""RST trees in and out as rs3."""

import pytest
from discourse_samples import document, places, unmark
from driver import read_jsonl, write_jsonl
from lxml import etree

from annotator.core.errors import InputWarning

FILE = """<rst><header><relations>
<rel name="organization-heading" type="rst"/><rel name="adversative-concession" type="rst"/>
<rel name="purpose" type="rst"/><rel name="aside" type="rst"/><rel name="sequence" type="multinuc"/>
</relations></header><body>
<segment id="1" parent="7" relname="organization-heading">A night at the café</segment>
<segment id="2" parent="3" relname="adversative-concession">Although it rained,</segment>
<segment id="3" parent="8" relname="span">we went out</segment>
<segment id="4" parent="3" relname="purpose">to eat.</segment>
<segment id="5" parent="9" relname="span">Then we slept</segment>
<segment id="6" parent="5" relname="aside">(badly).</segment>
<group id="7" type="multinuc"/>
<group id="8" type="span" parent="7" relname="sequence"/>
<group id="9" type="span" parent="7" relname="sequence"/>
</body></rst>"""
READ = (
    "[single A night at the café]\n\n"
    "[S-contrast Although it rained,] [nucleus [nucleus we went out] [S-enablement to eat.]] "
    "[nucleus Then we slept] [S-aside (badly).]"
)


def converted(command, tmp_path, content, encoding="utf-8"):
    (tmp_path / "night.rs3").write_text(content, encoding=encoding)
    command("convert", "night.rs3", "--format", "jsonl", "-o", "night.jsonl")
    return read_jsonl(tmp_path / "night.jsonl")[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_each_sentence_gets_its_tree(command, tmp_path, encoding):
    read = converted(command, tmp_path, FILE, encoding)
    text, items = unmark(READ)
    assert (read["text"], places(read["layers"]["discourse"])) == (text, places(items))


def test_what_lies_above_the_sentences_and_the_finer_names_come_back_out_of_a_project(command, tmp_path):
    before = converted(command, tmp_path, FILE)
    command("import", "work.annotator", "night.rs3")
    command("export", "work.annotator", "--format", "rs3", "-o", "again.rs3")
    root = etree.parse(tmp_path / "again.rs3").getroot()
    used = {node.get("relname") for node in root.iter("segment", "group")} - {None, "span"}
    assert used == {"organization-heading", "adversative-concession", "purpose", "aside", "sequence"}
    assert used <= {rel.get("name") for rel in root.iter("rel")}
    assert len([node for node in root.find("body") if not node.get("parent")]) == 1
    after = converted(command, tmp_path, (tmp_path / "again.rs3").read_text("utf-8"))
    assert after["text"] == before["text"]
    assert {name: places(items) for name, items in after["layers"].items()} == {
        name: places(items) for name, items in before["layers"].items()
    }


def test_text_and_trees_survive_a_round_trip_through_a_zip(command, tmp_path):
    marked = (
        " [N-contrast Ida 😀 rowed,]\r\n[N-contrast [nucleus but Kim swam] [S-contrast at <5°.]]\n\n"
        "[single the end]\n\n[single Bye & bye.]\n"
    )
    write_jsonl(tmp_path / "in.jsonl", document(marked, id="a/b"), document("[single Hello.]", id="a b"))
    command("convert", "in.jsonl", "--format", "rs3", "-o", "trees.zip")
    command("convert", "trees.zip", "--format", "jsonl", "-o", "out.jsonl")
    read = {each["id"]: each for each in read_jsonl(tmp_path / "out.jsonl")}
    assert read.keys() == {"a/b", "a b"}
    assert read["a/b"]["text"] == unmark(marked)[0]
    assert read["a/b"]["layers"].keys() == {"discourse"}
    assert places(read["a/b"]["layers"]["discourse"]) == places(unmark(marked)[1])
    assert "holds one text" in command("convert", "in.jsonl", "--format", "rs3", "-o", "two.rs3", fails=True)


def test_what_rs4_adds_is_listed_as_left_out(command, tmp_path):
    more = '<secedges><secedge source="2" target="4"/></secedges><signals><signal source="2"/></signals>'
    with pytest.warns(InputWarning, match="left out: 1 signal, 1 secondary edge"):
        converted(command, tmp_path, FILE.replace("</body>", f"{more}</body>"))


def test_other_peoples_files_are_never_replaced(command, tmp_path):
    converted(command, tmp_path, FILE)
    assert "Name a new folder" in command("convert", "night.jsonl", "--format", "rs3", "-o", ".", fails=True)
    assert (tmp_path / "night.rs3").read_text("utf-8") == FILE


def test_a_tree_thousands_deep_is_read(command, tmp_path):
    chain = "".join(
        f'<segment id="{at}" parent="{at - 1}" relname="elaboration">Line {at}.</segment>'
        for at in range(2, 1500)
    )
    read = converted(command, tmp_path, f'<rst><body><segment id="1">Hi.</segment>{chain}</body></rst>')
    assert len(read["layers"]["discourse"]) == 1499


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('id="6"', 'id="5"', "line 10: the id '5' is empty or taken"),
        ('parent="5"', 'parent="55"', "line 10: no segment or group has the id '55'"),
        ('type="multinuc"/>\n<group', 'type="multinuc" parent="8"/>\n<group', "among its own ancestors"),
        ("</body>", "", "not well-formed XML"),
        ("rst>", "html>", "no RST segments"),
    ],
)
def test_a_faulty_file_is_named_with_its_fault(command, tmp_path, old, new, message):
    (tmp_path / "bad.rs3").write_text(FILE.replace(old, new), encoding="utf-8")
    assert message in command("convert", "bad.rs3", "--format", "jsonl", "-o", "out.jsonl", fails=True)


def test_a_tree_above_the_sentences_that_has_to_be_completed_is_listed(command, tmp_path):
    read = converted(command, tmp_path, FILE)
    assert "regrouped" not in command("convert", "night.jsonl", "--format", "rs3", "-o", "whole.rs3")
    del read["layers"]["discourse-above"][-1]
    path = write_jsonl(tmp_path / "part.jsonl", read)
    assert "regrouped" in command("convert", path, "--format", "rs3", "-o", "part.rs3")
