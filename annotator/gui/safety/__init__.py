"""Keeping work safe: backups, files that change under the window, and unexpected errors."""
