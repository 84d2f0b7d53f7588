"""Crowd annotation: campaigns, their quality, preference studies, and accepted labels."""
