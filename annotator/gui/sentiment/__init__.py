"""The Sentiment workspace."""
