"""A plan in, a video out."""
