"""Rhetorical trees: their picture, and the panel in which they are corrected."""
