"""Choosing the camera for each moment, and setting the mix."""
