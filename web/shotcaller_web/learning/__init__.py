"""A team's own models: training, promoting, choosing and rolling back."""
