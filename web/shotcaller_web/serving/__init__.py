"""The web process: its start, its middleware, its health and its logs."""
