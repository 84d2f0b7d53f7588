"""Virtual cameras: several steady shots cut out of one sphere or one flat picture."""
