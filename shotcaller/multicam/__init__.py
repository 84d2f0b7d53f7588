"""The cut: several cameras and microphones become one edit of a conversation."""
