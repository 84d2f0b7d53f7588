"""Edits, their versions, and their downloads."""
