"""A plan in, a timeline for an editor out. `formats.exported` is the way in."""
