"""PropBank roles: predicates, their rolesets and their arguments."""
