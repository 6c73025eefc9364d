"""Documents with opinions for the format tests, and what must survive of them."""

from chain_samples import plain
from hypothesis import strategies as st
from msgspec.structs import replace

from annotator.core.items import Item, new_id
from annotator.core.opinions import POLARITIES

WORDS = ["soup", "cafe\u0301", "😀", "<b>", "&", "was", "NULL", "idee", "a|b", "#", "%20"]
CATEGORIES = ["", "Food-Quality", "Food-Style&Options", "LAPTOP#GENERAL", "price, or a|b 5%"]


@st.composite
def reviews(draw, polarities=(*POLARITIES, "conflict", ""), expressions=True):
    """Stacked and implicit targets, with expressions that have gaps."""
    lines = st.lists(st.sampled_from(WORDS), min_size=1, max_size=5).map(" ".join)
    document = plain(*draw(st.lists(lines, min_size=1, max_size=3)))
    items = []
    for sentence in document.sentences:
        words = st.integers(0, len(sentence.tokens) - 1)
        for _ in range(draw(st.integers(0, 3))):
            is_implicit = draw(st.booleans())
            polarity = draw(st.sampled_from(polarities))
            target = Item(
                id=new_id(),
                fragments=(sentence.span,) if is_implicit else sentence.fragments([draw(words)]),
                label=draw(st.sampled_from(CATEGORIES)),
                values=({"polarity": polarity} if polarity else {})
                | ({"implicit": True} if is_implicit else {}),
            )
            items.append(target)
            places = st.sets(words, min_size=1, max_size=3).map(sentence.fragments)
            for place in draw(st.lists(places, max_size=2, unique=True)) if expressions and polarity else ():
                label = draw(st.sampled_from(POLARITIES))
                items.append(Item(id=new_id(), fragments=place, label=label, parent=target.id))
    return replace(document, layers={"aspects": items}, reviewed={"aspects": [(0, len(document.text))]})


def outline(document, layer="aspects", places=True):
    """All of a layer but ids and times. Without `places`, words stand for offsets."""
    items = {item.id: item for item in document.layers.get(layer, [])}

    def own(item):
        where = item.fragments if places else item.quote(document.text)
        return where, item.label, sorted(item.values.items()), item.status, item.unsure, item.note

    return sorted(
        repr([own(items[id]) for id in (item.id, item.parent, item.target) if id in items])
        for item in items.values()
    )


def said(document, layer="aspects"):
    """Words, label and polarity."""
    return [
        (item.quote(document.text), item.label, item.values.get("polarity"))
        for item in document.layers[layer]
    ]
