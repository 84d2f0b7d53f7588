"""The programme going out."""
