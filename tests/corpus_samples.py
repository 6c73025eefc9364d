"""Documents with every shape of layer, for the formats of other annotation tools."""

from chain_samples import plain
from hypothesis import strategies as st
from msgspec.structs import replace

from annotator.core.definitions import new_layer
from annotator.core.items import Item, new_id
from annotator.core.schema import builtin_layers

WORDS = ["soup", "cafe\u0301", "😀", "<b>", "&", "_", "*", "a|b", "#Text=", "[1]", "->", "\\t", ";", '"']
LABELS = ["PER", "a b", "*", "_", "x|y[2]", "a->b;c\\", "<b>😀", "7"]
VALUES = st.dictionaries(
    st.sampled_from(["kind", "score", "sure"]), st.sampled_from(["a|b", "😀_", 3, 0.5, True]), max_size=2
)
ODD_VALUES = st.dictionaries(
    st.sampled_from(["kind", "begin", "two words", "value"]),
    st.sampled_from(["3", "true", "", None, ["a", "b"], {"x": 1}, "a\nb", "\x01"]),
    max_size=2,
)
DEFINITIONS = {
    layer.name: layer
    for layer in (
        new_layer("Named entity", "span", ["PER", "unused"]),
        new_layer("Kin", "relation"),
        new_layer("Topics", "chain"),
        new_layer("Frames", "predicate"),
        new_layer("Register", "document"),
    )
}


@st.composite
def corpora(draw, *, extras=False, labels=LABELS):
    """With `extras` there are also gaps, notes, suggestions and fields that only the record can hold."""
    lines = st.lists(st.sampled_from(WORDS), min_size=1, max_size=5).map(" ".join)
    document = plain(*draw(st.lists(lines, min_size=1, max_size=3)))
    tokens = [token for sentence in document.sentences for token in sentence.tokens]
    runs = st.lists(st.sampled_from(tokens), min_size=1, max_size=2).map(
        lambda two: ((min(each.start for each in two), max(each.end for each in two)),)
    )
    gapped = st.sampled_from(document.sentences).flatmap(
        lambda each: st.sets(st.integers(0, len(each.tokens) - 1), min_size=1).map(each.fragments)
    )
    places = st.one_of(runs, gapped) if extras else runs

    def item(choices, has_values=True, **fields):
        if extras:
            fields |= {"note": draw(st.sampled_from(["", "why?\nso"])), "unsure": draw(st.booleans())}
            fields |= {"status": draw(st.sampled_from(["accepted", "suggested"]))}
        values = draw(ODD_VALUES if extras else VALUES) if has_values or extras else {}
        return Item(id=new_id(), label=draw(st.sampled_from(choices)), **({"values": values} | fields))

    def spans(choices, has_values=True, **fields):
        found = draw(st.lists(places, max_size=3))
        return [item(choices, has_values, fragments=each, **fields) for each in found]

    def links(ends, choices):
        pairs = st.lists(st.tuples(st.sampled_from(ends), st.sampled_from(ends)), max_size=2)
        return [item(choices, parent=one.id, target=other.id) for one, other in (draw(pairs) if ends else ())]

    def with_parts(tops, choices):
        return [each for top in tops for each in (top, *spans(choices, False, parent=top.id))]

    def chains(choices):
        heads = [Item(id=new_id()), Item(id=new_id())]
        mentions = [
            item([""], False, fragments=each, parent=draw(st.sampled_from(heads)).id)
            for each in draw(st.lists(places, max_size=4, unique_by=lambda each: (each[0][0], each[-1][1])))
        ]
        used = [each for each in heads if any(mention.parent == each.id for mention in mentions)]
        return [*used, *mentions, *links(mentions, choices)]

    kin = spans([*labels, ""])
    opinion = {"polarity": "positive", "implicit": True}
    layers = {
        "signs": spans(list(builtin_layers()["signs"].labels)[:3]),
        "roles": with_parts(spans(["sell.01", "dummy"], False), ["Arg0", "ArgM-TMP", "C-Arg1"]),
        "coreference": chains(["bridge", "bound"]),
        "aspects": with_parts(spans(["Food-Quality", ""], values=opinion), ["negative", "positive"]),
        "discourse": spans(list(builtin_layers()["discourse"].labels)[:3]),
        "sentiment": spans(["positive"]),
        "named-entity": spans([*labels, ""]),
        "kin": kin + links(kin, [*labels, ""]),
        "topics": chains(labels),
        "frames": with_parts(spans([*labels, ""]), labels),
        "register": [item(labels, fragments=((0, len(document.text)),))],
    }
    reviewed = {name: [document.sentences[0].span] for name in layers}
    return replace(
        document, layers=layers, reviewed=reviewed, definitions=DEFINITIONS, meta={"genre": "a <b>"}
    )
