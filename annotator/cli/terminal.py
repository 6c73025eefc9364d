"""Progress bars and tables."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click
from tqdm import tqdm

from annotator.core.progress import Progress


@contextmanager
def progress_bar(delay: float = 1) -> Iterator[Progress]:
    """On standard error, and only on a terminal."""
    layout = "{desc} {percentage:3.0f}% {bar} {elapsed}"
    with tqdm(total=1, bar_format=layout, delay=delay, leave=False, disable=None, miniters=0) as bar:

        def report(message: str, share: float) -> None:
            bar.desc = message
            bar.update(share - bar.n)

        yield report


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """The first column to the left, the figures to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *rest in rows:
        click.echo("  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]))
