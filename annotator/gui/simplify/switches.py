"""Which schemes the simplifier uses, and where its spans come from."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from annotator.analysis.simplification import SCHEMES, SOURCE_SCHEMES, Options
from annotator.gui.fields import choice_field
from annotator.gui.simplify.review import Review
from annotator.gui.widgets import button, column, guarded, label, literal, row


class Switches(QDialog):
    """Not modal: the text changes behind it."""

    def __init__(self, parent: QWidget, review: Review) -> None:
        super().__init__(parent)
        self.setWindowTitle("Schemes")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._review = review
        self.schemes = {name: QCheckBox(literal(title)) for name, title in SCHEMES.items()}
        self.spans = choice_field(
            "Spans", {"parse": "by rule, from the parse", "clauses": "by the tagger of clauses"}
        )
        self.usual, done = (
            button("Defaults", lambda: self._use(Options())),
            button("Done", self.accept, "primary"),
        )
        self.usual.setAutoDefault(False)
        self.setLayout(
            column(
                label("The schemes of Evans (2020)", "caption"),
                *(box for name, box in self.schemes.items() if name in SOURCE_SCHEMES),
                *(6, label("Further schemes", "caption")),
                *(box for name, box in self.schemes.items() if name not in SOURCE_SCHEMES),
                *(6, row(label("Find spans"), self.spans, grow=self.spans)),
                label("These hold for the whole project.\nDecided sentences keep their wording.", "muted"),
                row(self.usual, None, done),
                margins=16,
            )
        )
        for signal in (self.spans.activated, *(box.clicked for box in self.schemes.values())):
            signal.connect(lambda: guarded(self._use)(self._chosen()))
        self._reflect()

    def _chosen(self) -> Options:
        schemes = frozenset(name for name, box in self.schemes.items() if box.isChecked())
        return Options(schemes, self.spans.currentData())

    def _use(self, options: Options) -> None:
        try:
            self._review.use_options(options)
        finally:
            self._reflect()

    def _reflect(self) -> None:
        for name, box in self.schemes.items():
            box.setChecked(name in self._review.options.schemes)
        self.spans.setCurrentIndex(self.spans.findData(self._review.options.spans))
