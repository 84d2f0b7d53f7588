"""Training and scoring the joint-attention model."""
