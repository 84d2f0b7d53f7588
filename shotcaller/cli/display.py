"""What a terminal shows of a job: progress on standard error, results on standard output."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich import box
from rich.console import Console
from rich.progress import BarColumn, TaskID, TaskProgressColumn, TimeRemainingColumn
from rich.progress import Progress as Bars
from rich.table import Column, Table

from shotcaller.progress import Progress
from shotcaller.timeline.plan import Plan

MOST_DOUBTS_LISTED = 3
MOST_SHOTS_LISTED = 12


class _Notices(logging.Handler):
    def __init__(self, console: Console) -> None:
        super().__init__()
        self._console = console

    def emit(self, record: logging.LogRecord) -> None:
        self._console.print(record.getMessage())


def _console(*, stderr: bool = False) -> Console:
    """File names and people's names are printed as they are, never read as markup."""
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """Bars on a terminal; in a log, a line at each quarter. The engine's notices show too."""
    console = _console(stderr=True)
    columns = "{task.description}", BarColumn(), TaskProgressColumn()
    clock = TimeRemainingColumn(elapsed_when_finished=True)
    bars = Bars(*columns, clock, console=console)
    tasks: dict[str, TaskID] = {}
    quarters: dict[str, int] = {}

    def report(stage: str, fraction: float) -> None:
        if console.is_terminal:
            if stage not in tasks:
                bars.start()
                tasks[stage] = bars.add_task(stage, total=1)
            bars.update(tasks[stage], completed=fraction)
        elif int(4 * fraction) > quarters.get(stage, -1):
            quarters[stage] = int(4 * fraction)
            console.print(f"{stage}: {fraction:.0%}")

    notices = _Notices(console)
    loggers = [logging.getLogger(name) for name in ("shotcaller", "shotcaller_inference")]
    for logger in loggers:
        logger.setLevel(logging.INFO)
        logger.addHandler(notices)
    try:
        yield report
    finally:
        if tasks:
            bars.stop()
        for logger in loggers:
            logger.removeHandler(notices)


def show_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*(Column(name, overflow="fold") for name in header), box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*row)
    console = _console()
    console.width = console.width if console.is_terminal else 200
    console.print(table, soft_wrap=False)


def show_plan(plan: Plan, folder: Path) -> None:
    console = _console()
    for shot in plan.shots[:MOST_SHOTS_LISTED]:
        start, end = (float(frame / plan.rate) for frame in (shot.start, shot.end))
        console.print(f"{start:7.1f} to {end:6.1f} s  {shot.confidence:4.0%}  {shot.reason}")
    for doubt in plan.doubts[:MOST_DOUBTS_LISTED]:
        start, end = (float(frame / plan.rate) for frame in (doubt.start, doubt.end))
        console.print(f"Check {start:.1f} to {end:.1f} s: {doubt.reason}")
    count = f"{len(plan.shots)} shot{'s' * (len(plan.shots) != 1)}"
    console.print(f"{count}, {float(plan.frame_count / plan.rate):.1f} s, written to {folder}")
