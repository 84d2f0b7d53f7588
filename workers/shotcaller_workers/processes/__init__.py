"""A worker is one supervisor and its lanes, each of which runs one task at a time."""
