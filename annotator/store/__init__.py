"""The project file: decisions, undo, caches and migrations."""
