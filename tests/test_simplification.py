"""The simplifier on real parses and suggested signs, and through `predict`."""

import json
import re
from functools import cache, partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import annotator
from annotator.analysis.simplification import SCHEMES, SOURCE_SCHEMES, Options, simplify
from annotator.analysis.simplification.engine import CONTENT
from annotator.core.clauses import COMPLEX_NP, COMPOUND, RESTRICTIVE
from annotator.core.items import Item, Suggestion, new_id
from annotator.core.sentences import Sentence
from annotator.jobs.engine import analyse
from annotator.jobs.tasks import Task
from annotator.syntax.corrections import RELATIONS, with_field, with_head


@cache
def analysed(text, lang="en"):
    (result,) = analyse([Task(lang, 0, text, [], {"signs": ""})])
    (sentence,) = result.sentences
    return sentence, result.suggestions["signs"]


def run(text, lang="en", signs=None, clauses=(), **options):
    sentence, suggested = analysed(text, lang)
    return simplify(text, sentence, suggested if signs is None else signs, clauses, lang, Options(**options))


def marked(text, words, label, status="accepted"):
    start = text.index(words)
    return Item(id=new_id(), fragments=((start, start + len(words)),), label=label, status=status)


def cases(listing):
    """Each is a sentence and, after ">", its results; without that it is to be left alone."""
    lines = re.sub(r"\n +([>|])", r" \1", listing).strip().splitlines()
    pairs = [[side.strip() for side in line.split(" > ")] for line in lines]
    return [(pair[0], pair[-1].split(" | ")) for pair in pairs]


SOURCE_CASES = cases("""
    The wind dropped, but the ferry waited. > The wind dropped. | The ferry waited.
    Anna cooked, Peter cleaned, and Sam rested. > Anna cooked. | Peter cleaned. | Sam rested.
    Anna said that the shop was closed and the street was empty.
      > Anna said that the shop was closed. | Anna said that the street was empty.
    The roof fell and the cellar flooded, police said.
      > The roof fell, police said. | The cellar flooded, police said.
    Sam told them, "It is cold and I am hungry."
      > Sam told them, "It is cold." | Sam told them, "I am hungry."
    Anna made a box in which she keeps coins. > Anna made a box. | She keeps coins in the box.
    The parcel, which Peter sent on Friday, never arrived.
      > The parcel never arrived. | Peter sent the parcel on Friday.
    Peter, who works in Leeds, England, resigned. > Peter resigned. | Peter works in Leeds, England.
    They bought a boat which Peter built in June. > They bought a boat. | Peter built the boat in June.
    We wrote to the doctor who treated the boy. > We wrote to the doctor. | That doctor treated the boy.
    Anna packed up and went home.
    Sam told the court that he was abroad.
    Anyone who pays may enter.
""")
ENGLISH = cases("""
    The wind dropped, but the ferry waited. > The wind dropped. | However, the ferry waited.
    You can pay online, or you can call us. > You can pay online. | Or you can call us.
    The mill was built in 1820 and restored by the town.
      > The mill was built in 1820. | It was restored by the town.
    She was born in Leeds and died in York. > She was born in Leeds. | She died in York.
    The guests will arrive at noon and leave at six.
      > The guests will arrive at noon. | They will leave at six.
    An old man opened the door and smiled at us. > An old man opened the door. | The old man smiled at us.
    Ida Holt, a baker, won the prize. > Ida Holt won the prize. | Ida Holt was a baker.
    Born in Leeds, she moved to York in 1990. > She was born in Leeds. | She moved to York in 1990.
    She left the house, taking the keys with her. > She left the house. | She took the keys with her.
    The river flooded the road, causing long delays. > The river flooded the road. | This caused long delays.
    Although the road was icy, the bus arrived on time.
      > The road was icy. | However, the bus arrived on time.
    We thanked Peter, whose sister had found the dog. > We thanked Peter. | Peter's sister had found the dog.
    “The soup is cold and the bread is stale,” she said.
      > “The soup is cold,” she said. | “The bread is stale,” she said.
    Lindby is a small village in the Tarn valley in the north of Sweden.
      > Lindby is a small village in the Tarn valley. | It is in the north of Sweden.
    Mary Holt (born 4 May 1950) is a Welsh poet. > Mary Holt is a Welsh poet. | She was born on 4 May 1950.
    Robin Holt (1901 – 1980) was a Welsh poet.
      > Robin Holt was a Welsh poet. | Robin Holt lived from 1901 to 1980.
    The castle, built in 1290 by a Welsh prince, stands on a hill.
      > The castle was built in 1290 by a Welsh prince. | It stands on a hill.
    A keen sailor, she crossed the Atlantic in 1988.
      > She was a keen sailor. | She crossed the Atlantic in 1988.
    Having sold the farm, they moved to York. > They had sold the farm. | They moved to York.
    She taught music at a school in Leeds before moving to York with her family.
      > She taught music at a school in Leeds. | She then moved to York with her family.
    The council closed the old bridge in May to repair the damaged arches.
      > The council closed the old bridge in May. | This was to repair the damaged arches.
    The ferry stayed in the harbour all day, as the wind was far too strong.
      > The ferry stayed in the harbour all day. | This was because the wind was far too strong.
    She won a gold medal in the long jump and a silver medal in the relay.
      > She won a gold medal in the long jump. | She also won a silver medal in the relay.
    The island has two villages: Northwick and Southwick.
      > The island has two villages. | These are Northwick and Southwick.
    The town faces a hard choice: the school must grow or close.
      > The town faces a hard choice. | The school must grow or close.
    The chapel was built in the spring of 1820 by a wealthy miller from Leeds.
      > The chapel was built in the spring of 1820. | It was built by a wealthy miller from Leeds.
    A harpsichord is a musical instrument played by means of a keyboard.
      > A harpsichord is a musical instrument. | It is played by means of a keyboard.
    The canal connects the old harbour in the south and the new docks in the north.
    The council did not close the old bridge in May to repair the damaged arches.
    It is dark in the morning and when you get home.
    If it rains, the match is cancelled and the players go home.
    He did not say that the shop was closed and the street was empty.
    She did not lock the door and close the window.
    Nobody left the room and called the police.
    Either the train is late or my watch is fast.
    Pay the fine or you will go to prison.
    She wants a car which runs on gas.
    She washed and dried the cups.
    The main reason that the price of bread has risen is because the harvest failed again this year.
    Did the wind drop, and did the ferry sail?
""")
DUTCH = cases("""
    De wind ging liggen, maar de boot bleef in de haven.
      > De wind ging liggen. | Maar de boot bleef in de haven.
    Hij pakte zijn jas en liep naar buiten. > Hij pakte zijn jas. | Hij liep naar buiten.
    De bakker, die gisteren een prijs heeft gewonnen, woont in Gent.
      > De bakker woont in Gent. | De bakker heeft gisteren een prijs gewonnen.
    De minister, die gisteren in Parijs aankwam, is ziek.
      > De minister is ziek. | De minister kwam gisteren in Parijs aan.
    Zij kocht een groot huis, dat aan de rivier ligt.
      > Zij kocht een groot huis. | Dit huis ligt aan de rivier.
    Het bedrijf schreef een rapport, waarin de fout wordt beschreven.
      > Het bedrijf schreef een rapport. | Daarin wordt de fout beschreven.
    Hoewel de weg glad was, kwam de bus op tijd. > De weg was glad. | Toch kwam de bus op tijd.
    Jan Smit, de voorzitter van de club, opent het feest.
      > Jan Smit opent het feest. | Jan Smit is de voorzitter van de club.
    De trein reed terug naar het station nadat een boom op het spoor was gevallen.
      > De trein reed terug naar het station. | Dat gebeurde nadat een boom op het spoor was gevallen.
    De stad heeft een groot probleem: de huizen zijn te duur.
      > De stad heeft een groot probleem. | De huizen zijn te duur.
    Als het regent, blijven wij thuis en kijken naar een film.
    Niemand pakte zijn jas en liep naar buiten.
    Iedereen die betaalt, mag naar binnen.
""")


@pytest.mark.parametrize(("text", "sentences"), SOURCE_CASES)
def test_the_four_schemes_of_the_source(text, sentences):
    assert run(text, schemes=SOURCE_SCHEMES).sentences == sentences


@pytest.mark.parametrize(
    ("lang", "text", "sentences"), [("en", *case) for case in ENGLISH] + [("nl", *case) for case in DUTCH]
)
def test_all_schemes(lang, text, sentences):
    assert run(text, lang).sentences == sentences


def test_each_rule_has_its_switch():
    used = set()
    for text, _ in SOURCE_CASES + ENGLISH:
        for rule in run(text).rules:
            used.add(rule)
            assert rule not in run(text, schemes=frozenset(SCHEMES) - {rule}).rules
    assert used == SCHEMES.keys() - {"connectives", "pronouns"}


def test_steps_form_a_tree_and_can_be_undone_one_by_one():
    # The parser gets this sentence wrong, so the corrected signs and spans do all the work.
    text = "Anna, who teaches, agreed and Peter, who farms, refused."
    sign = marked(text, "and", "CEV")
    signs = [sign, *(each for each in analysed(text)[1] if each.span != sign.span)]
    clauses = [marked(text, words, COMPLEX_NP) for words in ("Anna, who teaches", "Peter, who farms")]
    corrected = partial(run, text, signs=signs, clauses=[marked(text, text[:-1], COMPOUND), *clauses])
    assert corrected().sentences == ["Anna agreed.", "Anna teaches.", "Peter refused.", "Peter farms."]
    step = corrected().step
    assert (step.rule, step.sign, step.label, step.before) == ("compound", sign.span, "CEV", text)
    assert step.after == ("Anna, who teaches, agreed.", "Peter, who farms, refused.")
    assert corrected(undone=frozenset([step.then[0].key])).sentences == [step.after[0], *step.then[1].after]
    assert corrected(undone=frozenset(each.key for each in step.walk())).sentences == [text]


def test_each_word_says_where_it_came_from():
    text = "😀 Anna made a box in which she keeps coins."
    result = run(text)
    second = result.outputs[1]
    assert [(second.text[word.start : word.end], word.change) for word in second.words] == [
        *[(word, "kept") for word in ("She", "keeps", "coins")],
        ("in", "moved"),
        ("the", "added"),
        ("box", "copied"),
        (".", "kept"),
    ]
    assert text[slice(*second.words[5].origin)] == "box"
    assert [text[start:end] for start, end in result.dropped] == ["which"]


def test_a_corrected_sign_changes_the_output():
    text = "The wind dropped, and the ferry sailed."
    assert len(run(text).sentences) == 2
    for label, status in (("COMBINATORY", "accepted"), ("CEV", "rejected")):
        assert run(text, signs=[marked(text, ", and", label, status)]).sentences == [text]


def test_a_persons_sign_outweighs_a_wrong_parse():
    text = "The wind dropped and the ferry sailed."
    sentence, _ = analysed(text)
    wrong = with_field(with_head(sentence, 5, 2), 5, "rel", "obj")
    result = simplify(text, wrong, [marked(text, "and", "CEV")])
    assert result.sentences == ["The wind dropped.", "The ferry sailed."]


def test_spans_come_from_the_parse_or_from_the_clauses_layer():
    text = "On Monday the wind dropped and the ferry sailed."
    suggested = marked(text, "the wind dropped and the ferry sailed", COMPOUND, "suggested")
    shared = ["On Monday the wind dropped.", "On Monday the ferry sailed."]
    assert run(text, clauses=[suggested]).sentences[1] == "The ferry sailed."
    assert run(text, clauses=[suggested], spans="clauses").sentences == shared
    assert run(text, clauses=[replace(suggested, status="accepted")]).sentences == shared
    assert run(text, spans="clauses").sentences == [text]


def test_rejecting_a_suggested_clause_stops_its_split_until_another_is_marked():
    text = "The wind dropped and the ferry sailed."
    drawn = replace(marked(text, text[:-1], COMPOUND), status="accepted")
    rejected = replace(drawn, status="rejected", suggestion=Suggestion("model"))
    assert run(text, clauses=[rejected]).sentences == [text]
    assert len(run(text, clauses=[rejected, drawn]).sentences) == len(run(text).sentences) == 2


def test_a_corrected_span_gives_the_noun_and_the_type():
    text = "We met the son of the baker, who lives in York."

    def last(words, label):
        return run(text, clauses=[marked(text, f"{words}, who lives in York", label)]).sentences[-1]

    assert last("the baker", COMPLEX_NP) == "The baker lives in York."
    assert last("the son of the baker", COMPLEX_NP) == "The son of the baker lives in York."
    assert last("the baker", RESTRICTIVE) == text


LABELS = st.sampled_from(("CEV", "CMV1", "CMN1", "SSEV", "ESEV", "SSMN", "SSMV", "ESMV", "SSMP"))
STATUSES = st.sampled_from(("suggested", "accepted"))
TEXTS = [(text, "en") for text, _ in SOURCE_CASES + ENGLISH] + [(text, "nl") for text, _ in DUTCH]


@st.composite
def spoilt(draw):
    """A real sentence with any words cut off, any arcs moved, and any signs and spans."""
    text, lang = draw(st.sampled_from(TEXTS))
    sentence, signs = analysed(text, lang)
    tokens = sentence.tokens
    index = st.integers(0, len(tokens) - 1)
    for word, head, rel in draw(st.lists(st.tuples(index, index, st.sampled_from(RELATIONS)), max_size=3)):
        sentence = with_field(with_head(sentence, word, head), word, "rel", rel)

    def items(labels, longest):
        return [
            Item(
                id=new_id(),
                fragments=((tokens[first].start, tokens[first : first + size][-1].end),),
                label=label,
                status=status,
            )
            for first, size, label, status in draw(
                st.lists(st.tuples(index, st.integers(1, longest), labels, STATUSES), max_size=4)
            )
        ]

    clauses = items(st.sampled_from((COMPOUND, COMPLEX_NP)), len(tokens))
    options = Options(spans=draw(st.sampled_from(("parse", "clauses"))))
    return text, sentence, [*signs, *items(LABELS, 2)], clauses, lang, options


@given(spoilt())
def test_it_ends_with_no_empty_sentence_and_every_content_word(case):
    result = simplify(*case)
    assert result.outputs
    assert all(re.search(r"\w", sentence) for sentence in result.sentences)
    origins = {word.origin for output in result.outputs for word in output.words}
    assert all((token.start, token.end) in origins for token in case[1].tokens if token.upos in CONTENT)


def test_a_long_chain_of_clauses_stops_at_the_limit_and_keeps_the_rest():
    text = "; ".join(f"we sold {number} boats" for number in range(35)) + "."
    sentences = run(
        text, signs=[replace(sign, status="accepted", label="CEV") for sign in analysed(text)[1]]
    ).sentences
    assert 1 < len(sentences) <= 25
    assert re.findall(r"\d+", " ".join(sentences)) == [str(number) for number in range(35)]


@pytest.mark.parametrize("text", ['"', ".", '" "', "and", ", and ,"])
def test_scraps_come_back_as_they_were(text):
    tokens = analysed(text)[0].tokens
    assert simplify(text, Sentence(tokens), [marked(text, text, "CEV")]).sentences == [text]


STORY = "It rained.\n\nThe wind dropped, and the ferry sailed."


@pytest.mark.parametrize("options", [(), ("--jobs", 2), ("--project", "work.annotator")])
def test_predict_writes_the_layer_alone(command, project, tmp_path, options):
    (tmp_path / "story.txt").write_text(STORY)
    command("predict", "story.txt", "--layers", "simplification", "-o", "out.jsonl", *options)
    assert json.loads((tmp_path / "out.jsonl").read_text())["layers"] == {
        "simplification": [
            {
                "start": 12,
                "end": len(STORY),
                "status": "suggested",
                "model": "rules",
                "sentences": ["The wind dropped.", "The ferry sailed."],
                "rules": ["compound"],
            }
        ]
    }


def test_a_derived_layer_goes_with_others_but_only_when_asked_for(command, project):
    (both,) = annotator.predict([STORY], ["coreference", "simplification"])
    assert list(both.layers) == ["coreference", "simplification"]
    assert len(both.layers["simplification"]) == 1
    assert "has no model" in command("train", project.path, "--layer", "simplification", fails=True)
