"""Decisions on chains, against a plain model of what each should do."""

import json

import pytest
from driver import read_jsonl, write_jsonl
from hypothesis import given, settings
from hypothesis import strategies as st

import annotator
from annotator import Item, Project
from annotator.core.chains import clusters
from annotator.core.items import Suggestion
from annotator.core.schema import get_layer
from annotator.store import cache, chain_decisions
from annotator.store.chain_draft import NEW
from annotator.store.sheet import Sheet

LAYER = get_layer("coreference")
TEXT = "\n\n".join(["aa bb cc dd."] * 3)
PLACES = [((14 * line + 3 * word, 14 * line + 3 * word + 2),) for line in range(3) for word in range(4)]
predictions = st.lists(st.sampled_from([None, "x", "y", "z"]), min_size=12, max_size=12)
kinds = [
    "accept",
    "reject",
    "assign",
    "split",
    "merge",
    "chain",
    "confirm",
    "reopen",
    "name",
    "link",
    "resize",
    "shift",
]
steps = st.lists(st.tuples(st.sampled_from(kinds), st.integers(0, 11), st.integers(0, 11)), max_size=10)


def predict(project, prediction):
    items = [Item(id=name, status="suggested") for name in set(prediction) - {None}]
    items += [
        Item(
            id=f"m{number}",
            fragments=place,
            parent=name,
            status="suggested",
            suggestion=Suggestion("test", 0.5),
        )
        for number, (place, name) in enumerate(zip(PLACES, prediction, strict=True))
        if name
    ]
    cache.save_suggestions(project, project.entries()[0].uid, LAYER.name, cache.WHOLE, cache.IMPORTED, items)
    return Sheet(project, project.entries()[0], "first")


def partition(sheet):
    return {frozenset(members) for members in sheet.entities(LAYER.name).members.values()}


def state(sheet):
    entities = sheet.entities(LAYER.name)
    return (
        partition(sheet),
        {place: item.status for place, item in entities.shown.items()},
        sheet.reviewed(LAYER.name),
    )


def without(chains, *places):
    return {rest for chain in chains if (rest := chain - set(places))}


def act(sheet, kind, one, other):
    """Returns the chains that there should be afterwards, if the step says."""
    entities, before = sheet.entities(LAYER.name), partition(sheet)
    place, second = PLACES[one], PLACES[other]
    item = next((each for each in sheet.items(LAYER.name, one // 4) if each.fragments == place), None)
    ours, theirs = (next((chain for chain in before if each in chain), None) for each in (place, second))
    if kind in ("confirm", "reopen"):
        getattr(chain_decisions, kind)(sheet, LAYER, sheet.passages[one // 4])
        return before if kind == "confirm" else None
    if kind == "assign" and theirs:
        chain_decisions.add(sheet, LAYER, place, entities.entity_of[second])
        return without(before - {theirs}, place) | {theirs | {place}}
    if kind == "split":
        chain_decisions.move(sheet, LAYER, [place, second], NEW)
        return without(before, place, second) | {frozenset({place, second})}
    if not ours:
        return before
    if kind == "accept":
        chain_decisions.accept(sheet, LAYER, item)
    elif kind == "reject":
        chain_decisions.reject(sheet, LAYER, item)
        return without(before, place)
    elif kind == "resize" and (shorter := ((item.start, item.end - 1),)) not in entities.shown:
        chain_decisions.accept(sheet, LAYER, item, fragments=shorter)
        return before - {ours} | {ours - {place} | {shorter}}
    elif kind == "shift" and not (theirs and entities.shown[second].status == "accepted"):
        chain_decisions.accept(sheet, LAYER, item, fragments=second)
        return None
    elif kind == "chain":
        chain_decisions.decide_chain(sheet, LAYER, item.label, place, accepts=other > 5)
        return before if other > 5 else before - {ours}
    elif kind == "name":
        chain_decisions.rename(sheet, LAYER, item.label, "Name", place)
        assert entities.given_name(entities.entity_of[place]) == "Name"
    elif kind == "link" and theirs and one != other:
        chain_decisions.link(sheet, LAYER, place, second, "bridge")
    elif kind == "merge" and theirs and theirs != ours:
        chain_decisions.merge(sheet, LAYER, [item.label, entities.entity_of[second]], place)
        return before - {ours, theirs} | {ours | theirs}
    return before


@settings(max_examples=100)
@given(predictions, steps, predictions)
def test_each_decision_changes_what_it_says_and_nothing_else(tmp_path_factory, first, steps, later):
    folder = tmp_path_factory.mktemp("chains")
    with (
        Project(folder / "a.annotator", create=True) as project,
        Project(folder / "b.annotator", create=True) as copy,
    ):
        annotator.import_documents(project, [annotator.Document(id="d", text=TEXT, lang="en")], "coordinator")
        sheet = predict(project, first)
        start = state(sheet)
        for step in steps:
            expected = act(sheet, *step)
            assert expected is None or partition(sheet) == expected
            assert state(sheet) == state(Sheet(project, sheet.entry, "first"))
        end = state(sheet)

        for reverse, expected in ((project.history.undo, start), (project.history.redo, end)):
            while reversal := reverse("first"):
                sheet.note_undo(LAYER.name, 0, reversal.records)
            assert state(sheet) == expected

        annotator.export(project, folder / "out.jsonl")
        annotator.import_documents(copy, annotator.read(folder / "out.jsonl"), "first")
        assert state(Sheet(copy, copy.entries()[0], "first")) == end
        assert annotator.import_documents(copy, annotator.read(folder / "out.jsonl"), "first").decisions == 0

        decided = {place: status for place, status in end[1].items() if status != "suggested"}
        chains, statuses, _ = state(predict(project, later))
        assert decided.items() <= statuses.items()
        assert without(chains, *statuses.keys() - decided) == without(end[0], *end[1].keys() - decided)


@pytest.fixture
def merged(project):
    """Two suggested chains that a person has joined, without deciding any mention."""
    annotator.import_documents(project, [annotator.Document(id="d", text=TEXT, lang="en")], "coordinator")
    sheet = predict(project, [*"xyxyxyzz", None, None, None, None])
    chain_decisions.merge(sheet, LAYER, ["x", "y"], PLACES[0])
    return sheet


def test_a_merge_holds_in_another_project_under_a_model_that_scatters_it(merged, tmp_path):
    annotator.export(merged.project, tmp_path / "out.jsonl")
    with Project(tmp_path / "other.annotator", create=True) as other:
        annotator.import_documents(other, annotator.read(tmp_path / "out.jsonl"))
        assert frozenset(PLACES[:6]) in partition(predict(other, [*"xyzxyz", *[None] * 6]))


@pytest.mark.parametrize("format", ["jsonl", "conllu"])
def test_importing_ones_own_export_changes_nothing_for_anyone(merged, tmp_path, format):
    def everyone():
        return [partition(Sheet(merged.project, merged.entry, name)) for name in ("first", "second")]

    chain_decisions.move(merged, LAYER, [PLACES[9]], merged.entities(LAYER.name).entity_of[PLACES[0]])
    before, path = everyone(), tmp_path / f"out.{format}"
    annotator.export(merged.project, path, format)
    assert annotator.import_documents(merged.project, annotator.read(path), "first").joined == 1
    assert everyone() == before


def document(*chains, **more):
    mentions = [
        [{"start": PLACES[each][0][0], "end": PLACES[each][0][1]} for each in chain] for chain in chains
    ]
    return {
        "id": "d",
        "lang": "en",
        "text": TEXT,
        "layers": {"coreference": [{"mentions": each} for each in mentions]},
        **more,
    }


def test_agreement_on_chains_gives_chain_scores_and_the_mention_in_dispute(command, tmp_path):
    for name, chains in (("A", ([0, 1, 2], [3, 4])), ("B", ([0, 1], [2, 3, 4]))):
        command(
            "import",
            "work.annotator",
            write_jsonl(tmp_path / "in.jsonl", document(*chains)),
            "--annotator",
            name,
        )
    report = json.loads(command("agreement", "work.annotator", "--layer", "coreference", "--json"))
    assert (report["agreed"], report["cases"]) == (3, 5)
    assert (report["muc"], report["ceaf_e"]) == pytest.approx((2 / 3, 0.8))


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        ([{"start": 0, "end": 2}], "must list chains"),
        (
            [{"mentions": [{"start": 0, "end": 2, "links": [{"label": "bridge", "target": "gone"}]}]}],
            'points at "gone"',
        ),
    ],
)
def test_a_malformed_chain_is_refused(command, tmp_path, layer, message):
    write_jsonl(tmp_path / "in.jsonl", document() | {"layers": {"coreference": layer}})
    assert message in command("import", "work.annotator", "in.jsonl", fails=True)


def test_a_mention_in_two_chains_stays_in_the_first_with_a_warning(tmp_path):
    with pytest.warns(UserWarning, match="line 1: the mention at 3 stands in two chains"):
        (read,) = annotator.read(write_jsonl(tmp_path / "in.jsonl", document([0, 1], [1, 2])))
    assert clusters(read.layers["coreference"]) == [PLACES[:2], PLACES[2:3]]


STORY = "Nora Pike bought a boat. She painted it red, and her brother Tom sailed it. Tom thanked Nora."


def test_chains_are_predicted_scored_retrained_and_exported(command, tmp_path):
    write_jsonl(
        tmp_path / "in.jsonl", *({"text": f"{STORY} That was in {1990 + year}."} for year in range(5))
    )
    command("predict", "in.jsonl", "--layers", "coreference", "-o", "out.jsonl")
    documents = read_jsonl(tmp_path / "out.jsonl")
    first = documents[0]["layers"]["coreference"][0]["mentions"]
    assert [STORY[mention["start"] : mention["end"]] for mention in first[:2]] == ["Nora Pike", "She"]
    accepted = (
        (tmp_path / "out.jsonl")
        .read_text()
        .replace('"suggested"', '"accepted"')
        .replace('{"coreference":[]}', "{}")
    )
    (tmp_path / "gold.jsonl").write_text(accepted)
    assert "conll" in command("evaluate", "gold.jsonl", "--layer", "coreference").splitlines()[-1]
    command("import", "work.annotator", "gold.jsonl")
    assert "on 20 sentences. F1 on 4 held back: 100.0% before" in command(
        "train", "work.annotator", "--layer", "coreference"
    )
    command("export", "work.annotator", "--format", "timbl", "-o", "rows")
    assert {line.split("\t")[-1] for line in (tmp_path / "rows").read_text().splitlines()} == {"POS", "NEG"}
