"""Searching a project, changing many hits at once, and describing the corpus."""
