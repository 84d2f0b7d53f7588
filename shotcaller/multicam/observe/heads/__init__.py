"""Finding heads in a camera's picture: where they are, how they turn, how their lips move."""
