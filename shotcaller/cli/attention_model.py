"""`train attention` and `evaluate attention`."""


def train() -> None:
    raise NotImplementedError


def evaluate() -> None:
    raise NotImplementedError
