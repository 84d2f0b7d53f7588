"""Turning a pretrained detector into the graphs that the engine runs."""
