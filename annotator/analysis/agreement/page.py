"""The report as one HTML page that needs no other file and runs no script."""

from collections.abc import Callable, Iterator
from datetime import date
from importlib.resources import files

from lxml import etree

from annotator.analysis.agreement.display import (
    COLUMNS,
    LARGEST_MAP,
    heat,
    map_caption,
    row_texts,
    useful_columns,
)
from annotator.analysis.agreement.report import TOPICS, Agreement, Cell, Comparison, Estimate, Figure, Row
from annotator.core.version import VERSION
from annotator.core.wording import counted
from annotator.syntax.alpino.nodes import ILLEGAL

Element = etree._Element
Texts = Callable[[str], tuple[str, str]]
"""The name and the text of the document with a uid."""
_MOST_CASES = 25
"""Of each cell, so that the page stays small enough to mail."""
_CONTEXT = 70


def _tag(tag: str, *children: Element | str, **attributes: str) -> Element:
    """Strings become text, never markup. The attribute `look` is the class."""
    element = etree.Element(tag)
    for name, value in attributes.items():
        element.set("class" if name == "look" else name, ILLEGAL.sub(" ", value))
    last = None
    for child in children:
        if not isinstance(child, str):
            element.append(last := child)
        elif last is None:
            element.text = (element.text or "") + ILLEGAL.sub(" ", child)
        else:
            last.tail = (last.tail or "") + ILLEGAL.sub(" ", child)
    return element


def as_html(report: Agreement, project: str, texts: Texts) -> bytes:
    title = f"Agreement in {project}"
    style = (files("annotator") / "resources" / "report.css").read_text("utf-8")
    head = _tag(
        "head",
        _tag("meta", charset="utf-8"),
        _tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        *(_tag("title", title), _tag("style", style)),
    )
    sections = [
        _tag("section", *_section(report, comparison, f"c{number}", texts))
        for number, comparison in enumerate(report.comparisons)
    ]
    body = _tag(
        "body",
        *(_tag("h1", title), _tag("p", f"{report.scope}.", look="muted")),
        *(sections or [_tag("p", report.verdict())]),
        _tag("footer", f"Made with Annotator {VERSION} on {date.today().isoformat()}.", look="muted"),
    )
    page = _tag("html", head, body, lang="en")
    return etree.tostring(page, method="html", encoding="utf-8", doctype="<!DOCTYPE html>")


def _section(report: Agreement, comparison: Comparison, name: str, texts: Texts) -> Iterator[Element]:
    yield _tag("h2", comparison.title)
    yield _tag("div", *(_card(figure, comparison) for figure in comparison.headlines()), look="cards")
    yield _tag("p", comparison.verdict, " ", _tag("span", comparison.method, look="muted"))
    yield _tag("h3", "All figures")
    yield _tag("table", *_figure_rows(comparison), look="figures")
    yield _tag("h3", "Confusion", id=name)
    yield _tag("p", map_caption(report, comparison), look="muted")
    yield _tag("div", _heat_map(report, comparison, name), look="wide")
    mapped = [cell for cell in comparison.cells if max(cell.first, cell.second) < LARGEST_MAP]
    yield from _cases(report, comparison, mapped, name, texts)
    for breakdown, rows in comparison.breakdowns.items():
        if rows:
            summary = _tag("summary", f"By {breakdown}")
            yield _tag(
                "details",
                summary,
                _breakdown(breakdown, rows, comparison.finds),
                **({"open": ""} if len(rows) <= 45 else {}),
            )


def _bar(estimate: Estimate) -> Element:
    """The interval on a track from 0 to 1."""
    if estimate.value is None:
        return _tag("div", look="track")
    value, low, high = (
        100 * min(1, max(0, estimate.value if each is None else each))
        for each in (estimate.value, estimate.low, estimate.high)
    )
    band = _tag("i", style=f"left:{low:.1f}%;width:{high - low:.1f}%")
    return _tag("div", band, _tag("b", style=f"left:{value:.1f}%"), look="track")


def _card(figure: Figure, comparison: Comparison) -> Element:
    return _tag(
        "div",
        _tag("div", f"{TOPICS[figure.topic]} · {figure.title}", look="caption"),
        _tag("div", _tag("strong", figure.shown), " ", _tag("span", figure.interval, look="muted")),
        _bar(figure.estimate),
        _tag("div", comparison.counts.beside(figure.topic), look="caption"),
        _tag("p", figure.meaning),
        look="card",
    )


def _figure_rows(comparison: Comparison) -> Iterator[Element]:
    for topic, figures in comparison.by_topic().items():
        counts = _tag("span", comparison.counts.beside(topic), look="muted")
        yield _tag("tr", _tag("th", f"{TOPICS[topic]} ", counts, colspan="4"))
        for figure in figures:
            value, interval = _tag("td", _tag("b", figure.shown)), _tag("td", figure.interval, look="muted")
            yield _tag("tr", _tag("td", figure.title), value, interval, _tag("td", figure.meaning))


def _heat_map(report: Agreement, comparison: Comparison, name: str) -> Element:
    labels, grid, opacity = comparison.labels, report.grid(comparison), heat(comparison.cells)
    shown = range(min(len(labels), LARGEST_MAP))

    def square(row: int, column: int) -> Element:
        if not (cell := grid.get((row, column))):
            return _tag("td")
        link = _tag("a", f"{cell.count:,}", href=f"#{name}-{cell.first}-{cell.second}")
        shade = f"rgb(var(--{'same' if row == column else 'other'})/{opacity[cell.first, cell.second]:.2f})"
        return _tag("td", link, style=f"background:{shade}", title=f"{labels[row]} / {labels[column]}")

    heading = _tag("tr", _tag("th"), *(_tag("th", _tag("span", labels[column])) for column in shown))
    rows = (_tag("tr", _tag("th", labels[row]), *(square(row, column) for column in shown)) for row in shown)
    return _tag("table", heading, *rows, look="heat")


def _cases(
    report: Agreement, comparison: Comparison, cells: list[Cell], name: str, texts: Texts
) -> Iterator[Element]:
    quoted = {}
    # In the order of the documents, so that each text is read once.
    for number in sorted({number for cell in cells for number in cell.instances[:_MOST_CASES]}):
        instance = comparison.instances[number]
        document, text = texts(report.documents[instance.document])
        quoted[number] = _excerpt(text, instance.place[1]), f"{report.caption(instance)} · {document}"
    for cell in cells:
        title = f"{comparison.labels[cell.first]} / {comparison.labels[cell.second]}"
        more = f", of which the first {_MOST_CASES}" if len(cell.instances) > _MOST_CASES else ""
        lines = (
            _tag("li", before, _tag("mark", words), after, _tag("div", caption, look="caption"))
            for (before, words, after), caption in (quoted[number] for number in cell.instances[:_MOST_CASES])
        )
        yield _tag(
            "div",
            _tag(
                "h4",
                f"{title} · {counted(len(cell.instances), 'case')}{more} ",
                _tag("a", "Close", href=f"#{name}"),
            ),
            _tag("ul", *lines),
            look="cases",
            id=f"{name}-{cell.first}-{cell.second}",
        )


def _excerpt(text: str, fragments: tuple[tuple[int, int], ...]) -> tuple[str, str, str]:
    start, end = (fragments[0][0], fragments[-1][1]) if fragments else (0, 0)
    words = " … ".join(text[first:last] for first, last in fragments)
    return (
        "…" * (start > _CONTEXT) + text[max(0, start - _CONTEXT) : start],
        words[: 3 * _CONTEXT] + "…" * (len(words) > 3 * _CONTEXT),
        text[end : end + _CONTEXT] + "…" * (end + _CONTEXT < len(text)),
    )


def _breakdown(name: str, rows: list[Row], finds: bool) -> Element:
    columns = useful_columns(rows, finds=finds)
    lines = [_tag("tr", _tag("th", name.capitalize()), *(_tag("th", COLUMNS[column]) for column in columns))]
    for row in rows:
        texts = row_texts(row)
        lines.append(_tag("tr", _tag("td", row.name), *(_tag("td", texts[column]) for column in columns)))
    return _tag("div", _tag("table", *lines, look="rows"), look="wide")
