"""The Readability workspace."""
