"""The pilot, live."""
