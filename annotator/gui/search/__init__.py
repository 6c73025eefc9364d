"""The Search workspace, the corpus overview, and figures for papers."""
