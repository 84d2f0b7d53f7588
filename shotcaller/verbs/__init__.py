"""The editing verbs, as the library, the command line and the workers call them."""
