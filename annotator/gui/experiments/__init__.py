"""The Experiments page: choose a protocol, run it in a worker, and read this run or an earlier one."""

from annotator.gui.experiments.page import ExperimentsPage as ExperimentsPage
