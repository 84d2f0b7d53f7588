"""The review room: corrections, comments, approval and links."""
