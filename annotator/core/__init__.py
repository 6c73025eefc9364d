"""Plain typed data: texts, items, sentences and layer schemas."""
