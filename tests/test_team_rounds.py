"""What happens between the rounds of a team's work: models go out, chains come back, work comes late."""

import pytest
from team_samples import (
    TEXT,
    add,
    at,
    bring,
    chains,
    fork,
    labelled,
    place_mention,
    sheet,
    span,
    suggest_chains,
)

import annotator
from annotator.core.chains import clusters
from annotator.core.items import with_status
from annotator.core.people import GOLD
from annotator.core.schema import get_layer
from annotator.jobs.adjudicating import take_agreed
from annotator.jobs.teamwork import Division, hand_out, merge
from annotator.store import chain_decisions, decisions
from annotator.store.chain_draft import NEW
from annotator.store.models import active_model

SIGNS, COREFERENCE = get_layer("signs"), get_layer("coreference")


def entities(project, person):
    items = with_status(sheet(project, person).all_items("coreference"), "accepted")
    return [[TEXT[slice(*place[0])] for place in chain] for chain in clusters(items)]


def test_a_retrained_model_travels_in_an_ordinary_file_only(project, tmp_path):
    bring(project, "lead", signs=[at(", but", "CLN"), at(", and", "CEV")])
    (training,) = annotator.train(project, "signs")
    for person, layers, is_blind in (
        ("A", ["signs"], False),
        ("B", ["signs"], True),
        ("C", ["roles"], False),
    ):
        (written,) = hand_out(project, str(tmp_path), Division([person], layers=layers, blind=is_blind))
        with annotator.Project(written.path) as copy:
            assert active_model(copy, "signs", "en") == (training.id if person == "A" else "")
            if person == "A":
                there, here = (
                    next(iter(annotator.predict([TEXT], ["signs"], project=each))).layers["signs"]
                    for each in (copy, project)
                )
                assert [item.suggestion for item in there] == [item.suggestion for item in here]
                assert training.id[:6] in there[0].suggestion.model


@pytest.mark.parametrize(
    ("moves", "shared"),
    [
        ([], 4),
        ([("she", "Lee")], 3),
        ([("she", NEW)], 3),
        ([("she", "Lee"), ("she", "Kim")], 4),
        ([("Lee", "Kim")], 3),
    ],
)
def test_a_mention_that_both_moved_is_no_shared_suggestion(project, moves, shared):
    suggest_chains(project, ["Kim", "she"], ["Lee", "waited"])
    for person in ("Ann", "Bob"):
        for words, beside in moves:
            place_mention(project, person, words, beside)
        chain_decisions.confirm(sheet(project, person), COREFERENCE, (0, len(TEXT)))
    counts = annotator.measure_agreement(project, "coreference").comparisons[0].counts
    assert (counts.agreed, counts.shared_suggestions) == (4, shared)


def test_joining_two_suggested_chains_is_one_decision_of_ones_own(project):
    suggest_chains(project, ["Kim", "tried"], ["Lee", "she"])
    for person in ("Ann", "Bob"):
        view = sheet(project, person)
        chain_decisions.merge(view, COREFERENCE, list(view.entities("coreference").members), (span("Kim"),))
        chain_decisions.confirm(view, COREFERENCE, (0, len(TEXT)))
    assert annotator.measure_agreement(project, "coreference").value("suggestion_share") == 0.75


@pytest.mark.parametrize("splits", [False, True])
def test_a_suggested_chain_that_was_taken_up_in_two_copies_stays_one(project, splits):
    suggest_chains(project, ["Kim", "Lee", "she", "waited"])
    with fork(project, "laptop") as laptop, fork(project, "desk") as desk:
        for own, words in ((laptop, "Kim"), (laptop, "Lee"), (desk, "she"), (desk, "waited")):
            place_mention(own, "Ann", words)
        if splits:
            chain_decisions.move(sheet(desk, "Ann"), COREFERENCE, [(span("Kim"),), (span("Lee"),)], NEW)
    assert not merge(project, [str(laptop.path), str(desk.path)]).clashes
    whole = [["Kim", "Lee"], ["she", "waited"]] if splits else [["Kim", "Lee", "she", "waited"]]
    assert entities(project, "Ann") == whole
    assert not merge(project, [str(desk.path)]).records


def test_mentions_that_one_copy_keeps_apart_are_not_joined_unasked(project):
    bring(project, "lead")
    with fork(project, "laptop") as laptop, fork(project, "desk") as desk:
        bring(laptop, "Ann", coreference=chains(["Lee", "she"]))
        bring(desk, "Ann", coreference=chains(["Lee"], ["she"]))
    assert merge(project, [str(laptop.path), str(desk.path)]).clashes == 1


def test_what_was_only_held_in_place_gives_way_to_a_decision(project):
    suggest_chains(project, ["Kim", "Lee", "she"])
    roles = [at("tried", "try.01", status="suggested", arguments=[at("Kim", "Arg0")])]
    bring(project, "lead", roles=roles)
    with fork(project, "laptop") as laptop, fork(project, "desk") as desk:
        place_mention(laptop, "Ann", "Kim")
        verb, argument = (view := sheet(laptop, "Ann")).all_items("roles")
        decisions.accept(view, get_layer("roles"), verb)
        # These leave undecided records of "Kim" and of the verb, and come later.
        place_mention(desk, "Ann", "Lee", NEW)
        verb, argument = (view := sheet(desk, "Ann")).all_items("roles")
        decisions.reject(view, get_layer("roles"), argument, verb)
    assert not merge(project, [str(laptop.path), str(desk.path)]).clashes
    assert entities(project, "Ann") == [["Kim"], ["Lee"]]
    assert [item.status for item in sheet(project, "Ann").all_items("roles")] == ["accepted", "rejected"]


def test_work_that_comes_after_the_gold_is_counted_and_walked(user, project, command):
    both = [at("Kim", "SSEV"), at(", but", "CEV"), at(", and", "CEV")]
    bring(project, "Ann", signs=both)
    bring(project, "Bob", signs=both)
    with fork(project, "slow") as slow:  # Done before the gold, and merged after it.
        bring(slow, "Cy", signs=[at("to", "SSEV"), at(", but", "CLN"), at(", and", "CEV")])
    take_agreed(project, "signs")
    assert "In adjudicated sentences: 3." in command("merge", project.path, slow.path)
    assert "Ann, Bob, Cy and (gold)" in command(
        "agreement", project.path, "--layer", "signs", "--annotator", "gold"
    )
    user.window.open_paths([project.path])
    user.press("Ctrl+5")
    page = user.window.view.pages["adjudicate"]

    def state():
        user.wait(lambda: page.agenda.is_complete)
        return page.agenda.describe(page.agenda.rows[0]).splitlines()[1], page.words.text()

    assert state() == ("3 new since the gold", "Kim")
    assert page.question.text().startswith("Work by Cy came after")
    user.press("1")
    assert state() == ("2 new since the gold", "to")
    user.press("0", "2", "Ctrl+Z")
    assert state() == ("1 new since the gold", ", but")
    user.press("1")
    assert state()[0] == "Nothing is open"
    assert labelled(project, GOLD) == labelled(project, "Ann")

    # Also what people agree on, and what they change in this very file.
    for person in ("Ann", "Bob", "Cy"):
        add(project, person, "Lee", "SSEV")
    view = sheet(project, "Bob")
    decisions.reject(view, SIGNS, view.all_items("signs")[-1])
    user.press("Ctrl+1", "Ctrl+5")
    assert state()[0] == "2 new since the gold"


def test_a_disagreement_is_named_in_the_words_of_its_layer(user, project):
    for person, polarity in (("Ann", "positive"), ("Bob", "negative")):
        bring(project, person, aspects=[at("Lee", polarity=polarity, opinions=[at("stayed", polarity)])])
    user.window.open_paths([project.path])
    user.press("Ctrl+5")
    question = user.window.view.pages["adjudicate"].question
    assert question.text() == "People differ on the polarity."
    user.press("1")
    assert question.text() == "People differ on the polarity of this opinion about “Lee”."


def test_a_second_round_gets_a_folder_of_its_own(user, project):
    bring(project, "lead")
    hand_out(project, str(user.folder / "work hand-outs"), Division(["Ann"]))
    user.window.open_paths([project.path])
    user.run("hand out")
    assert user.dialog().folder.text().endswith("work hand-outs 2")


def test_a_clash_on_a_target_without_a_category_reads_well(project, command):
    bring(project, "lead")
    with fork(project, "laptop") as laptop, fork(project, "desk") as desk:
        bring(laptop, "Ann", aspects=[at("Lee", polarity="positive")])
        bring(desk, "Ann", aspects=[at("Lee", polarity="negative")])
    assert "“Lee”, polarity: negative" in command("merge", project.path, laptop.path, desk.path)
