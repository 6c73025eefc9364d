"""Documents with chains for the format tests, and what must survive of them."""

import re

from hypothesis import strategies as st
from msgspec.structs import replace

import annotator
from annotator.core.chains import clusters, is_link, is_mention
from annotator.core.documents import Document
from annotator.core.items import Item, Suggestion
from annotator.core.sentences import ROOT, Sentence, Token
from annotator.formats import FORMATS

LAYER = "coreference"


def plain(*lines, id="d"):
    """A sentence a line, each word hanging from the last."""
    text, sentences = "", []
    for line in lines:
        words = list(re.finditer(r"\S+", line))
        tokens = [
            Token(len(text) + word.start(), len(text) + word.end(), word[0], head=len(words) - 1, rel="dep")
            for word in words
        ]
        tokens[-1].head, tokens[-1].rel = ROOT, "root"
        sentences.append(Sentence(tokens))
        text += line + " "
    return Document(
        id=id, text=text[:-1], lang="en", sentences=sentences, reviewed={LAYER: [(0, len(text) - 1)]}
    )


def add(document, chain, *phrases, **fields):
    """A mention of these words, whose id is its first phrase."""
    items = document.layers.setdefault(LAYER, [])
    if not any(item.id == chain for item in items):
        items.insert(0, Item(id=chain))
    spans = tuple(re.search(re.escape(phrase), document.text).span() for phrase in phrases)
    items.append(Item(id=phrases[0], fragments=spans, parent=chain, **fields))


def mention(document, words):
    return next(item for item in document.layers[LAYER] if item.quote(document.text) == words)


def change(document, words, **changes):
    """Without changes, the mention goes, and its links with it."""
    old = mention(document, words)
    items = document.layers[LAYER]
    if changes:
        items[items.index(old)] = replace(old, **changes)
    else:
        items[:] = [item for item in items if old.id not in (item.id, item.parent, item.target)]


def chains(document):
    return [
        [Item(id="", fragments=place).quote(document.text) for place in chain]
        for chain in clusters(document.layers[LAYER])
    ]


def links(document):
    words = {item.id: item.quote(document.text) for item in document.layers[LAYER]}
    return {
        (words[each.parent], each.label, words[each.target])
        for each in document.layers[LAYER]
        if is_link(each)
    }


def outline(document):
    """All of the layer but its ids. A chain is known by its first mention."""
    items = document.layers.get(LAYER, [])
    names = {item.id: item.fragments for item in items}
    for item in sorted(filter(is_mention, items), key=lambda item: item.fragments, reverse=True):
        names[item.parent] = item.fragments
    return sorted(
        repr(
            (
                names[item.id],
                names.get(item.parent),
                names.get(item.target),
                replace(item, id="", parent="", target=""),
            )
        )
        for item in items
    )


def save(documents, name, folder):
    path = folder / f"out{FORMATS[name].suffixes[0]}"
    return path, FORMATS[name].write(documents, path)


def again(document, name, folder):
    path, _ = save([document], name, folder)
    [read] = annotator.read(path, lang=document.lang or "en")
    return read


@st.composite
def chained_documents(draw, rich=True):
    """Nested, crossing and discontinuous mentions; if `rich`, also parts of words, links and all fields."""
    sizes = draw(st.lists(st.integers(1, 6), min_size=1, max_size=3))
    document = plain(*(" ".join(["ab", "(", "c|d", "e-f", "gh", ")"][:size]) for size in sizes))
    tokens = [token for sentence in document.sentences for token in sentence.tokens]
    edges = st.lists(st.integers(0, len(tokens)), min_size=2, max_size=6, unique=True).map(sorted)
    places = [
        tuple(
            (tokens[first].start, tokens[end - 1].end)
            for first, end in zip(cuts[::2], cuts[1::2], strict=False)
        )
        for cuts in draw(st.lists(edges, min_size=1, max_size=8))
    ]
    extras = [{}]
    if rich:
        places += draw(st.lists(st.sampled_from([((0, 1),), ((1, 2),)])))
        extras += [{}, {"note": "a|b\n"}, {"values": {"flags": ["time"]}}, {"unsure": True}]
    suggested = {"status": "suggested", "suggestion": Suggestion("m", 0.5)}
    mentions = [
        Item(
            id=f"m{number}",
            fragments=place,
            parent=draw(st.sampled_from("xyz")),
            **draw(st.sampled_from(extras + [suggested] * rich)),
        )
        for number, place in enumerate(dict.fromkeys(places))
    ]
    accepted = {item.parent for item in mentions if item.status == "accepted"}
    items = [
        Item(
            id=name,
            label=draw(st.sampled_from(["", "Ann <&>"][: 1 + rich])),
            status="accepted" if name in accepted else "suggested",
        )
        for name in sorted({item.parent for item in mentions})
    ]
    ends = st.sampled_from([item.id for item in mentions])
    labels = st.sampled_from(["bridge", "bridge", "bound", "predicative", "split-antecedent"])
    items += mentions
    for number, (one, other, label) in enumerate(
        draw(st.lists(st.tuples(ends, ends, labels), unique=True, max_size=5 * rich))
    ):
        if one != other:
            items.append(
                Item(id=f"l{number}", parent=one, target=other, label=label, **draw(st.sampled_from(extras)))
            )
    document.layers[LAYER] = items
    return document
