"""The clauses layer: suggestions in both languages, retraining, the window and the commands."""

import itertools
import re

import pytest
from driver import read_jsonl, write_jsonl
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.core.clauses import TYPES, clause_around
from annotator.core.documents import Example
from annotator.core.items import Item, new_id
from annotator.core.progress import silent
from annotator.core.schema import get_layer
from annotator.layers import load_predictor, load_starter
from annotator.layers.signs.network import Ensemble
from annotator.learning.model import Model
from annotator.syntax.parser import parse

LAYER = get_layer("clauses")
WHO = ["The porter", "My cousin", "Ilse", "Our guide", "A neighbour"]
WHAT = ["mended the fence", "missed the bus", "wrote a poem", "sold the piano"]


def unmark(marked):
    """The text and the spans of `[Bo, who [said that it fell|verbal]|complex-NP], left`."""
    text, opened, spans = "", [], []
    for piece in re.split(r"(\[|\|[\w-]+\])", marked):
        if piece == "[":
            opened.append(len(text))
        elif piece.startswith("|"):
            spans.append((opened.pop(), len(text), piece[1:-1]))
        else:
            text += piece
    return text, sorted(spans, key=lambda span: (span[0], -span[1]))


def item(start, end, label, **more):
    return Item(id=new_id(), fragments=((start, end),), label=label, **more)


def examples(marked_sentences, lang="en"):
    unmarked = [unmark(marked) for marked in marked_sentences]
    parses = parse(((text, 0) for text, _ in unmarked), lang)
    return [
        Example(sentence, [item(*span) for span in spans])
        for (sentence,), (_, spans) in zip(parses, unmarked, strict=True)
    ]


def suggested(predictor, text):
    sentences = next(parse([(text, 0)], predictor.lang))
    return [item for items in predictor.suggest([Example(each, []) for each in sentences]) for item in items]


def check(predictor, marked):
    text, spans = unmark(marked)
    found = [(item.quote(text), item.label) for item in suggested(predictor, text)]
    assert found == [(text[start:end], label) for start, end, label in spans]


def variations(*patterns):
    return [pattern.format(*words) for pattern in patterns for words in itertools.product(WHO, WHAT)]


@pytest.fixture(scope="module")
def starters():
    return {lang: load_predictor("clauses", lang) for lang in ("en", "nl")}


def test_the_scheme_has_an_example_of_each_type_in_each_language():
    assert set(LAYER.labels) == set(TYPES)
    for label, lang in itertools.product(LAYER.labels.values(), ("en", "nl")):
        assert label.guideline
        assert re.fullmatch(r"[^\[\]]*\[[^\[\]]+\][^\[\]]*", label.examples[lang])
    assert LAYER.canonical("COGNITIVE_COMMUNICATIVE_VP") == "verbal"


@pytest.mark.parametrize("lang", ["en", "nl"])
def test_the_starter_was_trained_on_the_states_of_this_signs_model(lang):
    assert load_starter("clauses", lang).settings["signs"] == load_starter("signs", lang).name


@pytest.mark.parametrize(
    "marked",
    [
        "[The wind dropped, and the crew began to row|compound].",
        "If [the pump is broken and you are away|compound], we will call a plumber.",
        "Ravi lifted the lid and tasted the soup.",
        "But the soup was cold.",
        "I like that song.",
        "[Nadia, who lives in Truro|complex-NP], has retired.",
        "[People who smoke|restrictive] pay more.",
        "The mayor [said that the bridge was safe|verbal].",
        "The lights went out [when the storm reached the coast|adverbial].",
        "Nobody knew [what the box contained|wh-clause].",
        "The bridge was safe, [the mayor said|reporting].",
        "The soup was [so hot that nobody could eat it|intensifying].",
        "[[Al, who had read it|complex-NP], nodded, but Jo [said that it was late|verbal]|compound].",
    ],
)
def test_plain_english_cases(starters, marked):
    check(starters["en"], marked)


@pytest.mark.parametrize(
    "marked",
    [
        "[De wind ging liggen en wij roeiden verder|compound].",
        "Ravi tilde het deksel op en proefde de soep.",
        "Ik ken dat lied.",
        "Wanneer vertrekt de trein?",
        "[De buurvrouw, die in Goes woont|complex-NP], is jarig.",
        "We reden naar [het dorp waarin zij opgroeide|complex-NP].",
        "[Iedereen die een hond heeft|restrictive] betaalt belasting.",
        "De burgemeester [zei dat de brug veilig was|verbal].",
        "Het licht viel uit [toen de storm de kust bereikte|adverbial].",
        "Niemand wist [wat er in de doos zat|wh-clause].",
        "De brug is veilig, [zei de burgemeester|reporting].",
    ],
)
def test_plain_dutch_cases(starters, marked):
    check(starters["nl"], marked)


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from([*'we left and that , ; who said " ( die en dat 😀 .'.split()]), max_size=25),  # noqa: SIM905
    st.sampled_from(["en", "nl"]),
)
def test_spans_of_any_text_nest_and_differ(starters, words, lang):
    text = " ".join(words)
    found = suggested(starters[lang], text)
    assert len({each.span for each in found}) == len(found)
    for one in found:
        assert text[one.start : one.end] == text[one.start : one.end].strip() != ""
        assert 0 <= one.suggestion.confidence <= 1
        assert not any(one.start < other.start < one.end < other.end for other in found)


def test_a_span_in_an_endless_sentence_stays_near_its_sign(starters):
    text = "we sang, and " * 300 + "we left."
    found = suggested(starters["en"], text)
    assert found
    assert all(len(each.quote(text).split()) <= 202 for each in found)


def test_batching_changes_nothing(starters):
    texts = ["No sign here.", *variations("{} {}, and we said that it was late.")[:4], "Tea or coffee?"]
    together = starters["en"].suggest(examples(texts))
    alone = [suggested(starters["en"], text) for text in texts]
    assert [[(each.span, each.label) for each in items] for items in together] == [
        [(each.span, each.label) for each in items] for items in alone
    ]


def test_the_signs_model_reads_a_sentence_once_for_both_layers(starters, monkeypatch):
    read, calls = Ensemble.read, []
    monkeypatch.setattr(Ensemble, "read", lambda *arguments: calls.append(1) or read(*arguments))
    sentences = examples(["The wind dropped, and the crew began to row."])
    assert starters["en"].suggest(sentences)[0]
    assert load_predictor("signs", "en").suggest(sentences)[0]
    assert len(calls) == 1


def test_a_sign_finds_the_smallest_standing_span_of_its_family():
    text, spans = unmark(
        "[[Bo, who [knew that it fell|verbal]|complex-NP], ran and we hid|compound], [Al said|reporting]."
    )
    clauses = [item(*span) for span in spans]

    def around(words, label, among=clauses, last=False):
        start = text.rindex(words) if last else text.index(words)
        found = clause_around(item(start, start + len(words), label), among)
        return found and found.label

    assert around(", who", "SSEV") == "complex-NP"
    assert around("that", "SSEV") == "verbal"
    assert around("and", "CEV") == "compound"
    assert around(",", "SSEV", last=True) == "reporting"
    assert around(",", "CEV", last=True) is None
    doubted = [item(*span, status="rejected" if span[2] == "complex-NP" else "suggested") for span in spans]
    assert around(", who", "SSEV", doubted) is None


@pytest.mark.parametrize(
    ("patterns", "unseen"),
    [
        (["[{}, who {}|relative], waved."], "[The baker, who lost his keys|relative], frowned."),
        (["{} said [that she {}|verbal]."], "The mayor said [that the bridge was safe|verbal]."),
        (["{} {} when the bell rang."], "The lights went out when the storm came."),
        (["{} [{} and went home|compound-VP]."], "Ravi [lifted the lid and tasted the soup|compound-VP]."),
        (["{} {} [because it was late|adverbial]."], "We stayed in [because the road was closed|adverbial]."),
    ],
    ids=["label", "edges", "rejection", "other signs", "other words"],
)
def test_retraining_learns_a_convention_and_keeps_the_rest(starters, patterns, unseen):
    model = starters["en"].adapt(examples(variations(*patterns)), "ours", silent)
    retrained = load_predictor("clauses", "en", Model.from_bytes(model.to_bytes()))
    check(retrained, unseen)
    check(retrained, "[The wind dropped, and the crew began to row|compound].")
    check(retrained, "Nobody knew [what the box contained|wh-clause].")


@pytest.mark.parametrize("lessons", [[], ["[Nobody came|odd]."], ["Tea or coffee?"]])
def test_retraining_on_next_to_nothing_changes_nothing(starters, lessons):
    retrained = load_predictor("clauses", "nl", starters["nl"].adapt(examples(lessons, "nl"), "ours", silent))
    check(retrained, "[De wind ging liggen en wij roeiden verder|compound].")


def document(marked):
    text, spans = unmark(marked)
    clauses = [{"start": start, "end": end, "label": label} for start, end, label in spans]
    return {"text": text, "lang": "en", "layers": {"clauses": clauses}}


def test_the_commands_predict_and_export_for_timbl(command, tmp_path):
    marked = "[Nadia, who lives in Truro|complex-NP], sells fruit and cheese."
    write_jsonl(tmp_path / "raw.jsonl", {"text": unmark(marked)[0]})
    command("predict", "raw.jsonl", "--layers", "clauses", "-o", "out.jsonl")
    [predicted] = read_jsonl(tmp_path / "out.jsonl")
    assert [(each["start"], each["end"], each["label"]) for each in predicted["layers"]["clauses"]] == unmark(
        marked
    )[1]
    command("import", "work.annotator", write_jsonl(tmp_path / "gold.jsonl", document(marked)))
    command("export", "work.annotator", "--format", "timbl", "--layer", "clauses", "-o", "clauses.data")
    rows = (tmp_path / "clauses.data").read_text("utf-8").splitlines()
    assert [re.split(r"[\s,]", row)[-1] for row in rows] == ["complex-NP", "none", "none"]


@pytest.mark.parametrize("format", ["conllu", "brat"])
def test_nested_clauses_survive_an_export(command, tmp_path, format):
    marked = "[[Al, who [knew that it fell|verbal]|complex-NP], nodded, but Jo left|compound]."
    command(
        "convert",
        write_jsonl(tmp_path / "in.jsonl", document(marked)),
        "--format",
        format,
        "-o",
        f"out.{format}",
    )
    command("convert", f"out.{format}", "--format", "jsonl", "-o", "back.jsonl")
    [back] = read_jsonl(tmp_path / "back.jsonl")
    assert {(each["start"], each["end"], each["label"]) for each in back["layers"]["clauses"]} == set(
        unmark(marked)[1]
    )


def test_nested_clauses_are_corrected_and_resized_in_the_window(user):
    user.open(
        "The judge, who had read the file, nodded, but the clerk said that it was late.", layer="clauses"
    )
    assert user.focus.item.label == "compound"
    user.press("Return")
    assert user.focused_words == "The judge, who had read the file"
    user.type("restr")
    user.press("Return")
    assert user.focused_words == "said that it was late"
    user.press("Shift+Left")
    assert user.labelled("accepted")[1:] == [
        ("The judge, who had read the file", "restrictive"),
        ("said that it was", "verbal"),
    ]
    assert user.words("suggested") == []
    user.press("Ctrl+Z")
    assert user.words("suggested") == ["said that it was late"]


def test_retraining_in_the_window_changes_the_suggestions(user):
    other = "[Nadia, who lives in Truro|complex-NP], sells fruit."
    lessons = map(document, [*variations("{} said [that she {}|complement]."), other])
    user.open("The mayor said that the bridge was safe.", *lessons, layer="clauses")
    assert user.labelled() == [("said that the bridge was safe", "verbal")]
    card = user.retrain("clauses")
    user.wait(card.score.isVisible)
    assert card.score.text() == "0.0%  →  100.0%"
    user.settle()
    assert user.labelled() == [("that the bridge was safe", "complement")]
