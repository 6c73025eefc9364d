"""Learners for a project's own layers, one for each shape. They start from nothing but the parse."""
