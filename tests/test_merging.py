"""Handing out work, and merging what comes back."""

import shutil
import sqlite3
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from team_samples import TEXT, add, at, bring, chains, fork, labelled, sheet, span

import annotator
from annotator.core.chains import clusters
from annotator.core.items import suggest
from annotator.core.schema import Group, Label, get_layer
from annotator.jobs.teamwork import Division, deal, hand_out, merge
from annotator.store import cache, chain_decisions, decisions
from annotator.store.chain_draft import NEW
from annotator.store.clashes import find_clashes, settle
from annotator.store.defining import save_layer

SIGNS, COREFERENCE = get_layer("signs"), get_layer("coreference")
CONLLU = (
    "# text = Kim left\n1\tKim\tKim\tPROPN\t_\t_\t2\tnsubj\t_\tSecret=yes\n"
    "2\tleft\tleave\tVERB\t_\t_\t0\troot\t_\t_\n\n"
)


def take(project, *others):
    return merge(project, [str(other.path) for other in others], "lead")


def state(project):
    return project.db.query(
        "SELECT id, body, lineage, held, clash FROM records WHERE lineage != '' ORDER BY id"
    )


def relabel(project, person, label):
    view = sheet(project, person)
    decisions.accept(view, SIGNS, view.all_items("signs")[0], label=label)


@pytest.fixture
def copies(project):
    bring(project, "Ann", signs=[at(", but", "CEV")])
    with fork(project, "laptop") as laptop, fork(project, "desk") as desk:
        yield laptop, desk


def test_work_goes_out_and_comes_back(command, project, tmp_path):
    for number in range(5):
        bring(project, "lead", id=f"d{number}")
    (tmp_path / "rules.md").write_bytes("\ufeffMark <b>every</b> comma.\r\n".encode())
    said = command(
        *("handout", project.path, "--to", "Ann", "--to", "Bo/b", "-o", "out"),
        *("--overlap", 20, "--layers", "signs", "--guidelines", "rules.md"),
    )
    assert "Ann: 3 documents, 1 of them shared" in said
    for person, name in (("Ann", "Ann"), ("Bo/b", "Bo_b")):
        with annotator.Project(tmp_path / "out" / f"work-{name}.annotator") as own:
            assert (own.assignment().person, own.guidelines()) == (person, "Mark <b>every</b> comma.\r\n")
            add(own, person, ", but", "CEV")
            own.remove([own.entries()[-1].uid], person, "Tidy up")
    assert command("merge", project.path, "out") == "Merged 1 decision by Ann, 1 decision by Bo/b.\n"
    assert labelled(project, "Ann") == labelled(project, "Bo/b") == [(", but", "CEV")]
    assert len(project.entries()) == 5
    assert command("merge", project.path, "out") == "Nothing new.\n"
    assert "exists already" in command("handout", project.path, "--to", "Ann", "-o", "out", fails=True)
    assert "reserved" in command("handout", project.path, "--to", "(Gold)", "-o", "out", fails=True)


def test_shared_documents_go_round_the_pairs():
    shares = [set(uids) for uids in deal(dict.fromkeys("abcdefghijkl", 10), Division("ABC", overlap=50))]
    assert [len(uids) for uids in shares] == [6, 6, 6]
    assert [len(shares[one] & shares[one - 1]) for one in range(3)] == [2, 2, 2]


def test_a_blind_file_has_no_trace_of_models_or_other_people(project, tmp_path):
    bring(project, "Ann", signs=[at(", but", "CEV", note="Secret")])
    (tmp_path / "tree.conllu").write_text(CONLLU)
    annotator.import_documents(project, annotator.read(tmp_path / "tree.conllu", lang="en"), "lead")
    proposal = [suggest((span(", and"),), (("CEV", 0.9),), "model")]
    cache.save_suggestions(project, project.entries()[0].uid, "signs", 0, cache.IMPORTED, proposal)
    save_layer(
        project,
        replace(get_layer("aspects"), groups=(Group("Categories", "grey", (Label("Boat", ""),)),)),
        "lead",
    )
    (seeing,), (blind,) = (
        hand_out(project, str(tmp_path / str(blind)), Division(["Bob"], blind=blind))
        for blind in (False, True)
    )
    with annotator.Project(seeing.path) as own:
        assert (own.annotators(), len(sheet(own, "Bob").all_items("signs"))) == (["Ann"], 1)
    assert b"Secret" not in Path(blind.path).read_bytes()
    with annotator.Project(blind.path) as own:
        assert (own.annotators(), own.db.value("SELECT count(*) FROM suggestions")) == ([], 0)
        assert list(own.layer("aspects").labels) == ["Boat"]
        cache.save_suggestions(own, own.entries()[0].uid, "signs", 0, "", proposal)
        assert sheet(own, "Bob").all_items("signs") == []
        assert add(own, "Bob", ", and", "CEV").suggestion is None
        with pytest.raises(annotator.AnnotatorError, match="blind"):
            take(own, project)
        view = type(sheet(own, "Bob"))(own, own.entries()[1], "Bob")
        (tree,) = view.given(0)
        decisions.correct_tree(
            view, replace(tree, tokens=[replace(tree.tokens[0], rel="obj"), tree.tokens[1]]), "Fix"
        )
        assert take(project, own).clashes == 0
    (tree,) = project.trees(project.entries()[1].uid)
    assert (tree.tokens[0].rel, tree.tokens[0].misc, bool(tree.original)) == ("obj", "Secret=yes", True)


def test_a_clash_is_listed_and_its_settling_holds_everywhere(command, project, copies):
    laptop, desk = copies
    relabel(laptop, "Ann", "CLN")
    relabel(desk, "Ann", "CIN")
    said = command("merge", project.path, laptop.path, desk.path)
    assert "Ann decided this differently in two copies" in said
    assert "1a  “, but” CIN" in said
    assert "1b  “, but” CLN" in said
    assert "no choice '1c'" in command("merge", project.path, "--keep", "1c", fails=True)
    assert "Settled 1 clash" in command("merge", project.path, "--keep", "1b")
    assert take(project, laptop, desk).summary() == "Nothing new."
    assert take(desk, project).clashes == 0
    assert labelled(project, "Ann") == labelled(desk, "Ann") == [(", but", "CLN")]


def test_a_merge_is_one_step_and_can_be_made_again(project, copies):
    laptop, desk = copies
    relabel(laptop, "Ann", "CLN")
    bring(desk, "Bob", id="d2", signs=[at(", and", "CEV")])
    before = state(project)
    take(project, laptop, desk)
    after = state(project)
    assert project.history.undo("lead").command.title == "Merge 2 files"
    assert state(project) == before
    project.history.redo("lead")
    assert state(project) == after
    project.history.undo("lead")
    take(project, desk, laptop)
    assert state(project) == after


def test_new_work_in_one_place_clashes_unless_it_is_the_same(project, copies):
    laptop, desk = copies
    for own, words, role in ((laptop, ", and", "Kim"), (desk, "and", "to leave")):
        add(own, "Ann", words, "CEV")
        add(own, "Ann", role, "Arg0", "roles", add(own, "Ann", "tried", "try.01", "roles"))
        view = sheet(own, "Ann")
        chain_decisions.move(view, COREFERENCE, [(span("Lee"),), (span("she"),)], NEW)
    assert take(project, laptop, desk).clashes == 1
    assert labelled(project, "Ann", "roles") == [("tried", "try.01"), ("Kim", "Arg0"), ("to leave", "Arg0")]
    assert clusters(sheet(project, "Ann").all_items("coreference")) == [[(span("Lee"),), (span("she"),)]]
    assert labelled(project, "Ann")[1:] == [("and", "CEV")]
    (clash,) = find_clashes(project)
    settle(project, [(clash, clash.sides[1])], "lead")
    assert (labelled(project, "Ann")[1:], find_clashes(project)) == ([(", and", "CEV")], [])
    project.history.undo("lead")
    assert find_clashes(project) == [clash]


def test_two_decisions_on_one_suggestion_clash_wherever_they_end_up(project, copies):
    proposal = suggest((span("tried"),), (("try.01", 0.9),), "model")
    for own, words in zip(copies, ("tried", "leave"), strict=True):
        decisions.accept(sheet(own, "Ann"), get_layer("roles"), proposal, fragments=(span(words),))
    take(project, *copies)
    (clash,) = find_clashes(project)
    settle(project, [(clash, clash.sides[1])], "lead")
    assert (labelled(project, "Ann", "roles"), find_clashes(project)) == ([("tried", "try.01")], [])


def test_the_verb_list_of_someone_blind_is_their_own(project):
    bring(project, "Ann")
    for person, roleset in (("Ann", "try.01"), ("Bob", "try.04")):
        decisions.add(sheet(project, person), get_layer("roles"), (span("tried"),), roleset, lemma="try")
    project.set_blind("Bob", True)
    assert list(sheet(project, "Bob").verb_uses("roles", "try")) == ["try.04"]
    assert list(sheet(project, "Ann").verb_uses("roles", "try")) == ["try.01", "try.04"]


def test_arguments_go_to_the_predicate_that_is_kept(project, copies):
    for own, roleset, role in zip(copies, ("try.01", "try.04"), ("Kim", "to leave"), strict=True):
        add(own, "Ann", role, "Arg0", "roles", add(own, "Ann", "tried", roleset, "roles"))
    take(project, *copies)
    (clash,) = find_clashes(project)
    settle(project, [(clash, clash.sides[1])], "lead")
    items = sheet(project, "Ann").all_items("roles")
    assert [(item.label, item.parent) for item in items] == [("try.01", ""), *[("Arg0", items[0].id)] * 2]


def test_texts_schemes_and_chains_clash_too(command, project, copies):
    for own, word, mate in zip(copies, ("Boat", "Sail"), ("Kim", "Lee"), strict=True):
        save_layer(
            own,
            replace(get_layer("aspects"), groups=(Group("Categories", "grey", (Label(word, ""),)),)),
            word,
        )
        bring(own, "Ann", f"The {word} sank.", "d2", signs=[])
        bring(own, "Ann", coreference=chains([mate, "she"]))
    said = command("merge", project.path, *(own.path for own in copies))
    assert "3 clashes to settle" in said
    for part in ("Categories of aspects", "differing texts", "“The Sail sank.”", "“she” with “Kim”"):
        assert part in said
    assert len(project.entries()) == 3
    texts = next(clash for clash in find_clashes(project) if clash.is_of_texts)
    settle(project, [(texts, texts.sides[0])], "lead")
    assert "Settled 2 clashes" in command("merge", project.path, "--keep", "latest")
    assert (take(project, *copies).summary(), len(project.entries())) == ("Nothing new.", 2)


def _altered(sql):
    def alter(path):
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(sql)

    return alter


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-100]), "cut short"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "cut short"),
        (lambda path: path.write_bytes(b""), "empty"),
        (lambda path: path.write_text("Dear Ann, " * 30), "not an Annotator project"),
        (lambda path: path.unlink(), "no file"),
        (_altered("PRAGMA application_id = 7"), "another program"),
        (_altered("PRAGMA user_version = 99"), "newer Annotator"),
        (_altered("CREATE TRIGGER t AFTER INSERT ON state BEGIN DELETE FROM records; END"), "SQL"),
        (_altered("UPDATE records SET body = '{}' WHERE kind = 'review'"), "cannot be read"),
        (_altered("UPDATE texts SET text = upper(text)"), "altered"),
        (_altered("UPDATE records SET body = '[0, 999]' WHERE kind = 'review'"), "does not fit"),
        (_altered("UPDATE records SET annotator = 'Eve' WHERE kind = 'item'"), "another person's"),
    ],
)
def test_a_truncated_or_foreign_file_is_refused(command, project, copies, spoil, message):
    add(copies[0], "Bob", ", and", "CEV")
    spoil(bad := Path(shutil.copy(project.path, project.path.with_name("bad.annotator"))))
    before = project.path.read_bytes()
    said = command("merge", project.path, copies[0].path, bad, fails=True)
    assert message in said
    assert "bad.annotator" in said
    assert project.path.read_bytes() == before


WORDS = (", but", "but", ", and", "tried")
EDITS = st.tuples(
    st.integers(0, 2),
    st.sampled_from(["sign", "sign", "reject", "role", "mention", "undo", "sync"]),
    st.integers(0, 3),
    st.sampled_from(["CEV", "CLN"]),
)


def _edit(forks, number, verb, which, label):
    own, view = forks[number], sheet(forks[number], "Ann")
    if verb == "sign":
        add(own, "Ann", WORDS[which], label)
    elif verb == "reject" and (items := view.all_items("signs")):
        decisions.reject(view, SIGNS, items[which % len(items)])
    elif verb == "role":
        add(own, "Ann", WORDS[which % 3], label, "roles", add(own, "Ann", "tried", label, "roles"))
    elif verb == "mention":
        chain_decisions.move(view, COREFERENCE, [(span(each),) for each in WORDS[which : which + 2]], NEW)
    elif verb == "undo":
        own.history.undo("Ann")
    elif verb == "sync":
        take(own, forks[number - 1])


@settings(max_examples=30)
@given(st.lists(EDITS, min_size=3, max_size=12), st.permutations(range(3)))
def test_merging_twice_or_in_another_order_changes_nothing(edits, order):
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        base = stack.enter_context(annotator.Project(Path(folder, "base.annotator"), create=True))
        bring(base, "lead", TEXT)
        add(base, "Ann", ", but", "CEV")
        *forks, other = [stack.enter_context(fork(base, name)) for name in "abcd"]
        for each in (base, other, *forks):
            each.db.query("PRAGMA synchronous = OFF")
        for edit in edits:
            _edit(forks, *edit)
        before = state(base)
        if take(base, *forks).records:
            base.history.undo("lead")
            assert state(base) == before
        take(base, *forks)
        for number in order:
            take(other, forks[number])
        assert state(base) == state(other)
        assert take(base, *forks, other).records == 0
        settle(base, [(clash, clash.sides[-1]) for clash in find_clashes(base)], "lead")
        assert take(base, *forks).records == 0
