"""Whether a plan's footage has what its shots ask for. No file is read."""

from collections.abc import Mapping

from shotcaller.errors import InputError
from shotcaller.media.probe import Media
from shotcaller.timeline.plan import Plan


def check_fit(plan: Plan, footage: Mapping[str, Media]) -> None:
    sources, rate = {source.id: source for source in plan.sources}, plan.rate
    for shot in plan.shots:
        for pane in shot.all_panes:
            source, media = sources[pane.source], footage[pane.source]
            slack = float(1 / min(rate, media.picture.rate))
            first, last = source.seconds_at(shot.start, rate), source.seconds_at(shot.end - 1, rate)
            begins, ends = source.span or (0, media.duration)
            if first < begins - slack or last > min(ends, media.duration) + slack:
                raise InputError(
                    f"{media.path}: the shot at frame {shot.start} needs {first:.2f} to "
                    f"{last:.2f} s of it, but it has a picture from {begins:.2f} to {ends:.2f} s"
                )
            if pane.view and source.projection == "flat":
                raise InputError(
                    f"{media.path}: flat, but the shot at frame {shot.start} has a view"
                )
