"""The Simplify workspace."""
