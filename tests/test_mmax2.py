import shutil

import pytest
from chain_samples import LAYER, again, chains, links, mention, outline

from annotator.core.errors import InputError, InputWarning
from annotator.jobs.reading import read

TEXT = (
    "Els kocht een kano met rode strepen . Ze is misschien roeister . De peddel ontbrak , die van Jo niet ."
)
MARKABLES = """<markable id="markable_1" span="word_1" head="Els" ref="empty" comment="wie?"/>
<markable id="markable_2" span="word_3..word_4,word_6..7"/>
<markable id="markable_3" span="word_9" ref="markable_1" type="ident" mod="no" level="reference"/>
<markable id="markable_4" span="word_12" ref="markable_3" type="pred" mod="yes"/>
<markable id="markable_5" span="word_14..word_15" ref="markable_2" type="bridge"/>
<markable id="markable_6" span="word_18..word_20" ref="markable_5" type="ident" level="sense"/>"""
CHAINS = [["Els", "Ze"], ["een kano … rode strepen"], ["roeister"], ["De peddel", "die van Jo"]]
PROJECT, PATHS, WORDS, LEVEL = (
    "kano.mmax",
    "common_paths.xml",
    "Basedata/kano_words.xml",
    "Markables/kano_np_level.xml",
)


@pytest.fixture
def corpus(tmp_path):
    words = "\n".join(f'<word id="word_{n}">{word}</word>' for n, word in enumerate(TEXT.split(), 1))
    spans = ("word_1..word_8", "word_9..word_13", "word_9..word_13")
    files = {
        PROJECT: "<mmax_project>\n<words>kano_words.xml</words></mmax_project>",
        PATHS: """<common_paths><basedata_path>basedata\\</basedata_path>
            <markable_path>Markables/</markable_path>
            <annotations><level name="np">$_np_level.xml</level>
            <level name="sentence">$_sentence_level.xml</level></annotations></common_paths>""",
        WORDS: f'<!DOCTYPE words SYSTEM "words.dtd"><words>{words}</words>',
        LEVEL: f'<markables xmlns="www.eml.org/NameSpaces/np">{MARKABLES}</markables>',
        "Markables/kano_sentence_level.xml": "<markables>"
        + "".join(f'<markable id="markable_{n}" span="{span}"/>' for n, span in enumerate(spans))
        + "</markables>",
        "Schemes/np_scheme.xml": "<annotationscheme/>",
    }
    folder = tmp_path / "corpora" / "kano"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_folder_in_the_style_of_corea_gives_chains_links_and_flags(corpus):
    [document] = read(corpus.parent)
    assert (document.id, document.text, document.lang, chains(document)) == ("kano", TEXT, "nl", CHAINS)
    assert [len(sentence.tokens) for sentence in document.sentences] == [8, 5, 9]
    assert links(document) == {("roeister", "predicative", "Ze"), ("De peddel", "bridge", CHAINS[1][0])}
    flagged = {
        item.label or item.quote(TEXT): item.values["flags"]
        for item in document.layers[LAYER]
        if "flags" in item.values
    }
    assert flagged == {"predicative": ["modality"], "die van Jo": ["sense"]}
    els = mention(document, "Els")
    assert (els.note, els.values) == ("wie?", {"entity": {"head_word": "Els"}})
    assert document.reviewed == {LAYER: [(0, len(TEXT))]}


def test_it_goes_on_to_corefud_whole(corpus, tmp_path):
    [document] = read(corpus / PROJECT)
    assert outline(again(document, "conllu", tmp_path)) == outline(document)


def test_sets_make_chains_and_several_antecedents_do_not(corpus):
    edit(corpus / LEVEL, 'ref="empty"', 'coref_class="set_0"')
    edit(corpus / LEVEL, 'ref="markable_1"', 'Coref_Class="set_0"')
    edit(corpus / LEVEL, 'ref="markable_5"', 'ref="markable_5;markable_2"')
    [document] = read(corpus)
    assert chains(document) == [*CHAINS[:3], ["De peddel"], ["die van Jo"]]
    assert ("die van Jo", "split-antecedent", "De peddel") in links(document)


def test_words_that_count_themselves_give_sentences(corpus):
    edit(corpus / PATHS, '<level name="sentence">$_sentence_level.xml</level>', "")
    edit(corpus / WORDS, '"word_14"', '"word_14" alppos="0"')
    assert [len(sentence.tokens) for sentence in read(corpus)[0].sentences] == [13, 9]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (LEVEL, "word_12", "word_99", "line 4: this markable is left out"),
        (LEVEL, 'ref="markable_3"', 'ref="markable_9"', "line 4: ref is left out: there is no markable_9"),
        (LEVEL, "word_12", "word_9", "line 4: an earlier markable has the same words"),
        (PATHS, "$_sentence", "$_phrase", "line 4: the level sentence is left out"),
        (PATHS, '"sentence"', '"chunk"', "the level chunk is left out: it holds no coreference"),
    ],
)
def test_what_is_left_out_gets_a_warning(corpus, name, old, new, message):
    edit(corpus / name, old, new)
    with pytest.warns(InputWarning, match=message):
        assert chains(read(corpus)[0])[0] == CHAINS[0]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (PROJECT, "kano_words", "gone", "kano.mmax, line 2: the project needs .*gone.xml"),
        (PROJECT, "kano_words.xml", "", "names no file of words"),
        (PROJECT, "kano_words.xml", "../common_paths.xml", "MMAX2 has <words> here"),
        (PROJECT, "kano_words.xml", "../../../other_words.xml", "line 2: .* lies outside the corpus"),
        (PATHS, "Markables/", "../../", "lies outside the corpus"),
        (WORDS, '"word_3"', '"word_2"', "kano_words.xml, line 3: the word's id 'word_2'"),
        (WORDS, 'SYSTEM "words.dtd"', '[<!ENTITY e "x">]', "entities of its own"),
        (LEVEL, 'id="markable_2"', 'id="markable_1"', "line 2: an earlier markable has the id"),
        (LEVEL, 'head="Els"', 'head="Els', "np_level.xml, line 1: this is not well-formed"),
    ],
)
def test_a_fault_is_named(corpus, name, old, new, message):
    edit(corpus / name, old, new)
    with pytest.raises(InputError, match=message):
        read(corpus / PROJECT)


def test_a_link_to_a_file_outside_the_corpus_is_not_followed(corpus, tmp_path):
    (corpus / WORDS).rename(tmp_path / "words.xml")
    (corpus / WORDS).symlink_to(tmp_path / "words.xml")
    with pytest.raises(InputError, match="outside the corpus"):
        read(corpus / PROJECT)


def test_a_part_alone_points_to_the_project_file(corpus):
    with pytest.raises(InputError, match=r"Choose its \.mmax file"):
        read(corpus / WORDS)


def test_a_public_corpus(corpora, tmp_path):
    shutil.unpack_archive(corpora / "data/format-samples/mmax2-nc.tar.xz", tmp_path)
    found = [chain for document in read(tmp_path) for chain in chains(document)]
    # Of its 170 markables, 49 point at none.
    assert (sum(map(len, found)), len(found)) == (170, 49)
