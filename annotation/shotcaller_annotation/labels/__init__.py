"""A team's accepted labels, and the files in which they come and go."""
