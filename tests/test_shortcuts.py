import json
from importlib.resources import files

import pytest
import spacy

from annotator.syntax.installer import pipeline_path
from annotator.syntax.parser import pipeline

ODD = "Y'all ain't seen nothin' yet; there's 1,000 of them at http://example.org, and I've got that one."


@pytest.mark.parametrize("lang", ["en", "nl"])
def test_the_quickened_pipeline_analyses_as_the_stock_one_does(lang):
    lines = (files("annotator") / "resources" / "samples" / "sample.jsonl").read_text("utf-8").splitlines()
    texts = [ODD, *(json.loads(line)["text"] for line in lines)]

    def analyses(nlp):
        return [
            (word.text, word.lemma_, word.pos_, word.tag_, str(word.morph), word.dep_, word.head.i)
            for doc in nlp.pipe(texts)
            for word in doc
        ]

    assert analyses(pipeline(lang)) == analyses(spacy.load(pipeline_path(lang), exclude=["ner", "senter"]))


@pytest.mark.parametrize("lang", ["en", "nl"])
def test_even_the_rarest_labels_and_edits_can_be_spelt_out(lang):
    nlp = pipeline(lang)
    moves = [move.partition("-")[2] for move in nlp.get_pipe("parser").move_names]
    labels = [*nlp.get_pipe("tagger").labels, *(part for move in moves for part in move.split("||"))]
    assert [nlp.vocab.strings[nlp.vocab.strings[label]] for label in labels] == labels
    trees = getattr(nlp.get_pipe("lemmatizer"), "trees", [])
    assert all(trees[number] for number in range(len(trees)))
