"""What a stage hands back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from shotcaller_web.jobs.models import Task


@dataclass(frozen=True)
class Next:
    """A task to add to the job."""

    stage: str
    queue: Task.Queue
    label: str
    seconds: float
    """A rough cost, with that of any tasks that it will add. It weighs the job's progress."""
    arguments: dict[str, Any] = field(default_factory=dict)
    urgent: bool = False


@dataclass(frozen=True)
class Outcome:
    """A job succeeds when its last task ends and adds no more."""

    then: Sequence[Sequence[Next]] = ()
    """Steps. The tasks of one run at the same time, once the step before it is done."""
    result: Any = None
    """JSON, for later stages."""
    publish: Callable[[], object] | None = None
    """Changes rows, in the transaction that ends the task. Of all attempts, only one gets there."""
    found_done: bool = False
    """The work was in the cache, so its speed says nothing of the time left."""
