"""What each kind of job does. A stage is short, and safe to repeat."""
