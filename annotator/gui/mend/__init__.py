"""Mending the text, its tokens and its sentence breaks."""
