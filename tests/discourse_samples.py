"""Trees written as `[S-cause Since it rained,] [nucleus we left.]`."""

import re

from annotator.core.discourse import tree_of


def unmark(marked):
    """The text, and the items as JSON Lines has them."""
    text, opened, items = "", [], []
    for piece in re.split(r"(\[[\w-]+ |\])", marked):
        if piece.startswith("["):
            items.append({"start": len(text), "label": piece[1:-1]})
            opened.append(items[-1])
        elif piece == "]":
            opened.pop()["end"] = len(text)
        else:
            text += piece
    return text, items


def document(marked, **more):
    text, items = unmark(marked)
    return {"text": text, "lang": "en", "layers": {"discourse": items}, **more}


def bracketed(text, sentence, items):
    def shown(node):
        return f"[{node.label} {' '.join(map(shown, node.children)) or text[node.start : node.end]}]"

    tree = tree_of(sentence, items)
    return " ".join(map(shown, tree.children or [tree]))


def places(items):
    """Of items in JSON Lines."""
    return sorted((item["start"], item["end"], item["label"]) for item in items)
