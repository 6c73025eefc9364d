import subprocess
import sys

import pytest
from alpino_samples import brackets, document, odd_documents
from hypothesis import given

from annotator.core.sentences import ROOT, find_cycle
from annotator.formats.alpino import read, write
from annotator.syntax.alpino import phrase_tree
from annotator.syntax.alpino.nodes import is_full, leaves
from annotator.syntax.alpino.tags import dutch_root, split_particle, split_tag
from annotator.syntax.alpino.universal import dependencies
from annotator.syntax.parser import parse

RELS = """top -- hd su sup obj1 pobj1 obj2 se pc vc svp predc predm ld me obcomp mod det app hdf cmp body
    rhd whd cnj crd nucl sat tag dp dlink mwp"""
CATS = """top smain ssub sv1 svan inf ti oti ahi ppart ppres cp rel whrel whsub whq np pp ap advp detp conj
    du mwu"""
DUTCH = {
    "cluster and passive": (
        "Hooi/n/4/nsubj:pass moest=moeten/pv/4/aux "
        "worden/inf/4/aux:pass gekeerd=keren/vd/0/root ./let/4/punct",
        "[--/smain su#1:Hooi hd:moest [vc/inf su#1 hd:worden [vc/ppart obj1#1 hd:gekeerd]]] --:.",
    ),
    "name and control": (
        "Eva/name/3/nsubj Mol/name/1/flat probeerde=proberen/pv/0/root te/vz/5/mark fluiten/inf/3/xcomp",
        "[--/smain [su#1/mwu mwp:Eva mwp:Mol] hd:probeerde [vc/ti cmp:te [body/inf su#1 hd:fluiten]]]",
    ),
    "object control": (
        "Zij/pron/2/nsubj dwong=dwingen/pv/0/root hem/pron/2/obj te/vz/5/mark zwijgen/inf/2/xcomp",
        "[--/smain su:Zij hd:dwong obj1#1:hem [vc/ti cmp:te [body/inf su#1 hd:zwijgen]]]",
    ),
    "relative clause": (
        "de/lid/2/det geit/n/0/root die/betr/5/obj zij/pron/5/nsubj molk=melken/pv/2/acl:relcl",
        "[--/np det:de hd:geit [mod/rel rhd#1:die [body/ssub obj1#1 su:zij hd:molk]]]",
    ),
    "stranded preposition": (
        "Waar/waar/2/obl:arg wachtte=wachten/pv/0/root zij/pron/2/nsubj op/fin/1/case",
        "[--/whq whd#1:Waar [body/sv1 hd:wachtte su:zij [pc/pp obj1#1 hd:op]]]",
    ),
    "shared subject": (
        "Zij/pron/2/nsubj zong=zingen/pv/0/root en/en/4/cc danste=dansen/pv/2/conj",
        "[--/conj [cnj/smain su#1:Zij hd:zong] crd:en [cnj/smain su#1 hd:danste]]",
    ),
    "shared preposition": (
        "met/vz/2/case zout/n/0/root en/en/4/cc peper/n/2/conj",
        "[--/pp hd:met [obj1/conj cnj:zout crd:en cnj:peper]]",
    ),
    "gapping": (
        "Zij/pron/2/nsubj nam=nemen/pv/0/root thee/n/2/obj en/en/5/cc hij/pron/2/conj melk/n/5/orphan",
        "[--/conj [cnj/smain su:Zij hd#1:nam obj1:thee] crd:en [cnj/smain hd#1 su:hij obj1:melk]]",
    ),
    "copula": (
        "omdat/dat/4/mark zij/pron/4/nsubj erg/adj/4/advmod moe/adj/0/root was=zijn/pv/4/cop",
        "[--/cp cmp:omdat [body/ssub su:zij [predc/ap mod:erg hd:moe] hd:was]]",
    ),
    "direction": (
        "Maar/en/3/mark zij/pron/3/nsubj ging=gaan/pv/0/root naar/vz/5/case zolder/n/3/obl",
        "[--/du dlink:Maar [nucl/smain su:zij hd:ging [ld/pp hd:naar obj1:zolder]]]",
    ),
}


@pytest.mark.parametrize("name", DUTCH)
def test_dutch_constructions_there_and_back(name):
    words, expected = DUTCH[name]
    (sentence,) = document(words).sentences
    top = phrase_tree(sentence, "nl")
    assert brackets(top) == expected
    assert [(each.head, each.rel) for each in dependencies(top)] == [
        (each.head, each.rel) for each in sentence.tokens
    ]


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        (
            "en",
            "The keeper who fed the otters was praised",
            "[--/smain [su#1/np det:The hd:keeper [mod/rel rhd#2:who [body/ssub su#2 hd:fed "
            "[obj1/np det:the hd:otters]]]] hd:was [vc/ppart obj1#1 hd:praised]]",
        ),
        (
            "nl",
            "Hij rekent op een antwoord",
            "[--/smain su:Hij hd:rekent [pc/pp hd:op [obj1/np det:een hd:antwoord]]]",
        ),
    ],
)
def test_the_pipelines_parses(lang, text, expected):
    ((sentence,),) = parse([(text, 0)], lang)
    assert brackets(phrase_tree(sentence, lang)) == expected


def test_enhanced_dependencies_say_what_is_shared_until_a_correction():
    (sentence,) = document("oude/adj/2/amod kaas/n/0/root en/en/4/cc wijn/n/2/conj").sentences
    sentence.tokens[0].deps = "2:amod|4:amod"
    assert brackets(phrase_tree(sentence, "nl")).endswith("[cnj/np mod#1 hd:wijn]]")
    sentence.source = "corrected"
    assert brackets(phrase_tree(sentence, "nl")).endswith("cnj:wijn]")


def test_a_word_has_its_tag_in_parts():
    (sentence,) = document("Zij/pron/2/nsubj gaf=geven/pv/0/root op/fin/2/compound:prt").sentences
    assert dict(leaves(phrase_tree(sentence, "nl"))[1].attrib) == {
        **{
            "id": "3",
            "rel": "hd",
            "begin": "1",
            "end": "2",
            "word": "gaf",
            "lemma": "op_geven",
            "root": "geef_op",
        },
        **{
            "pos": "verb",
            "pt": "ww",
            "postag": "WW(pv,verl,ev)",
            "wvorm": "pv",
            "pvtijd": "verl",
            "pvagr": "ev",
        },
    }
    tag = split_tag("VNW|bez|det|stan|vol|1|mv|prenom|met-e|mv")
    assert (tag["getal"], tag["npagr"], split_tag("NN")) == ("mv", "mv", {})


def test_stems_and_particles():
    stems = {"lopen": "loop", "zetten": "zet", "wandelen": "wandel", "verhuizen": "verhuis", "gaan": "ga"}
    assert {verb: dutch_root(verb, "ww") for verb in stems} == stems
    verbs = ["op_bellen", "openen", "informeren", "uit_leveren", "overtuigen", "bijten"]
    assert [split_particle(verb.replace("_", ""), "") for verb in verbs] == verbs


def check(top, length):
    nodes = list(top.iter("node"))
    assert [leaf.get("begin") for leaf in leaves(top)] == [str(index) for index in range(length)]
    assert len({node.get("id") for node in nodes}) == len(nodes)
    for node in nodes:
        assert node.get("rel") in RELS.split()
        assert (node.get("cat") in CATS.split()) == (len(node) > 0)
        if len(node):
            assert int(node.get("begin")) == min(int(child.get("begin")) for child in node)
            assert int(node.get("end")) == max(int(child.get("end")) for child in node)
        elif node.get("word"):
            assert node.get("postag").startswith(f"{node.get('pt').upper()}(") and " " not in node.get("word")
        else:
            (full,) = (other for other in nodes if other.get("index") == node.get("index") and is_full(other))
            assert set(node.attrib) == {"id", "rel", "index", "begin", "end"}
            assert (node.get("begin"), node.get("end")) == (full.get("begin"), full.get("end"))


@given(odd_documents(3))
def test_any_acyclic_tree_gives_a_sound_one_and_back(doc):
    for sentence in doc.sentences:
        top = phrase_tree(sentence, doc.lang)
        check(top, len(sentence.tokens))
        tokens = dependencies(top)
        assert find_cycle(tokens) is None and all(token.rel for token in tokens)
        assert [token.rel for token in tokens if token.head == ROOT] == ["root"]


@pytest.mark.parametrize("rel", ["xcomp", "conj", "parataxis", "aux", "flat"])
@pytest.mark.parametrize("is_chain", [True, False])
def test_very_deep_and_very_wide_trees_can_be_read_back(rel, is_chain, tmp_path):
    doc = document(" ".join(f"ga/pv/{index if is_chain else min(index, 1)}/{rel}" for index in range(300)))
    write([doc], tmp_path)
    check(phrase_tree(next(read(tmp_path)).sentences[0], "nl"), 300)


def test_the_window_can_import_it():
    code = "import sys, annotator.syntax.alpino; sys.exit(bool({'spacy', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_word_retagged_as_a_verb_takes_the_form_that_its_auxiliary_asks_for():
    (sentence,) = document("Zij/pron/3/nsubj had=hebben/pv/3/aux gelijk/n/0/root").sentences
    sentence.tokens[2].upos, sentence.tokens[2].xpos = "VERB", ""
    assert brackets(phrase_tree(sentence, "nl")) == "[--/smain su#1:Zij hd:had [vc/ppart su#1 hd:gelijk]]"
