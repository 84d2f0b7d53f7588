"""Directing as the video arrives: inputs, the causal directors, and the outgoing stream."""
