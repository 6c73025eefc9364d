"""The choices that make up an experiment."""

from typing import get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QWidget

from annotator.core.languages import LANGUAGES
from annotator.core.schema import Layer, builtin_layers
from annotator.gui.fields import captioned, choice_field, number_field, offer
from annotator.gui.widgets import Elided, button, column, configured, frame, row
from annotator.learning.experiments import plans
from annotator.learning.experiments.plans import LEARNERS, ON_VECTORS, PROTOCOLS, Plan
from annotator.learning.memory_options import LARGEST_K, MemoryOptions, Metric, Voting, Weighting

_USUAL = Plan("")


class MemoryForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.k = number_field("k", 1, LARGEST_K, _USUAL.memory.k)
        self.k.setFixedWidth(44)
        self._boxes = self.distance, self.weighting, self.voting = [
            choice_field(
                name, {each: each.replace("-", " ").replace("mvdm", "MVDM") for each in get_args(kind)}
            )
            for name, kind in (("Metric", Metric), ("Feature weights", Weighting), ("Votes", Voting))
        ]
        self.setLayout(row(*map(captioned, (self.k, *self._boxes))))
        self.k.valueChanged.connect(self.changed)
        for box in self._boxes:
            box.activated.connect(self.changed)

    def options(self) -> MemoryOptions:
        return MemoryOptions(self.k.value(), *(box.currentData() for box in self._boxes))


class PlanForm(QWidget):
    def __init__(self, *buttons: QWidget) -> None:
        super().__init__()
        self.protocol = choice_field("Experiment", {name: about.title for name, about in PROTOCOLS.items()})
        self.layer = choice_field("Layer", {name: layer.title for name, layer in builtin_layers().items()})
        self.lang = choice_field("Language", {"": "Most reviewed language", **LANGUAGES})
        self.learners = {name: QCheckBox(title) for name, title in LEARNERS.items()}
        self.question = Elided("muted")
        self.folds = number_field("Folds", 2, plans.MOST_FOLDS, _USUAL.folds)
        self.seed = number_field("Seed", 0, plans.LARGEST_SEED, _USUAL.seed)
        self.instances = number_field("Instances", 100, 2**31 - 1, _USUAL.instances)
        self.population = number_field("Population", 4, plans.MOST_SEARCHED, _USUAL.population)
        self.generations = number_field("Generations", 1, plans.MOST_SEARCHED, _USUAL.generations)
        self.penalty = configured(QDoubleSpinBox(decimals=3, minimum=0.001, maximum=1e6), fixedWidth=68)
        configured(self.penalty, accessibleName="Penalty", buttonSymbols=self.folds.buttonSymbols())
        self.penalty.setValue(_USUAL.penalty)
        self.memory, self.each_feature = MemoryForm(), QCheckBox("Single features, not groups")
        numbers = (self.folds, self.seed, self.population, self.generations, self.instances, self.penalty)
        self._fields = {field: captioned(field) for field in numbers}
        self.more = configured(button("Settings", look="quiet"), checkable=True)
        self._settings = frame(row(*self._fields.values(), self.memory, None))
        self._settings.hide()
        self.setLayout(
            column(
                row(self.protocol, self.layer, self.lang, 4, self.question, *buttons, grow=self.question),
                row(*self.learners.values(), self.each_feature, None, self.more, spacing=16),
                self._settings,
            )
        )
        self.more.toggled.connect(self._settings.setVisible)
        self.protocol.currentIndexChanged.connect(self._follow_protocol)
        for box in self.learners.values():
            box.toggled.connect(self._follow_learners)
        self._follow_protocol()

    def _follow_protocol(self) -> None:
        about = PROTOCOLS[self.protocol.currentData()]
        self.question.setText(about.question)
        self.protocol.setToolTip(about.question)
        for name, box in self.learners.items():
            configured(box, enabled=name in about.allowed, checked=name in about.learners)
        self._follow_learners()

    def _follow_learners(self) -> None:
        """Only the settings that would count are shown."""
        plan = self.plan()
        self.memory.setVisible("ib1" in plan.learners)
        self.each_feature.setVisible(plan.protocol in ("ablation", "search"))
        for field, counts in (
            (self.folds, plan.protocol != "simplified"),
            (self.penalty, "linear" in plan.learners),
            (self.instances, any(each in ON_VECTORS for each in plan.learners)),
            (self.population, plan.protocol == "search"),
            (self.generations, plan.protocol == "search"),
        ):
            self._fields[field].setVisible(counts)

    def list_layers(self, layers: dict[str, Layer]) -> None:
        """A project's own ones come and go."""
        offer(self.layer, {name: layer.title for name, layer in layers.items()})

    def choose_layer(self, name: str) -> None:
        self.layer.setCurrentIndex(self.layer.findData(name))

    def plan(self) -> Plan:
        for field in self._fields:  # A button takes no focus, so a number may still be being typed.
            field.interpretText()
        self.memory.k.interpretText()
        return Plan(
            layer=self.layer.currentData(),
            protocol=self.protocol.currentData(),
            learners=tuple(name for name, box in self.learners.items() if box.isChecked()),
            lang=self.lang.currentData(),
            folds=self.folds.value(),
            seed=self.seed.value(),
            memory=self.memory.options(),
            penalty=self.penalty.value(),
            instances=self.instances.value(),
            each_feature=self.each_feature.isChecked(),
            population=self.population.value(),
            generations=self.generations.value(),
        )
