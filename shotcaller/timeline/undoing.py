"""Taking back one change to an edit, while keeping whatever has been changed since."""

from typing import Any

from shotcaller.timeline.plan import Plan

SETTINGS = {"size", "style", "cast", "sources"}


def reverted(current: Plan, before: Plan, after: Plan) -> Plan:
    """`current`, less what made `before` into `after`. Its shots are still to be solved."""
    now, was, became = (set(plan.pins) for plan in (current, before, after))
    pins = [pin for pin in before.pins if pin in now or pin not in became]
    pins += [pin for pin in current.pins if pin not in was and pin not in became]
    settings = _taken_back(
        *(plan.model_dump(include=SETTINGS) for plan in (current, before, after))
    )
    # The model is not taken back, so neither is the pace that goes with it.
    settings["style"]["house"] = current.style.house
    return current.with_settings(**settings, pins=pins)


def _taken_back(now: Any, before: Any, after: Any) -> Any:
    if now == after:
        return before
    values = now, before, after
    if all(isinstance(value, dict) for value in values):
        return {key: _taken_back(now[key], before[key], after[key]) for key in now}
    of_records = all(isinstance(v, list) and v and isinstance(v[0], dict) for v in values)
    if of_records and len(now) == len(before) == len(after):
        return [_taken_back(*entries) for entries in zip(*values, strict=True)]
    return now
