"""Directions, rotations and lenses on the sphere."""
