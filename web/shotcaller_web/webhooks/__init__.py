"""Signed announcements of finished jobs."""
