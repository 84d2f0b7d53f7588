"""Putting every file on the recording's clock."""
