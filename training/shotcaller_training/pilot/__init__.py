"""Training and scoring the pilot."""
