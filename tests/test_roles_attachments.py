import numpy as np

from annotator.core.sentences import ROOT, Sentence, Token
from annotator.layers.roles.attachments import Attachments, Candidates, possible_features
from annotator.layers.roles.pairs import Edges, Pairs
from annotator.layers.roles.words import Words


def attach(given, believed, source):
    tokens = [Token(2 * index, 2 * index + 1, "x", head=head) for index, head in enumerate(given)]
    words = Words([Sentence(tokens, source)], "en", {})
    candidates = Candidates(words)
    scores = np.float32(20) * (candidates.head == np.array(believed)[candidates.word])
    return Pairs(words, np.array([0])), Attachments(words, candidates, scores)


def test_the_network_overrules_the_parser_but_not_a_person():
    given, believed = [ROOT, 0, 1], [0, 0, 0]
    assert attach(given, believed, "parser")[1].likeliest.tolist() == believed
    assert attach(given, believed, "corrected")[1].likeliest.tolist() == [0, 0, 1]


def test_a_sure_opinion_gives_the_features_of_the_same_tree_from_a_person():
    pairs, mended = attach([ROOT, 0, 0, 0], [0, 0, 1, 2], "parser")
    _, given = attach([ROOT, 0, 1, 2], [0, 0, 0, 0], "corrected")
    edges = Edges(pairs, np.array([1]))
    assert mended.routes(pairs).tolist() == given.routes(pairs).tolist()
    assert mended.sides(edges).tolist() == given.sides(edges).tolist()
    assert mended.sides(edges)[:, 0].all()


def test_heads_that_form_a_cycle_give_only_known_features():
    pairs, mended = attach([ROOT, 0, 0], [1, 2, 1], "parser")
    known = possible_features()
    assert np.isin(mended.routes(pairs), [0, *known["pair"].ravel()]).all()
    assert np.isin(mended.sides(Edges(pairs, np.array([1]))), [0, *known["edge"].ravel()]).all()
