"""The cut, live."""
