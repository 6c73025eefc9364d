"""The same small text with work on any layer: the built-in ones, and a project's own of each shape."""

from driver import mark, write_jsonl

import annotator
from annotator.core.items import with_status
from annotator.core.schema import builtin_layers
from annotator.store.sheet import Sheet

TEXT = "It rained.\r\n\r\n😀 Kim sold teh cafe\u0301, because she needed the money."
LAST = TEXT.index("😀"), len(TEXT)
OWN = ("span", "relation", "chain", "document")
LAYERS = (*builtin_layers(), *OWN)
CAFE = "teh cafe\u0301"


def at(words, label="", **more):
    return mark(TEXT, words, label, **more)


def work(layer, *, differs=False):
    """In JSON Lines. With `differs`, as someone has it who disagrees on one point."""

    def either(one, other):
        return other if differs else one

    chains = [
        {"mentions": [at("Kim"), *either([at("she")], [])]},
        {"mentions": [at(CAFE), *either([], [at("she")])]},
    ]
    arguments = [at("Kim", "Arg0"), at(CAFE, either("Arg1", "Arg2"))]
    reason = "because she needed the money."
    return {
        "signs": [at(", because", either("SSEV", "CEV"))],
        "clauses": [at(reason[:-1], either("verbal", "cleft"))],
        "roles": [at("sold", "sell.01", arguments=arguments)],
        "coreference": chains,
        "aspects": [
            at(
                CAFE,
                either("Food-Quality", "Food-Prices"),
                polarity="negative",
                opinions=[at("sold", "negative")],
            )
        ],
        "discourse": [at(f"😀 Kim sold {CAFE},", "nucleus"), at(reason, either("S-cause", "S-condition"))],
        "span": [at("Kim", "PER"), at(CAFE, either("ORG", "LOC"))],
        "relation": [
            at("Kim", "PER", links=[{"target": "sold", "label": either("parts with", "buys")}]),
            at(CAFE, "ORG", id="sold"),
        ],
        "chain": chains,
        "document": [{"label": either("trade: <b>", "weather")}],
    }[layer]


def suggested(entries, confidence=0.95):
    proposal = {"status": "suggested", "model": "theirs", "confidence": confidence}
    return [
        {
            name: suggested(value, confidence) if isinstance(value, list) else value
            for name, value in each.items()
        }
        | proposal
        for each in entries
    ]


def document(layer, entries=None, id="d1", **more):
    layers = {layer: work(layer) if entries is None else entries}
    return {"id": id, "lang": "en", "text": TEXT, "layers": layers, **more}


def take_in(project, person, *documents):
    path = write_jsonl(project.path.with_name("in.jsonl"), *documents)
    return annotator.import_documents(project, annotator.read(path), person)


def said(items, text, status="accepted"):
    """Each item of that status in words: its own, its label, and those of what it hangs from and leads to."""
    standing = {item.id: item for item in with_status(items, "accepted", "suggested", status)}

    def words(id):
        item = standing.get(id)
        if item and not (item.fragments or item.parent):
            return " + ".join(each.quote(text) for each in standing.values() if each.parent == id)
        return item.quote(text) if item else ""

    return sorted(
        (item.quote(text), item.label, words(item.parent), words(item.target))
        for item in standing.values()
        if item.status == status and (item.fragments or item.parent)
    )


def shown(project, layer, person, status="accepted", number=0):
    sheet = Sheet(project, project.entries()[number], person)
    return said(sheet.all_items(layer), sheet.text, status)


def respelt(lines, old, new):
    return sorted(tuple(cell.replace(old, new) for cell in line) for line in lines)
