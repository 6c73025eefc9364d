import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.core.sentences import ROOT, Token, Tree, find_cycle
from annotator.syntax.english import to_universal
from annotator.syntax.parser import parse
from annotator.syntax.phrases import phrase


def tokens_of(text, lang="en"):
    [[sentence]] = parse([(text, 0)], lang)
    return sentence.tokens


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The cat slept in the barn.", ["in case barn", "barn obl slept"]),
        ("The soup is cold.", ["is cop cold", "soup nsubj cold"]),
        ("We bought figs, pears and plums.", ["plums conj figs", "and cc plums"]),
        ("Maria Jansen mended the net.", ["Maria nsubj mended", "Jansen flat Maria"]),
        ("They visited the Tate Gallery.", ["Tate compound Gallery"]),
        ("She let the dough rise.", ["dough obj let", "rise xcomp let"]),
        ("She said the dough rose.", ["dough nsubj rose", "rose ccomp said"]),
        ("He told us that the road was closed.", ["us iobj told"]),
        ("It is hard to find a plumber.", ["It expl hard", "find csubj hard"]),
        ("We grow herbs such as thyme.", ["such case thyme", "as fixed such"]),
        ("We stayed in because of the storm.", ["because case storm", "of fixed because"]),
        ("The bell rang; the children ran outside.", ["ran parataxis rang"]),
        ('"The bell rang," she sobbed.', ["rang ccomp sobbed"]),
    ],
)
def test_english_parses_come_out_in_universal_dependencies(text, expected):
    tokens = tokens_of(text)
    assert set(expected) <= {f"{token.form} {token.rel} {tokens[token.head].form}" for token in tokens}


@given(st.data())
def test_any_tree_stays_a_tree(data):
    words = [
        "be/AUX/VBZ",
        "as/ADP/IN",
        "of/ADP/IN",
        "Kim/PROPN/NNP",
        "it/PRON/PRP",
        "go/VERB/VB",
        ";/PUNCT/:",
    ]
    rels = ["prep", "pobj", "pcomp", "attr", "conj", "cc", "ccomp", "nsubj", "compound", "advmod", "expl"]
    order = data.draw(st.permutations(range(data.draw(st.integers(1, 12)))))
    tokens = [None] * len(order)
    for rank, index in enumerate(order):
        form, upos, xpos = data.draw(st.sampled_from(words)).split("/")
        head = data.draw(st.sampled_from(order[:rank])) if rank else ROOT
        rel = data.draw(st.sampled_from(rels)) if rank else "root"
        tokens[index] = Token(index, index + 1, form, form, upos, xpos, "", head, rel)
    to_universal(tokens)
    assert find_cycle(tokens) is None
    assert [token.rel for token in tokens if token.head == ROOT] == ["root"]


@pytest.mark.parametrize(
    ("lang", "text", "head", "predicate", "expected"),
    [
        ("en", "After the long storm, we sailed.", "storm", "sailed", "After the long storm"),
        ("en", "We sat in the old boat that Kim painted.", "boat", "painted", "the old boat"),
        ("en", "We sat in the boat that Kim painted.", "boat", "sat", "in the boat that Kim painted"),
        ("en", "The soup is very cold, but we ate it.", "cold", "is", "very cold"),
        ("en", "Today the key is under the mat.", "mat", "is", "under the mat"),
        ("en", "We picked figs and plums.", "figs", "picked", "figs and plums"),
        ("en", "We picked the figs (all ripe).", "figs", "picked", "the figs (all ripe)"),
        ("nl", "Ik ken de vrouw die daar fietst.", "vrouw", "fietst", "de vrouw"),
    ],
)
def test_a_word_gives_its_phrase(lang, text, head, predicate, expected):
    tokens = tokens_of(text, lang)
    forms = [token.form for token in tokens]
    members = phrase(Tree(tokens), forms.index(head), [forms.index(predicate)])
    assert members == list(range(members[0], members[-1] + 1))
    assert text[tokens[members[0]].start : tokens[members[-1]].end] == expected
