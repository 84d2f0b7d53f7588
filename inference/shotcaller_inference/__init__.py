"""Model files, and the one interface that runs them."""
