"""Sentiment guided by semantics and structure, after Hogenboom (2015)."""
