"""The commands that define layers and rename labels."""

import json
from pathlib import Path
from typing import Any

import click

import annotator as api
from annotator.cli.options import (
    PATH,
    json_option,
    layer_option,
    output_option,
    project_argument,
    report_written,
    undo_option,
)
from annotator.cli.terminal import print_table
from annotator.core.definitions import SHAPES
from annotator.core.schema import builtin_layers
from annotator.core.wording import counted


@click.group()
def layer() -> None:
    """Define layers of your own; rename and merge labels."""


@layer.command("list")
@project_argument
@json_option
def list_layers(project: Path, as_json: bool) -> None:
    """List a project's layers."""
    with api.Project(project) as opened:
        listed: list[dict[str, Any]] = [
            {
                "name": each.name,
                "title": each.title,
                "shape": SHAPES.get(each.shape, each.shape),
                "own": each.name not in builtin_layers(),
                "labels": list(each.labels),
                "relations": list(each.link_labels),
            }
            for each in opened.layers().values()
        ]
    if as_json:
        click.echo(json.dumps({"layers": listed}))
        return
    rows = [["name", "title", "shape", "labels", ""]]
    for each in listed:
        labels = len(each["labels"]) + len(each["relations"])
        rows.append([each["name"], each["title"], each["shape"], f"{labels:,}", "own" * each["own"]])
    print_table(rows)


@layer.command()
@project_argument
@click.argument("file", type=PATH)
@undo_option
def define(project: Path, file: Path, annotator: str) -> None:
    """Add or change a layer, from a TOML file. The project is created if need be."""
    definition = api.read_layer(file)
    with api.Project(project, create=True) as opened:
        verb = "Changed" if definition.name in opened.layers() else "Defined"
        saved = api.define_layer(opened, definition, annotator)
    click.echo(
        f"{verb} the layer {saved.name}, with {counted(len(saved.labels) + len(saved.link_labels), 'label')}."
    )


@layer.command()
@project_argument
@layer_option
@output_option
def save(project: Path, layer: str, output: Path) -> None:
    """Write a layer's definition as a TOML file."""
    with api.Project(project) as opened:
        api.write_layer(opened.layer(layer), output)
    report_written(output, [])


@layer.command()
@project_argument
@click.argument("old", nargs=-1, required=True)
@click.option("--to", "new", required=True, help="The new name, or the label to merge into.")
@layer_option
@undo_option
def rename(project: Path, old: tuple[str, ...], new: str, layer: str, annotator: str) -> None:
    """Rename a label, or merge labels, in everyone's work."""
    with api.Project(project) as opened:
        count = api.rename_labels(opened, layer, dict.fromkeys(old, new), annotator)
    click.echo(f"Renamed {', '.join(old)} to {new}, in {counted(count, 'annotation')}.")


@layer.command()
@project_argument
@layer_option
@undo_option
def remove(project: Path, layer: str, annotator: str) -> None:
    """Remove a layer of your own, with everyone's work on it."""
    with api.Project(project) as opened:
        api.remove_layer(opened, layer, annotator)
    click.echo(f"Removed the layer {layer}. Undo in the window brings it back.")


COMMANDS = (layer,)
