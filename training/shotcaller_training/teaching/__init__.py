"""Teaching a model from a team's own labels. Only `apart.py`'s child process loads torch."""
