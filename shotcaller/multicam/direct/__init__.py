"""Choosing the camera for each moment."""
