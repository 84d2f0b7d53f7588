"""Files and streams coming in."""
