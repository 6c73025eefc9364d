"""The version, which also dates cached suggestions: raise it when a starter model changes."""

VERSION = "0.2.0"
