"""Offsets, undo and merging under any run of mends."""

import itertools
import re
import tempfile
from contextlib import ExitStack
from pathlib import Path

from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from team_samples import fork, sheet

import annotator
from annotator.core.mends import Revision, differences
from annotator.core.schema import get_layer
from annotator.core.sentences import ROOT, Sentence, Token, find_cycle, uncovered
from annotator.store import decisions, mending

TEXT = "w0 w1 w2, w3.\n\nw4 w5 w6. w7 w8\r\nw9 w10.\n\nw11 w12 w13."
WORD = re.compile(r"\bw\d+\b")
texts = st.text(st.sampled_from("ab .,\n😀\u0301"), max_size=14)
fillers = st.sampled_from(["", "x", " y ", "a b c d e ", "\n\n", ". Z\n\nQ r. ", "😀", " ", "e\u0301"])
numbers = st.integers(0, 200)
steps = st.lists(
    st.tuples(
        st.sampled_from(["mend", "mend", "mend", "add", "add", "undo", "redo", "split", "join", "cut"]),
        *(st.sampled_from(["ann", "bob"]), numbers, st.integers(0, 7), fillers),
    ),
    max_size=8,
)
on_a_project = settings(max_examples=40, phases=[Phase.explicit, Phase.generate])  # Shrinking takes minutes.


@given(texts, st.lists(st.tuples(numbers, st.integers(0, 4), texts), max_size=5))
def test_any_run_of_edits_is_one_revision_and_any_revision_leads_to_any_other(original, edits):
    revisions, text = [Revision()], original
    for start, length, words in edits:
        start, revision = start % (len(text) + 1), revisions[-1]
        for edit in reversed(differences(text[start : start + length], words, start)):
            revision = revision.then(edit, original)
        text = text[:start] + words + text[start + length :]
        assert revision.fits(original)
        assert (revision.applied(original), revision.back.applied(text)) == (text, original)
        revisions.append(revision)
    for one, other in itertools.product(revisions, repeat=2):
        assert one.to(other).applied(one.applied(original)) == other.applied(original)


def _begin(stack):
    """Every word has a span with its name, and every sentence a tree."""
    folder = stack.enter_context(tempfile.TemporaryDirectory())
    project = _unflushed(stack, annotator.Project(Path(folder, "p.annotator"), create=True))
    items = [
        annotator.Item(id=word[0], fragments=(word.span(),), label=word[0]) for word in WORD.finditer(TEXT)
    ]
    sentences = [
        Sentence(
            [
                Token(*word.span(), word[0], head=0 if number else ROOT, rel="dep" if number else "root")
                for number, word in enumerate(re.compile(r"\w+|\S").finditer(TEXT, *sentence.span()))
            ],
            "imported",
        )
        for sentence in re.finditer(r"w[^.]*\.", TEXT)
    ]
    layers = {"roles": items, "clauses": [replace(item, status="suggested") for item in items]}
    document = annotator.Document(id="d", text=TEXT, lang="en", layers=layers, sentences=sentences)
    annotator.import_documents(project, [document], "cas")
    return project


def _unflushed(stack, project):
    project.db.query("PRAGMA synchronous = OFF")
    return stack.enter_context(project)


def _take(project, step):
    verb, person, number, length, words = step
    view = sheet(project, person)
    start = number % len(view.text)
    span, word = (start, min(len(view.text), start + length)), view.snap(start, start + 3)
    try:
        if verb == "mend":
            mending.change_text(view, span, words)
            assert sheet(project, "").text == view.text[: span[0]] + words + view.text[span[1] :]
        elif verb in ("undo", "redo"):
            getattr(project.history, verb)(person)
        elif word and verb == "add":
            added = decisions.add(view, get_layer("signs"), (word,), "CEV")
            assert project.item(added.id) == added
        elif word and verb == "split":
            mending.split_sentence(view, word[0])
        elif word and verb == "join":
            mending.join_sentences(view, word)
        elif word:
            mending.split_tokens(
                view, word, [word[0] + 1] if view.text[word[0] + 1 : word[1]].isascii() else []
            )
    except mending.NotParsedError:
        pass


def _state(project):
    """After checking that everything lies on its words, and in its passage."""
    view, uid = sheet(project, "cas"), project.entries()[0].uid
    text, trees = view.text, project.trees(uid)
    assert all(one[0] < one[1] <= other[0] for one, other in itertools.pairwise(view.passages))
    assert not "".join(
        text[end:start]
        for (_, end), (start, _) in itertools.pairwise([(0, 0), *view.passages, (len(text), 0)])
    ).strip()
    assert [tree for index in range(len(view.passages)) for tree in view.given(index)] == trees
    for tree in trees:
        start, end = view.passages[view.passage_at(tree.start)]
        assert start <= tree.start < tree.end <= end
        assert all(token.form == text[token.start : token.end] for token in tree.tokens)
        assert not uncovered(
            text[tree.start : tree.end], tree.start, [Sentence([each]) for each in tree.tokens]
        )
        assert [token.head for token in tree.tokens].count(ROOT) == 1
        assert find_cycle(tree.tokens) is None
    work = {}
    for person, layer in (("cas", "roles"), ("ann", "signs"), ("bob", "signs")):
        items = work[person] = sorted(project.items(uid, layer, person), key=lambda item: item.id)
        assert sorted(sheet(project, person).all_items(layer), key=lambda item: item.id) == items
        assert all(0 <= item.start < item.end <= len(text) for item in items)
    assert all(item.mended or item.quote(text) == item.label for item in work["cas"])
    suggested = [
        (index, item) for index in range(len(view.passages)) for item in view.items("clauses", index)
    ]
    assert all(view.passage_at(item.start) == index for index, item in suggested)
    assert len({item.id for _, item in suggested}) == len(suggested)
    if not project.db.value("SELECT 1 FROM records WHERE kind = 'mend'"):
        assert [item.quote(text) for _, item in suggested] == WORD.findall(text)
    return text, view.passages, trees, work


@on_a_project
@example([("mend", "ann", 34, 7, ""), ("join", "ann", 39, 0, "")])
@example([("mend", "ann", 44, 2, " y "), ("join", "ann", 41, 0, "")])
@example([("join", "ann", 15, 0, ""), ("mend", "ann", 10, 6, "😀")])
@given(steps)
def test_everything_stays_on_its_words_and_undoing_all_brings_back_the_start(steps):
    with ExitStack() as stack:
        project = _begin(stack)
        states = [_state(project)]
        for verb, _, *rest in steps:
            if verb not in ("undo", "redo"):
                count = project.history.edition()[0]
                _take(project, (verb, "ann", *rest))
                states += [_state(project)] * (project.history.edition()[0] - count)
        for state in reversed(states[:-1]):
            project.history.undo("ann")
            assert _state(project) == state
        for state in states[1:]:
            project.history.redo("ann")
            assert _state(project) == state


@on_a_project
@given(steps, steps, steps)
def test_copies_that_were_mended_merge_alike_in_any_order(shared, these, those):
    with ExitStack() as stack:
        project = _begin(stack)
        for step in shared[:3]:
            _take(project, step)
        one, other, first, second = (_unflushed(stack, fork(project, name)) for name in "abcd")
        for copy, own in ((one, these), (other, those)):
            for step in own:
                _take(copy, step)
                _state(copy)
        before = _state(first)
        annotator.merge(first, [one.path, other.path], "lead")
        for copy in (other, one):
            annotator.merge(second, [copy.path], "lead")
        assert _state(first) == _state(second)
        assert not annotator.merge(first, [second.path], "lead").records
        if not annotator.find_clashes(first):
            made = {
                mend for copy in (one, other) for mend in copy.editions.standing(copy.entries()[0].uid).mends
            }
            uid = first.entries()[0].uid
            assert made - set(project.editions.standing(uid).mends) <= set(first.editions.standing(uid).mends)
            text, *_, work = _state(first)
            for copy in (one, other):
                own_text, *_, own = _state(copy)
                words = {item.id: item.quote(own_text) for item in own["ann"] + own["bob"] if not item.mended}
                arrived = [item for item in work["ann"] + work["bob"] if item.id in words and not item.mended]
                assert all(item.quote(text) == words[item.id] for item in arrived)
        first.history.undo("lead")
        assert _state(first) == before
