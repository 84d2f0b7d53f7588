"""Whose answers to believe, and what they add up to."""
