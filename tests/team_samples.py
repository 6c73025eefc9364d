"""Small projects for the tests of teamwork."""

import shutil

from driver import write_jsonl

import annotator
from annotator.core.schema import get_layer
from annotator.store import chain_decisions, decisions
from annotator.store.chain_draft import NEW
from annotator.store.sheet import Sheet

TEXT = "Kim tried to leave, but Lee stayed, and she waited."


def span(words, text=TEXT):
    return text.index(words), text.index(words) + len(words)


def at(words, label="", text=TEXT, **more):
    return dict(zip(("start", "end"), span(words, text), strict=True), label=label, **more)


def chains(*groups, text=TEXT):
    return [{"mentions": [at(words, text=text) for words in group]} for group in groups]


def bring(project, person, text=TEXT, id="d1", **layers):
    fields = {"id": id, "lang": "en", "text": text, "layers": layers}
    path = write_jsonl(project.path.with_name("in.jsonl"), fields)
    annotator.import_documents(project, annotator.read(path), person)


def fork(project, name):
    return annotator.Project(shutil.copy(project.path, project.path.with_name(f"{name}.annotator")))


def sheet(project, person):
    return Sheet(project, project.entries()[0], person)


def add(project, person, words, label, layer="signs", parent=None):
    return decisions.add(sheet(project, person), get_layer(layer), (span(words),), label, parent)


def labelled(project, person, layer="signs"):
    view = sheet(project, person)
    items = [item for item in view.all_items(layer) if item.fragments and item.status == "accepted"]
    return [(item.quote(view.text), item.label) for item in items]


def suggest_chains(project, *groups):
    bring(
        project,
        "lead",
        coreference=[{"status": "suggested", "mentions": [at(words) for words in group]} for group in groups],
    )


def place_mention(project, person, words, beside=None):
    """Accept it as it is shown, or put it with another mention or, with "new", with none."""
    view, place = sheet(project, person), (span(words),)
    entity = beside if beside == NEW else view.entities("coreference").entity_of[(span(beside or words),)]
    chain_decisions.move(view, get_layer("coreference"), [place], entity)
