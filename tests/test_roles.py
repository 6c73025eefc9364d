import subprocess
from collections import Counter
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from annotator.core.documents import Document, Example
from annotator.core.items import Item, new_id
from annotator.core.progress import silent
from annotator.core.schema import get_layer
from annotator.core.sentences import ROOT, Sentence, Token
from annotator.formats.timbl import write_vectors
from annotator.layers import load_predictor, load_starter
from annotator.learning.model import Model
from annotator.syntax.parser import parse

LAYER = get_layer("roles")


@cache
def starter(lang):
    return load_predictor("roles", lang)


def parsed(text, lang):
    [[sentence]] = parse([(text, 0)], lang)
    return sentence


def suggested(text, lang, predictor=None, marked=(), sentence=None):
    example = Example(sentence or parsed(text, lang), list(marked))
    return (predictor or starter(lang)).suggest([example])[0]


def frames(text, items):
    """By predicate, its roleset and its arguments' words."""
    return {
        item.quote(text): {"": item.label}
        | {part.label: part.quote(text) for part in items if part.parent == item.id}
        for item in items
        if not item.parent
    }


def mark(text, words, label, parent=""):
    start = text.index(words)
    return Item(id=new_id(), fragments=((start, start + len(words)),), label=label, parent=parent)


def reviewed(text, lang, verb, roleset, roles):
    predicate = mark(text, verb, roleset)
    parts = [mark(text, words, label, predicate.id) for label, words in roles.items()]
    return Example(parsed(text, lang), [predicate, *parts])


def adapted(lang, examples):
    model = starter(lang).adapt(examples, "ours", silent)
    return load_predictor("roles", lang, Model.from_bytes(model.to_bytes()))


@pytest.mark.parametrize("lang", ["en", "nl"])
def test_every_role_has_a_key_of_its_own_and_an_example(lang):
    labels = [label for label in LAYER.labels.values() if lang in label.languages]
    assert len({label.key for label in labels}) == len(labels)
    assert all(len(label.key) == 1 and "[" in label.examples[lang] for label in labels)
    learnt = {
        name.removeprefix("R-").removeprefix("C-") for name in load_starter("roles", lang).settings["labels"]
    }
    assert learnt - {""} <= {label.name for label in labels}


def test_dutch_has_the_18_roles_and_purpose_is_scored_as_one():
    assert len(set(load_starter("roles", "nl").settings["labels"]) - {""}) == 18
    assert [LAYER.canonical(name) for name in ("A0", "ARGM-TMP", "r-am-loc")] == [
        "Arg0",
        "ArgM-TMP",
        "R-ArgM-LOC",
    ]
    assert LAYER.scored_as("ArgM-PRP") == LAYER.scored_as("ArgM-PNC")


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        (
            "en",
            "The farmer has sold two goats to a neighbour.",
            {"sold": {"": "sell.01", "Arg0": "The farmer", "Arg1": "two goats", "Arg2": "to a neighbour"}},
        ),
        (
            "en",
            "The fence could not be painted by the children.",
            {
                "painted": {
                    "Arg1": "The fence",
                    "ArgM-MOD": "could",
                    "ArgM-NEG": "not",
                    "Arg0": "by the children",
                }
            },
        ),
        ("en", "Noor picked the parcel up.", {"picked … up": {"": "pick_up.04", "Arg1": "the parcel"}}),
        (
            "en",
            "Noor tried to open the gate.",
            {"tried": {"Arg1": "to open the gate"}, "open": {"Arg0": "Noor"}},
        ),
        (
            "en",
            "Noor opened the gate and called the dog.",
            {"opened": {"Arg1": "the gate"}, "called": {"Arg0": "Noor"}},
        ),
        (
            "en",
            "I like the boat that Noor bought.",
            {"like": {}, "bought": {"Arg1": "the boat", "R-Arg1": "that"}},
        ),
        ("en", "The soup is very hot.", {"is": {"": "be.01", "Arg1": "The soup", "Arg2": "very hot"}}),
        ("en", "She zorbled the lamp.", {"zorbled": {"": "zorble.01", "Arg0": "She", "Arg1": "the lamp"}}),
        ("en", "Good morning!", {}),
        (
            "nl",
            "Ze belde haar moeder gisteren op.",
            {"belde … op": {"": "call.02", "Arg0": "Ze", "Arg1": "haar moeder", "ArgM-TMP": "gisteren"}},
        ),
        (
            "nl",
            "Het huis kon niet door de gemeente worden verkocht.",
            {
                "verkocht": {
                    "Arg1": "Het huis",
                    "ArgM-MOD": "kon",
                    "ArgM-NEG": "niet",
                    "Arg0": "door de gemeente",
                }
            },
        ),
        (
            "nl",
            "Noor probeerde het hek te openen.",
            {"probeerde": {"Arg0": "Noor"}, "openen": {"Arg0": "Noor"}},
        ),
        (
            "nl",
            "Noor opende het hek en riep de hond.",
            {"opende": {"Arg1": "het hek"}, "riep": {"Arg0": "Noor"}},
        ),
        ("nl", "Ik ken de vrouw die het boek schreef.", {"ken": {}, "schreef": {"Arg0": "de vrouw"}}),
        ("nl", "Hij schaamt zich.", {"schaamt": {"ArgM-REC": "zich"}}),
        ("nl", "Zij zwirrelt de lamp.", {"zwirrelt": {"": "dummy", "Arg0": "Zij", "Arg1": "de lamp"}}),
    ],
)
def test_predicates_and_their_roles(lang, text, expected):
    found = frames(text, suggested(text, lang))
    assert found.keys() == expected.keys()
    for verb, roles in expected.items():
        assert {label: found[verb].get(label) for label in roles} == roles


def test_a_dutch_particle_verb_has_one_lemma_and_a_fragment_that_starts_at_the_verb():
    text = "Hij vroeg mij om mee te doen."
    [predicate] = [item for item in suggested(text, "nl") if item.values.get("lemma") == "meedoen"]
    assert [text[start:end] for start, end in predicate.fragments] == ["mee", "doen"]


def test_a_marked_predicate_gets_roles_and_is_prompted_only_if_the_model_would_miss_it():
    text = "Their decision to leave surprised us."
    items = suggested(text, "en", marked=[mark(text, "decision", ""), mark(text, "surprised", "")])
    assert {item.quote(text) for item in items if item.suggestion.prompted} == {"decision"}
    assert frames(text, items)["decision"] == {"": "decide.01", "Arg0": "Their", "Arg1": "to leave"}
    assert sum(item.quote(text) == "surprised" for item in items) == 1


def test_roles_follow_the_roleset_that_a_person_chose():
    text = "De kinderen gingen."
    roles = [
        frames(text, suggested(text, "nl", marked=[mark(text, "gingen", name)]))["gingen"]
        for name in ("leave.11", "die.01")
    ]
    assert (roles[0]["Arg0"], roles[1]["Arg1"]) == ("De kinderen", "De kinderen")


def corrected(text, lang, **changes):
    tokens = parsed(text, lang).tokens
    return Sentence([replace(token, **changes.get(token.form, {})) for token in tokens], "corrected")


def test_suggestions_follow_a_corrected_head():
    text = "We saw the man in the garden."
    low, high = (
        frames(text, suggested(text, "en", sentence=corrected(text, "en", garden=change)))["saw"]
        for change in ({"head": 3, "rel": "nmod"}, {"head": 1, "rel": "obl"})
    )
    assert low["Arg1"] == "the man in the garden"
    assert (high["Arg1"], high["ArgM-LOC"]) == ("the man", "in the garden")


def test_suggestions_follow_a_corrected_relation():
    text = "De hond zag de kat."
    swapped = corrected(text, "nl", hond={"rel": "obj"}, kat={"rel": "nsubj"})
    assert frames(text, suggested(text, "nl"))["zag"]["Arg0"] == "De hond"
    assert frames(text, suggested(text, "nl", sentence=swapped))["zag"]["Arg0"] == "de kat"


def test_suggestions_follow_a_corrected_tag_and_lemma():
    text = "They found a school."
    assert frames(text, suggested(text, "en"))["found"][""].startswith("find.")
    founding = corrected(text, "en", found={"lemma": "found"})
    assert frames(text, suggested(text, "en", sentence=founding))["found"][""] == "found.01"
    assert suggested(text, "en", sentence=corrected(text, "en", found={"upos": "NOUN", "xpos": "NN"})) == []


@st.composite
def odd_sentences(draw):
    words = ["sold/VERB", "belde/VERB", "is/AUX", "up/ADP", "Noor/PROPN", "it/PRON", ",/PUNCT", "😀/"]
    rels = ["nsubj", "obj", "obl", "conj", "cop", "compound:prt", "acl:relcl", "xcomp", "punct", "case", ""]
    order = draw(st.permutations(range(draw(st.integers(1, 14)))))
    tokens = [None] * len(order)
    for rank, index in enumerate(order):
        form, upos = draw(st.sampled_from(words)).split("/")
        head = draw(st.sampled_from([*order[:rank], *order[:rank], ROOT]))
        rel = "root" if head == ROOT else draw(st.sampled_from(rels))
        tokens[index] = Token(9 * index, 9 * index + len(form), form, "", upos, head=head, rel=rel)
    return Sentence(tokens, draw(st.sampled_from(["parser", "imported"])))


@given(st.lists(odd_sentences(), min_size=1, max_size=3), st.sampled_from(["en", "nl"]))
def test_on_any_tree_arguments_do_not_overlap_and_numbered_roles_do_not_repeat(sentences, lang):
    found = starter(lang).suggest([Example(sentence, []) for sentence in sentences])
    for sentence, items in zip(sentences, found, strict=True):
        for item in items:
            shares = [share for _, share in item.suggestion.ranking]
            assert 1 <= len(shares) <= (5 if item.parent else 9) and min(shares) >= 0 and sum(shares) <= 1.01
            assert sentence.indices(item.fragments)
        for predicate in (item for item in items if not item.parent):
            own = [predicate, *(item for item in items if item.parent == predicate.id)]
            assert (
                max(Counter(word for item in own for word in sentence.indices(item.fragments)).values()) == 1
            )
            numbered = [item.label for item in own if item.label in ("Arg0", "Arg1", "Arg2", "Arg3", "Arg4")]
            assert len(numbered) == len(set(numbered))


def test_a_sentence_gets_the_same_suggestions_alone_and_in_a_batch():
    texts = ["Noor sold the boat.", "Hello!", "After the storm we gave up and walked home in the rain."]
    together = starter("en").suggest([Example(parsed(text, "en"), []) for text in texts])
    for text, items in zip(texts, together, strict=True):
        alone = suggested(text, "en")
        assert frames(text, items) == frames(text, alone)
        assert np.allclose(
            *([item.suggestion.confidence for item in each] for each in (items, alone)), atol=0.005
        )


def test_a_sentence_longer_than_the_window_keeps_its_roles_near_their_verbs():
    text = "Noor opened the gate and " * 60 + "Kim sold the boat."
    items = suggested(text, "en")
    assert frames(text, items)["sold"]["Arg1"] == "the boat"
    assert sum(not item.parent for item in items) == 61


def test_retraining_learns_new_rolesets_roles_and_predicates_and_forgets_nothing():
    examples = []
    for who, what, tool in [
        ("Kim", "the bread", "a knife"),
        ("She", "the rope", "an axe"),
        ("We", "the cake", "a wire"),
    ] * 3:
        roles = {"Arg0": who, "Arg1": what, "ArgM-INS": f"with {tool}"}
        examples.append(reviewed(f"{who} sliced {what} with {tool}.", "en", "sliced", "sever.99", roles))
        examples.append(
            reviewed(f"The arrival of {what}.", "en", "arrival", "arrive.01", {"Arg1": f"of {what}"})
        )
    predictor = adapted("en", examples)
    text = "They sliced the melon with a sword."
    items = suggested(text, "en", predictor)
    assert frames(text, items) == {
        "sliced": {"": "sever.99", "Arg0": "They", "Arg1": "the melon", "ArgM-INS": "with a sword"}
    }
    assert {item.suggestion.model for item in items} == {"ours"}
    text = "The arrival of the train."
    assert frames(text, suggested(text, "en", predictor))["arrival"][""] == "arrive.01"
    text = "Yesterday the farmer promised to sell two goats to a neighbour."
    assert frames(text, suggested(text, "en", predictor)) == frames(text, suggested(text, "en"))


def test_one_choice_gives_an_unknown_dutch_verb_its_roleset():
    predictor = adapted(
        "nl",
        [reviewed("Zij zwirrelt de lamp.", "nl", "zwirrelt", "spin.01", {"Arg0": "Zij", "Arg1": "de lamp"})],
    )
    text = "Hij zwirrelt het wiel."
    assert frames(text, suggested(text, "nl", predictor))["zwirrelt"][""] == "spin.01"


def test_retraining_on_sentences_without_predicates_changes_no_other_verb():
    predictor = adapted("en", [Example(parsed("Good morning!", "en"), [])])
    text = "Noor sold the boat."
    assert frames(text, suggested(text, "en", predictor)) == frames(text, suggested(text, "en"))


def test_vectors_hold_the_15_features_of_each_sister():
    text = "De boer koopt morgen hooi."
    example = reviewed(text, "nl", "koopt", "buy.01", {"Arg0": "De boer", "Arg1": "hooi"})
    vectors = list(starter("nl").vectors([example]))
    patterns = "np*verb*adv*noun su*hd*mod*obj1"
    assert [" ".join([*vector.values, vector.label]) for vector in vectors] == [
        f"kopen ww(pv) active np su before boer n(soort) de LID(bep) boer N(soort) {patterns} su*np Arg0",
        f"kopen ww(pv) active # mod after morgen bw() # # # # {patterns} mod* NONE",
        f"kopen ww(pv) active # obj1 after hooi n(soort) # # # # {patterns} obj1* Arg1",
    ]
    assert len(starter("nl").feature_names) == 15
    assert (vectors[0].fragments, vectors[0].parent) == (((0, 7),), ((8, 13),))


@pytest.mark.parametrize(
    ("lang", "text", "verb", "role", "expected"),
    [
        (
            "nl",
            "Het hooi werd verkocht.",
            "verkocht",
            {"Arg1": "Het hooi"},
            ("passive", "obj1", "hooi", "Arg1"),
        ),
        ("nl", "De boer is gekomen.", "gekomen", {"Arg0": "De boer"}, ("active", "su", "boer", "Arg0")),
        ("nl", "Ik ken de boer die slaapt.", "slaapt", {"Arg0": "de boer"}, ("active", "su", "die", "Arg0")),
        ("en", "The hay was sold.", "sold", {"Arg1": "The hay"}, ("passive", "obj1", "hay", "Arg1")),
    ],
)
def test_a_shared_argument_is_a_sister_with_its_own_features(lang, text, verb, role, expected):
    [vector] = starter(lang).vectors([reviewed(text, lang, verb, "dummy", role)])
    assert (vector.values[2], vector.values[4], vector.values[6], vector.label) == expected


def test_timbl_reads_every_vector(tmp_path):
    texts = [
        "Jan Smit betaalde 1,5 euro voor café, thee en melk.",
        'Ze zei: "Nee."',
        "Hij wil naar New York.",
    ]
    examples = [Example(parsed(text, "nl"), suggested(text, "nl")) for text in texts]
    rows = ((Document(id="d", text=""), vector) for vector in starter("nl").vectors(examples))
    count = write_vectors(rows, starter("nl").feature_names, path := tmp_path / "roles", "timbl")
    subprocess.run(
        ["timbl", "-F", "Tabbed", "-f", path, "-t", path, "-o", tmp_path / "out"],
        check=True,
        capture_output=True,
    )
    assert len((tmp_path / "out").read_text("utf-8").splitlines()) == count >= 5
