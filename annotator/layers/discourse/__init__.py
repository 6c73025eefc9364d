"""Segments, nuclearity and relations within each sentence."""
