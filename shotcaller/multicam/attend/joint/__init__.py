"""Joint attention: who or what the room attends to, from speech and from the way heads turn."""
