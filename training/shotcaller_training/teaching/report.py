"""What a person sees before trusting a new model. It is saved beside the model."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from shotcaller.errors import InputError, first_problem
from shotcaller.rendering.sheet import clock
from shotcaller.timeline.fields import Record
from shotcaller.timeline.plan import House
from shotcaller.timeline.text_files import read_text
from shotcaller_training.folders import REPORT_NAME

NEW, CURRENT, SHIPPED = "new", "current", "shipped"
TITLES = {NEW: "New model", CURRENT: "Current model", SHIPPED: "Shipped model"}
Table = tuple[list[str], list[list[str]]]


class Standing(Record):
    """How one method did on the held-out labels."""

    method: str
    title: str
    scores: dict[str, float]
    """By measure."""


class CurvePoint(Record):
    seconds: float
    """Of labels learned from. With none, it is the shipped model."""
    score: float


class Video(Record):
    name: str
    seconds: float
    """Of labels."""
    fingerprints: list[str]
    """Of its files."""


class ScoredVideo(Video):
    new: float
    current: float


class Report(Record):
    kind: Literal["pilot", "attention"]
    measures: dict[str, str]
    """Titles by key. The first, from 0 to 1 at best, is the score of the curve and the videos."""
    standings: list[Standing]
    """The new model, the current one, and then the comparisons."""
    curve: list[CurvePoint]
    split: Literal["video", "time"]
    """With one video alone, its last part is held out."""
    learned_from: list[Video]
    held_out: list[ScoredVideo]
    notes: list[str]
    """Reasons to doubt the scores."""
    versions: dict[str, str]
    """Of each graph, as plans record it."""
    house: House | None = None

    def score(self, method: str) -> float:
        scores = next(row.scores for row in self.standings if row.method == method)
        return scores[next(iter(self.measures))]

    def tables(self) -> Iterator[Table]:
        measure = next(iter(self.measures.values()))
        yield ["Labels", measure], [[clock(p.seconds), f"{p.score:.3f}"] for p in self.curve]
        yield (
            ["Held out", "Labels", "New", "Current"],
            [[v.name, clock(v.seconds), f"{v.new:.3f}", f"{v.current:.3f}"] for v in self.held_out],
        )
        yield standings_table(self.measures, self.standings)


def standings_table(measures: dict[str, str], standings: list[Standing]) -> Table:
    rows = [[row.title, *(f"{row.scores[key]:.3f}" for key in measures)] for row in standings]
    return ["Method", *measures.values()], rows


def load_report(folder: Path) -> Report:
    path = folder / REPORT_NAME
    try:
        return Report.model_validate_json(read_text(path))
    except ValidationError as error:
        raise InputError(f"{path}: {first_problem(error)}") from error
