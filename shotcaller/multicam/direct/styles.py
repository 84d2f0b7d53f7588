"""The named styles, and the controls that adjust them."""

from dataclasses import dataclass, replace
from typing import Literal

from pydantic import ValidationError

from shotcaller.errors import InputError, first_problem
from shotcaller.timeline.plan import Style


@dataclass(frozen=True)
class Taste:
    shortest_seconds: float = 1.5
    longest_seconds: float = 45.0
    wide: float = 0.3
    """At 0 a group shot is a last resort; at 1 it is better than the speaker's close-up."""
    cut_cost: float = 0.8
    """In seconds of the speaker's close-up."""
    reaction_every_seconds: float | None = 50.0
    """Of a monologue."""
    rule: Literal["paper", "loudest"] | None = None
    """A fixed rule for each moment, in place of weighing shots."""
    imitation: float = 0.0
    """How far attention, from a model that learned an editor's choices, replaces the rules."""
    prompt: bool = False
    """Live, a late cut is worse than a few more of them."""


STYLES = {
    "default": Taste(),
    "calm": Taste(3.0, 60.0, wide=0.42, cut_cost=1.8, reaction_every_seconds=90.0),
    "lively": Taste(1.0, 15.0, wide=0.2, cut_cost=0.4, reaction_every_seconds=18.0),
    "speaker": Taste(1.2, 600.0, wide=0.0, cut_cost=0.6, reaction_every_seconds=None),
    "paper": Taste(rule="paper"),
    "loudest": Taste(rule="loudest"),
}


def taste_of(style: Style) -> Taste:
    if (taste := STYLES.get(style.name.strip().lower())) is None:
        raise InputError(f"style {style.name!r}: use one of {', '.join(STYLES)}")
    if (house := style.house) and taste is STYLES["default"]:
        pace = house.shortest_shot, house.longest_shot, house.wide, house.cut_cost
        taste = Taste(*pace, house.reaction_every, imitation=house.imitation)
    if taste.rule and (style.shortest_shot or style.longest_shot or style.wide is not None):
        raise InputError(f"style {style.name!r} is a fixed rule, and takes no shot lengths or wide")
    shortest = style.shortest_shot or min(taste.shortest_seconds, (style.longest_shot or 600) / 2)
    longest = style.longest_shot or max(taste.longest_seconds, 2 * shortest)
    if longest < 2 * shortest:
        raise InputError(
            f"the longest shot ({longest:g} s) must be at least twice the shortest ({shortest:g} s)"
        )
    wide = taste.wide if style.wide is None else style.wide
    return replace(taste, shortest_seconds=shortest, longest_seconds=longest, wide=wide)


def adjusted(style: Style, **changes: str | float | None) -> Style:
    """With those of the changes that are not None. One that cannot work is refused."""
    given = {key: value for key, value in changes.items() if value is not None}
    try:
        style = Style.model_validate(style.model_dump() | given)
    except ValidationError as error:
        raise InputError(first_problem(error)) from error
    taste_of(style)
    return style
