"""Measuring simplified text, other systems' output and the extrinsic test, by command."""

import json

import pytest
from driver import mark, write_jsonl
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtTest import QTest
from rewrite_samples import PARTY, RIVAL, SENTENCES, TEXT, TIDE, rewritten

import annotator
from annotator.analysis.rewrites import rivals
from annotator.analysis.rewrites.pairs import document_pairs
from annotator.analysis.rewrites.wordings import traced
from annotator.analysis.simplification import Options
from annotator.gui.experiments import ExperimentsPage
from annotator.store.clashes import find_clashes
from annotator.store.sheet import Sheet

WORK = "work.annotator"


def load(command, tmp_path, **fields):
    path = write_jsonl(tmp_path / "in.jsonl", {"id": "tide", "lang": "en", "text": TEXT, **fields})
    command("import", WORK, path, "--annotator", "A")


def figures(command, *arguments):
    return json.loads(command("simplification", WORK, "--json", *arguments))


def pairs(project, person):
    return list(document_pairs(Sheet(project, project.entries()[0], person), Options()))


def test_different_wordings_do_not_agree(command, tmp_path):
    for person, tide in (("A", TIDE), ("B", ["It turned."])):
        layers = {"simplification": [rewritten(0, *tide), rewritten(2, *PARTY)]}
        path = write_jsonl(tmp_path / "in.jsonl", {"id": "tide", "text": TEXT, "layers": layers})
        command("import", WORK, path, "--annotator", person)
    assert json.loads(command("agreement", WORK, "--layer", "simplification", "--json"))["f1"] == 0.5


def test_measures_against_an_imported_reference(command, tmp_path):
    load(command, tmp_path, layers={"simplification": [rewritten(0, *TIDE), rewritten(2, *PARTY)]})
    found = figures(command)
    # The reference keeps the last sentence whole: 7 of its 8 sentences are among the simplifier's 9.
    assert (found["closeness"]["Annotator"]["precision"], found["closeness"]["Annotator"]["recall"]) == (
        7 / 9,
        7 / 8,
    )
    assert found["closeness"]["Unchanged text"]["sari"] < found["closeness"]["Annotator"]["sari"] < 100
    before, after = found["readability"]["en"].values()
    assert (before["sentences"], after["sentences"]) == (5, 8) and after["grade"] < before["grade"]
    assert found["rules"]["compound"] == {"right": 3, "applied": 3}
    assert "Accuracy by rule" in command("simplification", WORK, "--document", "tide", "--annotator", "a")
    assert "no document named 'x'" in command("simplification", WORK, "--document", "x", fails=True)


def test_a_decision_across_sentences_and_paragraphs_is_one_pair(command, tmp_path):
    wide = rewritten(1, "Late.", "A party.", errors=7, undone="x") | {"end": rewritten(2)["end"]}
    load(command, tmp_path, layers={"simplification": [wide]})
    assert figures(command)["sentences"] == 4
    with annotator.Project(WORK) as project:
        assert [each.wording for each in pairs(project, "A")[2:]] == [["Late.", "A party."], [SENTENCES[3]]]


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("\r\n".join(RIVAL) + "\r\n\r\n", "utf-16"),
        ("\n\n".join(RIVAL), "utf-8-sig"),
        ("\n".join(["", *RIVAL[1:]]), "utf-8"),
    ],
)
def test_plain_output_as_people_save_it(command, tmp_path, content, encoding):
    load(command, tmp_path)
    command("simplification", WORK, "--sentences", "in.txt")
    assert (tmp_path / "in.txt").read_text("utf-8").splitlines() == [RIVAL[0], *SENTENCES]
    (tmp_path / "out.txt").write_bytes(content.encode(encoding))
    for name in ("in.txt", "out.txt"):  # The second takes the place of the first.
        command("simplification", WORK, "--add-system", "Rival", name)
    with annotator.Project(WORK) as project:
        assert [" ".join(rivals.wordings_by_system(each)["Rival"]) for each in pairs(project, "A")] == RIVAL


def test_output_as_json_lines_and_what_is_refused(command, tmp_path):
    load(command, tmp_path, layers={"simplification": [rewritten(0, *TIDE)]})

    def add(*documents, name="Rival", fails=True):
        path = write_jsonl(tmp_path / "rival.jsonl", *documents)
        return command("simplification", WORK, "--add-system", name, path, fails=fails)

    good = {"text": TEXT, "layers": {"simplification": [rewritten(0, *TIDE, status="suggested")]}}
    assert "not in the project" in add(good, {"text": "Other.", "layers": {"simplification": []}})
    assert "has no layer" in add({"text": TEXT})
    assert "without" in add({"text": TEXT, "layers": {"simplification": [rewritten(0)]}})
    assert "cannot be named" in add(good, name="annotator")
    (tmp_path / "short.txt").write_text("One.\nTwo.\n")
    assert "2 lines, but the project has 5" in command(
        "simplification", WORK, "--add-system", "S", "short.txt", fails=True
    )
    assert "Rival" not in figures(command)["closeness"]
    add(good, fails=False)
    assert figures(command)["closeness"]["Rival"]["f1"] == 1


def test_work_in_a_hand_out_merges_and_only_equal_wordings_are_compared(command, tmp_path):
    load(command, tmp_path)
    figures(command)
    command("handout", WORK, "--to", "B", "--to", "C", "--overlap", "100", "-o", "out")
    for path, person in zip(sorted((tmp_path / "out").iterdir()), "BC", strict=True):
        with annotator.Project(path) as project:
            _, tide, _, party, _ = pairs(project, person)
            tide.reject()
            rivals.rate(tide, rivals.shown_version(tide), "meaning", 2)
            party.reword([f"{person} sang."])
            party = pairs(project, person)[3]
            rivals.rate(party, rivals.shown_version(party), "meaning", 5 if person == "B" else 1)
    command("merge", WORK, "out")
    with annotator.Project(WORK) as project:
        assert pairs(project, "(gold)")[1].proposed == TIDE
        assert not find_clashes(project)
        assert [each.wording for each in pairs(project, "C")[1:4:2]] == [[SENTENCES[0]], ["C sang."]]
    assert json.loads(command("agreement", WORK, "--layer", "ratings", "--json"))["confusion"] == [
        ["2", "2", 1]
    ]


@given(*[st.text("ab 😀,.\u0301", min_size=1, max_size=30)] * 2)
def test_a_traced_word_is_spelt_as_its_origin_and_none_is_lost(original, wording):
    result = traced(original, (0, len(original)), [wording])
    words = [word for word in result.outputs[0].words if word.origin]
    assert all(wording[word.start : word.end] == original[slice(*word.origin)] for word in words)
    spans = sorted({word.origin for word in words} | set(result.dropped))
    assert "".join(original[start:end] for start, end in spans).replace(" ", "") == original.replace(" ", "")


def sung(label):
    """A person's wording turns the singer into what is sung, which changes the role of "Mia"."""
    arguments = [mark(TEXT, "Mia", label)]
    return {
        "layers": {
            "simplification": [rewritten(2, "Omar sang Mia.")],
            "roles": [mark(TEXT, "sang", "sing.01", arguments=arguments)],
        },
        "reviewed": {"simplification": [], "roles": [[rewritten(2)["start"], rewritten(2)["end"]]]},
    }


@pytest.mark.parametrize(("label", "right"), [("Arg0", "original"), ("Arg4", "neither")])
def test_the_extrinsic_test_says_which_side_is_right(command, tmp_path, label, right):
    load(command, tmp_path, **sung(label))
    run = json.loads(command("experiment", WORK, "--layer", "roles", "--protocol", "simplified", "--json"))
    (case,) = [each for each in run["contrast"]["cases"] if each["words"] == "Mia"]
    assert (case["of"], case["original"], case["reviewed"], case["right"]) == ("sang", "Arg0", label, right)
    assert run["contrast"]["by_label"]["predicate"]["same"] >= 4 and run["sentences"] == 3
    assert "“Mia” of “sang”: Arg0 →" in command("experiment", WORK, "--show", 1, "-o", "cases.csv")
    assert ",Mia,sang,Arg0," in (tmp_path / "cases.csv").read_text("utf-8-sig")


def test_an_argument_that_a_split_parts_from_its_predicate_counts_for_neither_side(command, tmp_path):
    parted = rewritten(0, "The tide turned.", "The boat stayed.", "In the harbour.")
    load(command, tmp_path, layers={"simplification": [parted]})
    run = json.loads(command("experiment", WORK, "--layer", "roles", "--protocol", "simplified", "--json"))
    assert run["contrast"]["left_out"] == 1 and run["sentences"] == 1
    assert not [case for case in run["contrast"]["cases"] if "harbour" in case["words"]]


def test_the_extrinsic_test_runs_on_any_layer(command, tmp_path):
    load(command, tmp_path)
    for layer in ("signs", "clauses", "coreference", "aspects"):
        assert "3 sentences in 1 document" in command(
            "experiment", WORK, "--layer", layer, "--protocol", "simplified"
        )
    arguments = "--layer", "roles", "--protocol", "simplified", "--lang", "nl"
    assert "No Dutch sentence" in command("experiment", WORK, *arguments, fails=True)


def test_a_difference_opens_the_text(user, command):
    user.open({"lang": "en", "text": TEXT, **sung("Arg0")})
    command("experiment", user.path, "--layer", "roles", "--protocol", "simplified")
    page = ExperimentsPage(user.session)
    user.qtbot.addWidget(page)
    page.show()
    differences = page.shown.differences
    QTest.keyClicks(differences.side, "Original")
    row = next(at for at, lead in enumerate(differences.cases.rows) if "Arg0 →" in lead.caption)
    user.click_row(differences.cases, row)
    assert (user.workspace.editor.layer.name, user.focused_words) == ("roles", "Mia")


def test_a_hand_out_takes_earlier_wordings_and_other_systems_along(command, tmp_path):
    load(command, tmp_path, layers={"simplification": [rewritten(0, "It turned.")]})
    (tmp_path / "rival.txt").write_text("\n".join(RIVAL), "utf-8")
    command("simplification", WORK, "--add-system", "Rival", "rival.txt")
    command("handout", WORK, "--to", "A", "-o", "out")
    with annotator.Project(next((tmp_path / "out").iterdir())) as project:
        tide = pairs(project, "A")[1]
        assert tide.wording == ["It turned."] and len(rivals.versions(tide)) == 2


def test_a_choice_counts_once_and_also_for_a_later_system_with_that_wording(command, tmp_path):
    def add(system, *lines):
        (tmp_path / "out.txt").write_text("\n".join([RIVAL[0], *lines, *RIVAL[2:]]), "utf-8")
        command("simplification", WORK, "--add-system", system, "out.txt")

    def prefer_the_rival():
        with annotator.Project(WORK) as project:
            among = rivals.versions(tide := pairs(project, "A")[1])
            rivals.prefer(tide, among, next(each for each in among if "Rival" in each.systems))

    load(command, tmp_path)
    for wording in (RIVAL[1], "the tide turned . the boat stayed ."):
        add("Rival", wording)
        prefer_the_rival()
    add("Later", " ".join(TIDE))
    found = {system: (each["won"], each["lost"]) for system, each in figures(command)["preferences"].items()}
    assert found == {"Rival": (1, 0), "Annotator": (0, 1), "Later": (0, 1)}
    with annotator.Project(WORK) as project:
        wordings = rivals.wordings_by_system(pairs(project, "A")[1])
        assert wordings["Rival"] == ["the tide turned .", "the boat stayed ."]
