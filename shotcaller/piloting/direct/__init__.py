"""From attention and pins to shots and a camera path."""
