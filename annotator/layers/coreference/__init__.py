"""Coreference: candidate mentions, their antecedents, entities and boundaries."""
