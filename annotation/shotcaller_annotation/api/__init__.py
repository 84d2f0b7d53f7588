"""The API of campaigns and labels, and the one that annotators work through."""
