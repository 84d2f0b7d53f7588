"""The slow look at each file, on its own clock: sound, packets and heads. It is all cached."""
