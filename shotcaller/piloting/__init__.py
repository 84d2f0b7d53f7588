"""The pilot: a 360° video becomes an ordinary one that follows the action."""
