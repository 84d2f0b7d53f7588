"""Shotcaller, an automatic video director. Each verb loads when it is first used."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shotcaller.errors import InputError
    from shotcaller.timeline.plan import Plan
    from shotcaller.timeline.plan_file import load_plan
    from shotcaller.verbs.cut import cut
    from shotcaller.verbs.export import export
    from shotcaller.verbs.live import live
    from shotcaller.verbs.pilot import pilot
    from shotcaller.verbs.render import render
    from shotcaller.verbs.replan import replan
    from shotcaller_inference.errors import ModelError

__all__ = [
    "InputError",
    "ModelError",
    "Plan",
    "cut",
    "export",
    "live",
    "load_plan",
    "pilot",
    "render",
    "replan",
]

_HOMES = {
    "InputError": "shotcaller.errors",
    "ModelError": "shotcaller_inference.errors",
    "Plan": "shotcaller.timeline.plan",
    "load_plan": "shotcaller.timeline.plan_file",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'shotcaller' has no attribute {name!r}")
    return getattr(import_module(_HOMES.get(name, f"shotcaller.verbs.{name}")), name)
