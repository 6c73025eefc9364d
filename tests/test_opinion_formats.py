"""Aspects in the formats that were not made for them."""

import pytest
from chain_samples import again, plain, save
from hypothesis import given, settings
from opinion_samples import outline, reviews

from annotator.core.items import Item


@pytest.mark.parametrize("name", ["jsonl", "alpino", "conllu", "conllup", "brat"])
@settings(max_examples=30)
@given(document=reviews())
def test_aspects_survive(name, document, tmp_path_factory):
    read = again(document, name, tmp_path_factory.mktemp("trip"))
    assert (read.text, outline(read)) == (document.text, outline(document))
    assert read.reviewed["aspects"] == document.reviewed["aspects"]


@pytest.mark.parametrize("name", ["conll2009", "conll2012"])
def test_a_format_without_room_says_so(name, tmp_path):
    document = plain("Fine soup")
    document.layers["aspects"] = [Item(id="a", fragments=((5, 9),))]
    assert any("aspects layer was left out" in note for note in save([document], name, tmp_path)[1])
