"""Dialogs for work in a team: handing out, guidelines, merging and clashes."""
