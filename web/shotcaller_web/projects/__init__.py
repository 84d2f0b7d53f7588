"""Projects, which hold footage and edits."""
