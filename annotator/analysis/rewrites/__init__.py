"""Simplified text under review: what a person sees beside each sentence, and how it measures up."""
