import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from annotator.core.documents import Document
from annotator.core.errors import InputError
from annotator.core.items import Item, Suggestion
from annotator.core.sentences import ROOT, Sentence, Token
from annotator.core.spans import intersection, union
from annotator.formats import conllu, conllup
from annotator.syntax.parser import parse


def tabbed(text):
    """Rows are written here with spaces, for the eye."""
    lines = (line if line.startswith("#") else "\t".join(line.split()) for line in text.strip().splitlines())
    return "\n".join(lines) + "\n\n"


TREEBANK = tabbed("""
# newdoc id = picnic
# meta::genre = diary
# newpar id = picnic-p1
# sent_id = picnic-1
# text = Mo brought figs and Lu plums.
# a remark without a value
1 Mo Mo PROPN NNP Number=Sing 2 nsubj 2:nsubj _
2 brought bring VERB VBD Tense=Past 0 root 0:root Gloss=took|Odd
3 figs fig NOUN NNS _ 2 obj 2:obj _
4 and and CCONJ CC _ 5 cc 5.1:cc _
5 Lu Lu PROPN NNP _ 2 conj 5.1:nsubj _
5.1 brought bring VERB VBD _ _ _ 2:conj:and CopyOf=2
6 plums plum NOUN NNS _ 5 orphan 5.1:obj SpaceAfter=No
7 . . PUNCT . _ 2 punct 2:punct _

# sent_id = picnic-2
# text = The ants didn't want to leave
1 The the DET DT _ 2 det 2:det _
2 ants ant NOUN NNS _ 5 nsubj 5:nsubj|7:nsubj:xsubj _
3-4 didn't _ _ _ _ _ _ _ _
3 did do AUX VBD _ 5 aux 5:aux _
4 n't not PART RB _ 5 advmod 5:advmod _
5 want want VERB VB _ 0 root 0:root _
6 to to PART TO _ 7 mark 7:mark _
7 leave leave VERB VB _ 5 xcomp 5:xcomp _

# newpar
# sent_id = picnic-3
1-2 Won't _ _ _ _ _ _ _ SpaceAfter=No
1 Will will AUX MD _ 0 root _ _
2 not not PART RB _ 1 advmod _ _
3 ! ! PUNCT . _ 1 punct _ _
""")
BARE = tabbed("""
1 De de DET _ _ 2 det _ _
2 kat kat NOUN _ _ 3 nsubj _ _
3 slaapt slapen VERB _ _ 0 root _ _
""")


@pytest.fixture
def load(tmp_path):
    def load(text, name="in.conllu"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return list(conllu.read(tmp_path / name))

    return load


@pytest.fixture
def dump(tmp_path):
    def dump(*documents):
        losses = conllu.write(documents, tmp_path / "out.conllu")
        return (tmp_path / "out.conllu").read_bytes().decode(), losses

    return dump


def words(document):
    return [document.text[token.start : token.end] for each in document.sentences for token in each.tokens]


@pytest.mark.parametrize("text", [TREEBANK, BARE, BARE + TREEBANK, BARE + "# the end\n"])
def test_a_file_comes_back_byte_for_byte(load, dump, text):
    assert dump(*(replace(document, lang="en") for document in load(text))) == (text, [])


def test_text_and_offsets_are_rebuilt(load):
    [document] = load(TREEBANK)
    assert (document.id, document.meta) == ("picnic", {"genre": "diary"})
    assert document.text == "Mo brought figs and Lu plums. The ants didn't want to leave\n\nWon't!"
    assert words(document)[7:] == ["The", "ants", "did", "n't", "want", "to", "leave", "Wo", "n't", "!"]
    assert [token.head for token in document.sentences[0].tokens] == [1, ROOT, 1, 4, 1, 4, 1]
    assert {sentence.source for sentence in document.sentences} == {"imported"}


def test_the_text_comment_counts_only_if_it_spells_the_words(load):
    assert load("# text = De  katslaapt\n" + BARE)[0].text == "De  katslaapt"
    assert load("# text = De hond slaapt\n" + BARE)[0].text == "De kat slaapt"


def test_a_stated_language_is_passed_on_even_if_unknown(load):
    assert [load(f"# lang = {lang}\n{BARE}")[0].lang for lang in ("nl-BE", "af")] == ["nl", "af"]


def test_files_that_are_joined_stay_separate_documents(load, dump):
    text, _ = dump(*load(BARE, "a.conllu"), *load(BARE, "b.conllu"))
    assert [document.id for document in load(text)] == ["a", "b"]


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + BARE.encode(),
        BARE.encode("utf-16"),
        BARE.replace("\n", "\r\n"),
        BARE.replace("\n", "\r"),
        BARE.replace("\t", "  "),
        BARE.replace("\n", "\t\t\n"),
        "\n\n" + BARE.strip(),
    ],
)
def test_a_file_as_people_save_it(load, dump, saved):
    [document] = load(saved)
    assert document.sentences[0].tokens[0].form == "De"
    assert dump(document)[0] == BARE


def test_given_tokens_stay_as_they_are(load, dump):
    text = tabbed("\n".join(f"{n} {form} _ _ _ _ _ _ _ _" for n, form in enumerate(["She", "'s", "in"], 1)))
    [document] = load(text)
    assert words(document) == ["She", "'s", "in"]
    assert document.sentences[0].lacks_tree()
    assert dump(document)[0] == text


def test_half_a_tree_is_reported(load):
    with pytest.warns(UserWarning, match="line 1: this word has no head"):
        [document] = load(BARE.replace("2\tdet", "_\tdet"))
    assert document.sentences[0].lacks_tree()


def test_a_script_can_read_past_a_cycle(tmp_path, dump):
    text = BARE.replace("3\tnsubj", "2\tnsubj") + BARE
    (tmp_path / "in.conllu").write_bytes(text.encode())
    with pytest.warns(UserWarning, match="line 2: the tree has a cycle"):
        [document] = conllu.read(tmp_path / "in.conllu", strict=False)
    assert [sentence.lacks_tree() for sentence in document.sentences] == [True, False]
    assert dump(document)[0] == text


def test_a_correction_shows_and_takes_stale_edges_with_it(load, dump):
    [document] = load(TREEBANK)
    sentence = document.sentences[1]
    sentence.source = "corrected"
    sentence.tokens[6].rel, sentence.tokens[0].lemma = "advcl", "THE"
    text, losses = dump(document)
    assert text == (
        TREEBANK.replace("xcomp\t5:xcomp", "advcl\t5:advcl")
        .replace("|7:nsubj:xsubj", "")
        .replace("The\tthe", "The\tTHE")
    )
    assert "Enhanced" in losses[0]


def test_merged_words_keep_the_comments_and_the_range(load, dump):
    [document] = load(TREEBANK)
    sentence = document.sentences[1]
    first, second, *rest = sentence.tokens
    merged = replace(second, start=first.start, form="The ants")
    sentence.tokens = [replace(token, head=max(ROOT, token.head - 1)) for token in (merged, *rest)]
    sentence.source = "corrected"
    text, losses = dump(document)
    assert "# sent_id = picnic-2\n" in text and "2-3\tdidn't" in text and "xsubj" not in text
    assert words(load(text)[0]) == words(document)
    assert len(losses) == 1


def test_hard_wrapped_text_reads_back_exactly(load, dump):
    text = "  The ferry left before\r\nthe storm   came, and we\nwaited.\n\nNobody minded.\n"
    passages = [(text.partition("\n\n")[0].strip(), 2), ("Nobody minded.", text.index("Nobody"))]
    sentences = [sentence for found in parse(passages, "en") for sentence in found]
    sign = Item(id="s", fragments=((text.index("and"), text.index("and") + 3),), label="CCV")
    document = Document(id="a ferry", text=text, lang="en", sentences=sentences, layers={"signs": [sign]})
    written, losses = dump(document)
    assert "# text = The ferry left before the storm came, and we waited.\n" in written
    assert re.findall("# sent_id = (.*)", written) == ["a_ferry-1", "a_ferry-2"]
    assert written.count("# newpar\n") == 2 and not losses
    [back] = load(written)
    assert (back.id, back.lang, back.text, back.layers) == ("a ferry", "en", text, {"signs": [sign]})
    assert back.reviewed == {"signs": []}
    assert dump(back)[0] == written


def test_sentences_can_be_cut_out_of_an_annotated_file(load, dump):
    [document] = load(TREEBANK)
    start = document.text.index("ants")
    document.layers["signs"] = [Item(id="s", fragments=((start, start + 4),), label="X")]
    document.reviewed["signs"] = [document.sentences[1].span]
    [back] = load(dump(document)[0].split("\n\n")[1])
    assert back.layers["signs"][0].quote(back.text) == "ants"
    assert back.reviewed == {"signs": [(0, len(back.text))]}


@st.composite
def documents(draw):
    gaps = st.sampled_from(["", " ", " ", "  ", "\n", "\r\n", "\n\n", "\t", "\xa0", "\u2028", " \u200b"])
    forms = st.text("ab_#|\\=é😀'", min_size=1, max_size=3) | st.sampled_from(["a b", "a\nb"])
    text, sentences = draw(gaps), []
    for _ in range(draw(st.integers(1, 3))):
        tokens = []
        for index, form in enumerate(draw(st.lists(forms, min_size=1, max_size=4))):
            rel = "dep" if index else "root"
            tokens.append(Token(len(text), len(text) + len(form), form, head=index - 1, rel=rel))
            text += form + draw(gaps)
        sentences.append(Sentence(tokens))
    edges = [edge for each in sentences for token in each.tokens for edge in (token.start, token.end)]
    offsets = st.sampled_from(edges) | st.integers(0, len(text))
    spans = st.lists(offsets, min_size=2, max_size=2, unique=True).map(lambda pair: tuple(sorted(pair)))
    fragments = st.lists(spans, min_size=1, max_size=2).map(lambda found: tuple(union(found)))
    layers = {}
    for name in draw(st.sets(st.sampled_from(["signs", "roles", "mine"]))):
        items = layers[name] = []
        for index in range(draw(st.integers(1, 3))):
            item = Item(
                id=f"{name}{index}",
                fragments=draw(fragments),
                label=draw(st.sampled_from(["Arg0", "go.01", "a|b: c"])),
                parent=f"{name}0" if index and draw(st.booleans()) else "",
                status=draw(st.sampled_from(["accepted", "suggested"])),
                suggestion=draw(st.none() | st.builds(Suggestion, st.just("m"), fragments=fragments)),
                note=draw(st.sampled_from(["", "why?\n\u2028"])),
            )
            items.append(item)
    return Document(
        id=draw(st.sampled_from(["d", "a = b", " two\nlines"])),
        text=text,
        lang=draw(st.sampled_from(["en", "nl"])),
        meta=draw(st.dictionaries(st.sampled_from(["k", "a b="]), st.integers(0, 9) | st.text(max_size=3))),
        sentences=sentences,
        layers=layers,
        reviewed={name: union(draw(st.lists(spans, max_size=2))) for name in layers},
    )


def contents(document):
    places = {item.id: item.fragments for items in document.layers.values() for item in items}
    return sorted(
        repr((name, places.get(item.parent), replace(item, id="", parent="")))
        for name, items in document.layers.items()
        for item in items
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("module", [conllu, conllup])
@given(document=documents())
def test_any_document_survives(tmp_path_factory, module, document):
    path = tmp_path_factory.getbasetemp() / "any.conllu"
    assert module.write([document], path) == []
    assert all(line.count("\t") in (0, 9, 12) for line in path.read_text("utf-8").splitlines())
    [back] = conllu.read(path)
    for field in ("id", "text", "lang", "meta"):
        assert getattr(back, field) == getattr(document, field)
    for theirs, ours in zip(back.sentences, document.sentences, strict=True):
        assert [(t.start, t.end, t.head) for t in theirs.tokens] == [
            (t.start, t.end, t.head) for t in ours.tokens
        ]
        assert theirs.span == ours.span
    assert contents(back) == contents(document)
    if module is conllup:  # Its role columns stand for whole sentences, with the space around them.
        for each in (back, document):
            stretches = each.reviewed.get("roles", [])
            stretches[:] = intersection(stretches, union(sentence.span for sentence in each.sentences))
    assert back.reviewed == document.reviewed


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0\troot", "2\troot", "line 2: the tree has a cycle"),
        ("3\tnsubj", "2\tnsubj", "line 2: the tree has a cycle"),
        ("3\tnsubj", "4\tnsubj", "line 2: the head '4' is no word"),
        ("3\tnsubj", "-1\tnsubj", "line 2: the head '-1' is no word"),
        ("kat\tNOUN", "NOUN", "line 2: 9 columns where CoNLL-U has 10"),
        ("kat\tNOUN", "kat\t\tNOUN", "line 2: 11 columns where CoNLL-U has 10"),
        ("1\tDe", "Katten\n1\tDe", "line 1: 1 column where"),
        ("3\tslaapt", "1\tslaapt", "line 3: the word's number is '1' where 3"),
        ("2\tkat\tkat", "2\t\tkat", "line 2: the word's form is empty"),
        ("3\tslaapt", "3-4\tx" + "\t_" * 8 + "\n3\tslaapt", "line 3: the range 3-4 does not fit"),
        ("1\tDe", "# global.columns = ID UP:PRED\n1\tDe", "line 1: the columns include no FORM"),
        ("1\tDe", "# annotator::layer::signs = [{\n1\tDe", "line 1: the comment .* is damaged"),
        ("1\tDe", '# annotator::layer::signs = [{"words":"4"}]\n1\tDe', "line 1: .* has no words 4"),
        ("1\tDe", '# annotator::layer::signs = [{"characters":[[0,99]]}]\n1\tDe', "outside the text"),
        ("1\tDe", '# annotator::layer::roles = [{"words":"1","parent":"x"}]\n1\tDe', "document lacks"),
        (BARE, "# sent_id = 1\n", "holds comments but no words"),
        pytest.param(BARE, "x\n" * 5001, "line 1: a sentence of more than 5000", id="long"),
        pytest.param(
            "1\tDe", '# annotator::layer::x = [{"a":' + "[" * 10**5 + "\n1\tDe", "damaged", id="deep"
        ),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(load, old, new, message):
    with pytest.raises(InputError, match=rf"in\.conllu.*{message}"):
        load(BARE.replace(old, new))
