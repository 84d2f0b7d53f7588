"""The plan, its clock, and the text files that carry it."""
