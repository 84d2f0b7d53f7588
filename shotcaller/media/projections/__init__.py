"""The ways in which a picture holds a sphere, each behind `Layout`."""
