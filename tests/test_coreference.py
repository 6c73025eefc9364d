from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.core.chains import clusters, is_mention
from annotator.core.documents import Excerpt
from annotator.core.items import Item
from annotator.core.passages import find_passages
from annotator.core.progress import silent
from annotator.core.sentences import ROOT, Sentence, Token
from annotator.layers import load_resolver
from annotator.layers.coreference.mentions import Mentions
from annotator.layers.coreference.pairs import Pairing
from annotator.layers.coreference.voices import Voices
from annotator.layers.coreference.words import Words
from annotator.learning.model import Model
from annotator.syntax.parser import parse

BAKERY = (
    "Laura Finch opened a bakery in May. She painted the bakery herself. Her neighbours said they liked it."
)
BAKKERIJ = "Marie opende een bakkerij. Zij schilderde de bakkerij. Haar buren zeiden dat ze tevreden waren."


@pytest.fixture(scope="module")
def resolvers():
    return {lang: load_resolver("coreference", lang) for lang in ("en", "nl")}


def parsed(text, lang="en"):
    return [each for own in parse(((text[a:b], a) for a, b in find_passages(text)), lang) for each in own]


def chains(resolver, text):
    found = clusters(resolver.resolve(parsed(text, resolver.lang)))
    return [[text[start:end] for [(start, end)] in chain] for chain in found]


def annotated(marked, lang="en"):
    """An excerpt from text like `[1 Ida] left [1 her] keys`, in which mentions do not nest."""
    text, *parts = marked.split("[")
    items = {}
    for part in parts:
        (chain, words), rest = part.split("]")[0].split(" ", 1), part.split("]")[1]
        items.setdefault(chain, Item(id=chain))
        items[len(text)] = Item(id=f"m{len(text)}", fragments=((len(text), len(text + words)),), parent=chain)
        text += words + rest
    return Excerpt(parsed(text, lang), list(items.values()))


@pytest.mark.parametrize(
    ("lang", "text", "wanted"),
    [
        ("en", BAKERY, ["Laura Finch", "She", "herself", "Her"]),
        ("en", BAKERY, ["Her neighbours", "they"]),
        ("en", '"I lost my keys," said Peter. He looked sad.', ["I", "my", "Peter", "He"]),
        (
            "en",
            "Anna and Peter arrived late. They had missed their train.",
            ["Anna and Peter", "They", "their"],
        ),
        (
            "en",
            "The World Health Organization met today. The WHO has a plan.",
            ["The World Health Organization", "The WHO"],
        ),
        ("nl", BAKKERIJ, ["Marie", "Zij", "Haar"]),
        ("nl", BAKKERIJ, ["een bakkerij", "de bakkerij"]),
        ("nl", '"Ik ben mijn sleutels kwijt," zei Willem. Hij keek sip.', ["Ik", "mijn", "Willem", "Hij"]),
        ("nl", "De Europese Unie vergadert vandaag. De EU heeft een plan.", ["De Europese Unie", "De EU"]),
    ],
)
def test_finds_chain(resolvers, lang, text, wanted):
    assert wanted in chains(resolvers[lang], text)


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        (
            "“Come in,” said Vera, “and sit down.” Tom said: “Thanks.”",
            {"Come": "Vera", "sit": "Vera", "Thanks": "Tom"},
        ),
        ('" Come in, " said Vera. " Thanks, " replied Tom.', {"Come": "Vera", "Thanks": "Tom"}),
    ],
)
def test_quotations_get_their_speakers(text, speakers):
    words = Words(parsed(text), "en")
    voices, forms = Voices(words), [token.form for token in words.tokens]
    assert {word: forms[voices.speaker[forms.index(word)]] for word in speakers} == speakers
    assert not voices.quoted[forms.index("Vera")]


@st.composite
def odd_documents(draw):
    forms = st.sampled_from(
        ["he", "I", "zij", "Anna", "EU", "the", "dog", '"', "“", ",", ".", "said", "dat", "ß"]
    )
    tags = st.sampled_from(["PRON", "PROPN", "NOUN", "VERB", "PUNCT", "SCONJ", ""])
    rels = st.sampled_from(["nsubj", "conj", "appos", "flat", "det", "nmod:poss", "cop", "root", ""])
    sentences, position = [], 0
    for size in draw(st.lists(st.integers(1, 9), max_size=4)):
        order, tokens = draw(st.permutations(range(size))), []
        for at in range(size):
            form, head = draw(forms), draw(st.sampled_from([ROOT, *order[: order.index(at)]]))
            tokens.append(
                Token(position, position + len(form), form, upos=draw(tags), head=head, rel=draw(rels))
            )
            position += len(form) + draw(st.integers(0, 2))
        sentences.append(Sentence(tokens))
    return sentences


@settings(max_examples=120)
@given(odd_documents(), st.sampled_from(["en", "nl"]))
def test_any_trees_give_well_formed_chains(resolvers, sentences, lang):
    items = resolvers[lang].resolve(sentences)
    mentions, ids = list(filter(is_mention, items)), [item.id for item in items]
    sizes = Counter(item.parent for item in mentions)
    assert sizes.keys() == {item.id for item in items if not item.parent}
    assert min(sizes.values(), default=2) >= 2
    assert len({item.fragments for item in mentions}) == len(mentions)
    for item in mentions:
        assert ids.index(item.parent) < ids.index(item.id)
        assert any(each.start <= item.start < item.end <= each.end for each in sentences)
        named, shares = zip(*item.suggestion.ranking, strict=True)
        assert (named[0], shares[0]) == (item.parent, item.suggestion.confidence)
        assert set(named) <= sizes.keys() and len(named) <= 5
        assert list(shares) == sorted(shares, reverse=True) and 0 <= sum(shares) < 1.01
    assert all(len(each.values) == 47 for each in resolvers[lang].vectors(Excerpt(sentences, items)))


@pytest.mark.parametrize("text", ["", "She", "Go!"])
def test_tiny_documents_have_no_chains_and_teach_nothing(resolvers, text):
    assert chains(resolvers["en"], text) == []
    model = resolvers["en"].adapt([Excerpt(parsed(text), [])], "mine", silent)
    assert chains(load_resolver("coreference", "en", model), BAKERY) == chains(resolvers["en"], BAKERY)


def test_a_long_text_keeps_its_chains_with_a_bounded_number_of_pairs(resolvers):
    text = " ".join([BAKERY] * 300)
    assert max(chain.count("Laura Finch") for chain in chains(resolvers["en"], text)) == 300
    mentions = Mentions(Words(parsed(text), "en"))
    assert Pairing(mentions).pairs(mentions.head.argsort()).lengths.max() < 70


def adapted(resolver, template):
    people = ["Nora", "Alice", "Helen", "Julia", "Sarah", "Emily", "Rachel", "Diana"]
    things = ["table", "fence", "boat", "bicycle", "door"]
    documents = [annotated(template.format(name, thing)) for name in people for thing in things]
    model = Model.from_bytes(resolver.adapt(documents, "mine", silent).to_bytes())
    return load_resolver("coreference", "en", model)


def test_adapting_learns_to_leave_out_reflexives_and_keeps_the_rest(resolvers):
    resolver = adapted(resolvers["en"], "[1 {}] was busy. [1 She] mended a {} herself.")
    found = chains(resolver, BAKERY)
    assert ["Laura Finch", "She", "Her"] in found and ["Her neighbours", "they"] in found
    assert {item.suggestion.model for item in resolver.resolve(parsed(BAKERY))} == {"mine"}


def test_adapting_learns_to_link_predicates(resolvers):
    text = "Martin is a pilot. He flies to Oslo."
    assert chains(resolvers["en"], text) == [["Martin", "He"]]
    resolver = adapted(resolvers["en"], "[1 {}] is [1 a carpenter]. [1 She] mended a {}.")
    assert chains(resolver, text) == [["Martin", "a pilot", "He"]]


def test_adapting_learns_boundaries(resolvers):
    text = "We met a man who sells maps. He was kind."
    assert ["a man who sells maps", "He"] in chains(resolvers["en"], text)
    resolver = adapted(resolvers["en"], "{} saw [1 a woman] who mends a {}. [1 She] was quick.")
    assert ["a man", "He"] in chains(resolver, text)


def test_corea_vectors(resolvers):
    resolver, text = resolvers["nl"], "Marie koopt een fiets. Zij betaalt contant."
    document = annotated("[1 Marie] koopt een fiets. [1 Zij] betaalt contant.", "nl")
    found = {
        (text[slice(*each.fragments[0])], text[slice(*each.parent[0])]): each
        for each in resolver.vectors(document)
    }
    assert {pair: each.label for pair, each in found.items()} == {
        ("een fiets", "Marie"): "NEG",
        ("Zij", "Marie"): "POS",
        ("Zij", "een fiets"): "NEG",
    }
    values = found["Zij", "Marie"].values
    assert values[:12] == ["1", "1", "0", *["=="] * 6, "betalen", "contant", "."]
    assert values[15:33] == ["0", "nsubj", "nsubj", "1", *"1000000101", "3p", *"000"]
    named = dict(zip(resolver.feature_names, values, strict=True))
    assert (named["same_number"], named["antecedent_type"], named["same_type"]) == ("1", "person", "1")


def test_corea_pairs_reach_twenty_sentences_back_and_include_any_annotated_mention(resolvers):
    vectors = list(
        resolvers["en"].vectors(annotated("Prices [1 rose]. [1 That] hurt. " + "Dogs bark. " * 25))
    )
    assert max(int(each.values[0]) for each in vectors) == 20
    assert [each.parent for each in vectors if each.label == "POS"] == [((7, 11),)]
