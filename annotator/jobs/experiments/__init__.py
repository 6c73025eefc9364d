"""Experiments on a project's reviewed work. `runs.py` and `report.py` are light enough for the window."""
