"""Scoring the pilot, and the methods that its paper compares it with, against labels."""
