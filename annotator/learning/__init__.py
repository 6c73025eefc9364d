"""Learners, model files and metrics, shared by every layer."""
