"""What the window paints, as SVG and PDF: cropped, on white, and with its words as text."""

import re
from base64 import b64encode
from collections.abc import Callable
from math import ceil
from pathlib import Path
from typing import NamedTuple

import font_source_sans_pro
import font_source_serif_pro
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QBitmap,
    QFontMetricsF,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QRegion,
)

from annotator.core.errors import AnnotatorError
from annotator.formats.files import writing
from annotator.gui import theme

SUFFIXES = (".pdf", ".svg")
_DPI = 96
_SLACK, _MARGIN = 60, 3
"""In pixels: how far a picture may stick out of its size, and what is left around it."""
_LONGEST_SIDE = 8_000
_FAMILIES = {
    theme.SANS: (font_source_sans_pro, "Calibri, Carlito, Helvetica, Arial, 'Liberation Sans', sans-serif"),
    theme.SERIF: (font_source_serif_pro, "'Times New Roman', Times, 'Liberation Serif', serif"),
}
"""Each with its package, and with substitutes that are not much wider."""


class Picture(NamedTuple):
    size: QSizeF
    paint: Callable[[QPainter], object]


class Figure:
    def __init__(self, picture: Picture, title: str) -> None:
        self._paint, self._title = picture.paint, title
        self.box = QRectF(0, 0, picture.size.width(), picture.size.height()).adjusted(
            -_SLACK, -_SLACK, _SLACK, _SLACK
        )
        scale = min(1, _LONGEST_SIDE / max(self.box.width(), self.box.height()))
        # Only painting it tells where the ink ends.
        blank = self.image(scale).createMaskFromColor(0xFFFFFFFF)
        ink = QRectF(QRegion(QBitmap.fromImage(blank)).boundingRect())
        corner = self.box.topLeft() + ink.topLeft() / scale
        self.box = QRectF(corner, ink.size() / scale).adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)

    def _draw_on(self, device: QPaintDevice, scale: float = 1) -> None:
        with QPainter(device) as painter, theme.on_white():
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(scale, scale)
            painter.translate(-self.box.topLeft())
            painter.fillRect(self.box, Qt.GlobalColor.white)
            self._paint(painter)

    def image(self, ratio: float) -> QImage:
        image = QImage(
            ceil(self.box.width() * ratio), ceil(self.box.height() * ratio), QImage.Format.Format_RGB32
        )
        image.fill(Qt.GlobalColor.white)
        image.setDevicePixelRatio(max(1, ratio))
        self._draw_on(image, min(1, ratio))
        return image

    def as_pdf(self) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setTitle(self._title)
        writer.setCreator("Annotator")
        writer.setResolution(_DPI)
        points = QSizeF(*(ceil(side * 72 / _DPI) for side in (self.box.width(), self.box.height())))
        writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
        writer.setPageMargins(QMarginsF())
        self._draw_on(writer)
        return bytes(buffer.data().data())

    def as_svg(self) -> bytes:
        from PySide6.QtSvg import QSvgGenerator

        buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setResolution(_DPI)
        generator.setSize(size := self.box.size().toSize())
        generator.setViewBox(QRectF(0, 0, size.width(), size.height()))
        self._draw_on(generator)
        return _portable(bytes(buffer.data().data()), self._title)

    def save(self, path: Path) -> None:
        if (suffix := path.suffix.lower()) not in SUFFIXES:
            raise AnnotatorError(f"{path} cannot be written. Choose a name that ends in .pdf or .svg.")
        data = self.as_pdf() if suffix == ".pdf" else self.as_svg()
        with writing(path) as stream:
            stream.write(data)


def _portable(svg: bytes, title: str) -> bytes:
    """With its fonts for the viewers that use them, and each word in its own place for those that do not."""
    from lxml import etree

    from annotator.syntax.alpino.nodes import ILLEGAL

    root = etree.fromstring(ILLEGAL.sub("\ufffd", svg.decode()).encode())
    space, faces = f"{{{root.nsmap[None]}}}", set[tuple[str, bool]]()
    for text in root.iter(f"{space}text"):
        family, is_bold = text.get("font-family", "").strip("'\""), int(text.get("font-weight", "400")) > 500
        if family in _FAMILIES and text.text:
            faces.add((family, is_bold))
            face = theme.font(
                round(float(text.get("font-size", "16"))), bold=is_bold, serif=family == theme.SERIF
            )
            metrics, line, left = QFontMetricsF(face), text.text.rstrip(), float(text.get("x", "0"))
            text.text = None
            text.set("text-anchor", "middle")
            for word in re.finditer(r"\S+|\s+", line):
                middle = left + sum(metrics.horizontalAdvance(line[:edge]) for edge in word.span()) / 2
                etree.SubElement(text, f"{space}tspan", x=f"{middle:.2f}").text = word[0]
            text.set("font-family", f"'{family}', {_FAMILIES[family][1]}")
    for element in list(root.iter(f"{space}g", f"{space}desc", f"{space}title")):
        if not len(element) and (parent := element.getparent()) is not None:
            parent.remove(element)
    heading, style = etree.Element(f"{space}title"), etree.Element(f"{space}style")
    heading.text, style.text = ILLEGAL.sub("", title), "\n".join(_font_face(*face) for face in sorted(faces))
    root[:0] = [heading, style]
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True)


def _font_face(family: str, is_bold: bool) -> str:
    path = Path(_FAMILIES[family][0].font_files_ttf[family.replace(" ", "") + "Semibold" * is_bold])
    source = f"url(data:font/ttf;base64,{b64encode(path.read_bytes()).decode()})"
    return f"@font-face {{ font-family: '{family}'; font-weight: {600 if is_bold else 400}; src: {source}; }}"
