"""Measuring agreement in a project."""

from annotator.analysis.agreement import measure_agreement as measure_agreement
