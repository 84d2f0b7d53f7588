"""Simulated scenes, as the observer would report them, with the view that they deserve."""
