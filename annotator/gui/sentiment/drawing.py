"""How polarity is drawn and put into words, alike throughout the workspace."""

from math import cos, pi, sin

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF

from annotator.analysis.sentiment.results import Mark, Statement, Way
from annotator.gui.sentiment.analyst import weight_at
from annotator.gui.theme import colour

HUES = {"positive": "blue", "neutral": "grey", "negative": "red"}


def hue(value: float) -> str:
    return "blue" if value > 0 else "red" if value < 0 else "grey"


def signed(value: float) -> str:
    return f"{value:+.2f}".replace("-", "−") if round(value, 2) else "0.00"


def times(factor: float) -> str:
    return f"× {round(factor, 2) + 0.0:g}".replace("-", "−")


def opacity(weight: float, heaviest: float) -> float:
    """Even a segment without weight must stay readable."""
    return 0.4 + 0.6 * min(1, abs(weight) / heaviest)


def account_for(words: str, mark: Mark, sentence: Statement, way: Way) -> str:
    parts = [f"{signed(mark.polarity)} in the lexicon" if mark.polarity else "not in the lexicon"]
    parts += ["negated"] * (mark.modifier < 0)
    parts += [f"amplifier {times(abs(mark.modifier))}"] * (abs(mark.modifier) != 1)
    if way == "learned":
        parts.append(f"adds {signed(mark.learned)}")
    elif mark.is_overruled:
        parts.append("not counted, by the setting for emoticons")
    elif way == "structure":
        parts.append(f"segment {times(weight_at(sentence, mark.start))}")
    return f"“{words}”: {', '.join(parts)}"


def draw_pull(painter: QPainter, box: QRectF, pull: float) -> None:
    """Behind a word. A solid line is for and a broken one against, so that colour is not the only sign."""
    shade, box = hue(pull), box.adjusted(-1.5, 0, 1.5, 0)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(shade, round(14 + 76 * abs(pull))))
    painter.drawRoundedRect(box, 4, 4)
    pen = QPen(colour(shade, round(110 + 145 * abs(pull))), 2, c=Qt.PenCapStyle.FlatCap)
    if pull < 0:
        pen.setDashPattern([2, 1.5])
    painter.setPen(pen)
    painter.drawLine(QLineF(box.left() + 2, box.bottom() - 1, box.right() - 2, box.bottom() - 1))


def draw_balance(painter: QPainter, box: QRectF, value: float, label: str = "") -> None:
    """A bar from the middle, for a value from -1 to 1."""
    middle, y = box.center().x(), round(box.center().y())
    painter.fillRect(QRectF(box.left(), y - 3, box.width(), 6), colour("muted", 36))
    reach = box.width() / 2 * max(-1, min(1, value))
    painter.fillRect(QRectF(middle, y - 3, reach, 6).normalized(), colour(HUES.get(label) or hue(value)))
    painter.fillRect(QRectF(middle - 0.5, y - 6, 1, 12), colour("muted"))


def draw_star(painter: QPainter, centre: QPointF, radius: float, shade: str, *, is_filled: bool) -> None:
    reaches = ((radius * (0.45 if corner % 2 else 1), corner * pi / 5) for corner in range(10))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour(shade if is_filled else "muted"), 1, j=Qt.PenJoinStyle.RoundJoin))
    painter.setBrush(colour(shade) if is_filled else Qt.BrushStyle.NoBrush)
    painter.drawPolygon(
        QPolygonF([centre + QPointF(sin(turn), -cos(turn)) * reach for reach, turn in reaches])
    )


def draw_stars(painter: QPainter, box: QRectF, stars: int, shade: str) -> None:
    step = box.width() / 5
    for number in range(5):
        centre = QPointF(box.left() + step * (number + 0.5), box.center().y())
        draw_star(painter, centre, step * 0.42, shade, is_filled=number < stars)
