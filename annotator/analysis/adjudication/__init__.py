"""People's versions of a layer, settled point by point into the gold."""
