"""The sentence in focus as dependency arcs and as an Alpino tree."""
