"""Whole jobs, such as predicting, training and exporting, and the worker that runs them for the window."""
