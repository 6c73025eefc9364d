"""From people's versions to the gold, on every shape."""

from driver import read_jsonl
from hypothesis import given, settings
from hypothesis import strategies as st
from team_samples import TEXT, at, bring, chains, labelled, sheet, span

import annotator
from annotator.analysis.adjudication.docket import Hearing
from annotator.analysis.adjudication.rulings import rule
from annotator.core.chains import clusters
from annotator.core.items import with_status
from annotator.core.people import GOLD
from annotator.core.schema import get_layer
from annotator.jobs.adjudicating import take_agreed
from annotator.store.chain_decisions import reopen
from annotator.store.reading import pooled_document


def waiting(project, layer, index=0):
    docket = Hearing(project, project.entries()[0], layer).docket(index)
    return docket, [point for point in docket.points if docket.is_open(point) and not point.is_agreed]


def side_with(project, layer, person):
    """Take that person's version of the first open point."""
    docket, (point, *_) = waiting(project, layer)
    rule(docket, point, next((option for option in point.options if person in option.people), None))


def entities(items, text=TEXT):
    return [[text[slice(*place[0])] for place in chain] for chain in clusters(with_status(items, "accepted"))]


def pooled(project, layer):
    return with_status(pooled_document(project, project.entries()[0]).layers[layer], "accepted")


def test_adjudicating_signs_leaves_roles_and_aspects_in_the_result(command, project, tmp_path):
    roles, aspects = [at("tried", "try.01", arguments=[at("Kim", "Arg0")])], [at("Lee", polarity="positive")]
    bring(project, "Ann", signs=[at(", but", "CEV"), at(", and", "CEV"), at("to", "SSEV")], roles=roles)
    bring(project, "Bob", signs=[at(", but", "CEV"), at("and", "CLN")], aspects=aspects)
    assert take_agreed(project, "signs") == 1
    assert [point.fragments for point in waiting(project, "signs")[1]] == [(span("to"),), (span(", and"),)]
    side_with(project, "signs", 1)
    assert len(pooled(project, "signs")) == 3  # The sentence is not finished, so it is still Ann's.
    side_with(project, "signs", 1)
    assert [item.label for item in pooled(project, "signs")] == ["CEV", "CLN"]
    command("export", project.path, "--format", "jsonl", "--annotator", "gold", "-o", "gold.jsonl")
    (result,) = read_jsonl(tmp_path / "gold.jsonl")
    assert [each["label"] for each in result["layers"]["signs"] if each["status"] == "accepted"] == [
        "CEV",
        "CLN",
    ]
    assert result["layers"]["roles"][0]["arguments"][0]["label"] == "Arg0"
    assert result["layers"]["aspects"][0]["polarity"] == "positive"
    project.history.undo(GOLD)
    assert (len(waiting(project, "signs")[1]), len(pooled(project, "signs"))) == (1, 3)


def test_one_argument_of_two_verbs_is_agreed_twice(project):
    roles = [at(verb, f"{verb}.01", arguments=[at("Kim", "Arg0")]) for verb in ("tried", "leave")]
    for person in ("Ann", "Bob"):
        bring(project, person, roles=roles)
    assert (waiting(project, "roles")[1], take_agreed(project, "roles")) == ([], 4)
    assert labelled(project, GOLD, "roles") == labelled(project, "Ann", "roles")
    assert take_agreed(project, "roles") == 0


def test_a_verb_with_its_particle_is_one_predicate(project):
    text = "Zij belde hem gisteren op"
    she, him = at("Zij", "Arg0", text), at("hem", "Arg1", text)
    whole = {"start": 4, "end": 25, "fragments": [[4, 9], [23, 25]], "label": "call.02"}
    bring(
        project, "Ann", text, roles=[at("belde", "call.02", text, arguments=[she, him | {"label": "Arg2"}])]
    )
    bring(project, "Bob", text, roles=[whole | {"arguments": [she, him]}])
    assert (take_agreed(project, "roles"), len(waiting(project, "roles")[1])) == (0, 2)
    side_with(project, "roles", 1)
    side_with(project, "roles", 1)
    gold = [(item.quote(text), item.label) for item in pooled(project, "roles")]
    assert gold == [("belde … op", "call.02"), ("Zij", "Arg0"), ("hem", "Arg1")]


def test_rejecting_a_predicate_settles_its_arguments_until_it_is_taken_back(project):
    bring(project, "Ann", roles=[at("tried", "try.01", arguments=[at("Kim", "Arg0")])])
    bring(project, "Bob", roles=[at("tried", "try.04", arguments=[at("Kim", "Arg1")])])
    docket, (verb, _) = waiting(project, "roles")
    rule(docket, verb, None)
    assert (waiting(project, "roles")[1], pooled(project, "roles")) == ([], [])
    rule(docket, verb, verb.options[0])
    assert [point.kind for point in waiting(project, "roles")[1]] == ["part"]


def test_chains_are_settled_mention_by_mention(project):
    bring(project, "Ann", coreference=chains(["Kim", "leave", "Lee"], ["she", "waited"]))
    bring(project, "Bob", coreference=chains(["Lee", "she", "waited"], ["Kim", "leave"]))
    assert take_agreed(project, "coreference") == 3
    assert [point.fragments for point in waiting(project, "coreference")[1]] == [
        (span("Lee"),),
        (span("she"),),
    ]
    side_with(project, "coreference", 1)
    side_with(project, "coreference", 0)
    assert entities(pooled(project, "coreference")) == [["Kim", "leave"], ["Lee"], ["she", "waited"]]
    docket, _ = waiting(project, "coreference")
    rule(docket, docket.points[3], docket.points[3].options[1])
    assert entities(pooled(project, "coreference")) == [["Kim", "leave"], ["Lee", "she", "waited"]]


def test_gold_chains_go_on_as_a_persons_where_nobody_else_read(project):
    text = "Kim met Lee and him.\n\nThen he left."
    bring(project, "Ann", text, coreference=chains(["Kim", "him", "left"], ["Lee"], text=text))
    bring(project, "Bob", text, coreference=chains(["Kim"], ["Lee", "him"], text=text))
    reopen(sheet(project, "Bob"), get_layer("coreference"), span("Then he left.", text))
    side_with(project, "coreference", 1)
    assert entities(pooled(project, "coreference"), text) == [["Kim"], ["Lee", "him", "left"]]


def test_each_category_of_a_target_is_a_point(project):
    price, good = at("Lee", "Restaurant-Prices", polarity="negative"), at("stayed", "positive")
    bring(project, "Ann", aspects=[price, at("Lee", "Service-General", polarity="positive", opinions=[good])])
    bring(project, "Bob", aspects=[price, at("Lee", "Service-General", polarity="neutral", opinions=[good])])
    assert take_agreed(project, "aspects") == 1
    side_with(project, "aspects", 1)
    gold = {(item.label, item.values.get("polarity")) for item in pooled(project, "aspects")}
    assert gold == {("Restaurant-Prices", "negative"), ("Service-General", "neutral"), ("positive", None)}


def test_spans_of_any_scheme_with_their_relations(project, tmp_path):
    for person, relation in (("Ann", "Knows"), ("Bob", "Likes")):
        (folder := tmp_path / person).mkdir()
        (folder / "d.txt").write_text(TEXT)
        (folder / "d.ann").write_text(
            f"T1\tName 0 3\tKim\nT2\tName 24 27\tLee\nR1\t{relation} Arg1:T1 Arg2:T2\n"
        )
        annotator.import_documents(project, annotator.read(folder), person)
    assert take_agreed(project, "spans") == 2
    side_with(project, "spans", 1)
    kim, link, lee = pooled(project, "spans")
    assert (link.label, link.parent, link.target) == ("Likes", kim.id, lee.id)


WORDS = ("Kim", "tried", "leave", "Lee", "she", "waited")
PARTITIONS = st.lists(st.sampled_from([None, 0, 1, 2]), min_size=6, max_size=6)


@settings(max_examples=40)
@given(st.lists(PARTITIONS, min_size=2, max_size=3), st.booleans(), st.randoms(use_true_random=False))
def test_siding_with_one_person_in_any_order_gives_their_chains(
    tmp_path_factory, versions, takes_first, random
):
    with annotator.Project(tmp_path_factory.mktemp("gold") / "p.annotator", create=True) as project:
        project.db.query("PRAGMA synchronous = OFF")
        for person, version in zip("ABC", versions, strict=False):
            groups = [
                [word for word, own in zip(WORDS, version, strict=True) if own == chain] for chain in range(3)
            ]
            bring(project, person, coreference=chains(*filter(None, groups)))
        if takes_first:
            take_agreed(project, "coreference")
        while (found := waiting(project, "coreference"))[1]:
            point = random.choice(found[1])
            rule(found[0], point, next((option for option in point.options if 0 in option.people), None))
        take_agreed(project, "coreference")
        gold, theirs = (entities(sheet(project, name).all_items("coreference")) for name in (GOLD, "A"))
        assert gold == theirs
