"""The job runner: its queue in the database, its stages, and the processes that run them."""
