"""One small text, as the programs that people use would save it."""

import io
import zipfile

from PySide6.QtGui import QFont, QPdfWriter, QTextDocument, QTextDocumentWriter
from xlsxwriter import Workbook

PARAGRAPHS = [
    "Café Zoë",
    "The owner’s soup was cold, and the waiter, who had seen the whole thing from the door of the kitchen, "
    "shrugged and said that <b> & co had never complained about it in all their years of coming there.",
    "Nobody came back.",
]
TEXT = "\n\n".join(PARAGRAPHS)
HTML = (
    "<!DOCTYPE html><html><head><meta charset=utf-8><title>Menu</title><style>p {}</style></head><body>"
    "<h1>Caf&eacute; Zoë</h1>\n<p>The owner’s s<i>ou</i>p was cold, and the <b>waiter</b>, who had seen the\n"
    "  whole thing from the door of the kitchen, shrugged and said that &lt;b&gt; &amp; co had never\n"
    "complained about it in all their years of coming there.<p>Nobody <!-- ever -->came back.</body></html>"
)
RTF = (
    r"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fswiss\fcharset0 Arial;}}{\info{\title Menu}}"
    "\r\n"
    r"\pard\b Caf\'e9 Zo\u235?\b0\par The owner\rquote s " + PARAGRAPHS[1][12:] + r"\par\par "
    r'Nobody {\field{\*\fldinst{HYPERLINK "x.html"}}{\fldrslt{came}}} back.\par}'
)
ROWS = [
    ["id", "Genre", "Text", "stars"],
    ["r1", "review", 'The café, they say, is "fine"; I doubt it.', 4],
    ["r2", "blog", "=SUM(A1) is what the menu said.\nIt had <b> on it.", 2.5],
]
_WORD = (
    '<w:{0} xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">{1}</w:{0}>'
)


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text.replace("&", "&amp;").replace("<", "&lt;")}</w:t></w:r>'


def docx(body=None, footnotes=""):
    body = body or "".join(f"<w:p>{run(each[:6])}{run(each[6:])}</w:p><w:p/>" for each in PARAGRAPHS)
    return zipped(
        {
            "word/document.xml": _WORD.format("document", f"<w:body>{body}</w:body>"),
            "word/footnotes.xml": _WORD.format("footnotes", footnotes),
        }
    )


def _laid_out(html):
    document = QTextDocument()
    document.setDefaultFont(QFont("Source Serif Pro", 11))
    document.setHtml(html)
    return document


def save_odt(path, html=HTML):
    assert QTextDocumentWriter(str(path), b"odf").write(_laid_out(html))


def save_pdf(path, html=HTML):
    """Qt numbers the pages."""
    _laid_out(html).print_(QPdfWriter(str(path)))


def xlsx(**sheets):
    stream = io.BytesIO()
    with Workbook(stream, {"strings_to_formulas": False, "default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, cells in enumerate(rows):
                sheet.write_row(number, 0, cells)
    return stream.getvalue()
