"""Aspect terms, opinion expressions, categories and polarity."""
