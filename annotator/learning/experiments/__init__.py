"""Experiment protocols, written once for every layer and task: `task.py` says what those must offer."""
