"""Matching one file's sound to the recording's, in as many pieces as it has breaks."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from shotcaller.arrays import Bools, Floats, runs
from shotcaller.multicam.observe.listening import RATE
from shotcaller.multicam.series import steadiest
from shotcaller.multicam.sync.lines import MATCH, WINDOW, fit_line
from shotcaller.multicam.sync.onsets import Line, Search, along

EXCERPT_WINDOWS = 10
# Music, a jingle or a replayed clip fits in several places, so more than the best is followed.
CANDIDATES = 3
MOST_FAILED_SEARCHES = 10
MOST_LINES = 64
LEAST_SIGNIFICANCE = 6.5
"""In standard deviations. Unrelated speech reaches about 5 somewhere in an hour."""
LEAST_SHARE_MATCHED = 0.4
SAME_LINE_SECONDS = 0.02


@dataclass(frozen=True)
class Match:
    """The file's measurements from `start` to `stop` lie along the line."""

    line: Line
    start: int
    stop: int


@dataclass(frozen=True)
class _Fit:
    line: Line
    products: Floats
    """Of the two sounds, at each measurement."""
    correlations: Floats
    """In each window."""
    heard: Bools
    """The windows in which both have sound."""


def match(own: Floats, reference: Floats) -> list[Match]:
    """The file's pieces, in order. There are none if it is not of the same event."""
    fits = _find_fits(own, reference)
    if not fits:
        return []
    scores = np.stack([fit.correlations for fit in fits], axis=1)
    labels = steadiest(scores, switch_cost=2 * MATCH)
    pieces = [
        (fits[labels[first]], first * WINDOW, min(last * WINDOW, len(own)))
        for first, last in runs(labels)
    ]
    pieces = _in_order([p for p in pieces if significant(p[0].products[p[1] : p[2]])])
    matched = np.zeros(len(labels), bool)
    for fit, start, stop in pieces:
        windows = slice(start // WINDOW, -(-stop // WINDOW))
        matched[windows] = fit.correlations[windows] > MATCH / 2
    heard = np.any([fit.heard for fit, _, _ in pieces], axis=0)
    if not pieces or (matched & heard).sum() < LEAST_SHARE_MATCHED * heard.sum():
        return []
    return _with_exact_breaks(pieces, len(own))


def _find_fits(own: Floats, reference: Floats) -> list[_Fit]:
    """Search for what no line explains yet, until all is explained or searching stops paying."""
    search = Search(reference, EXCERPT_WINDOWS * WINDOW)
    energy = _by_window(np.einsum("ij,ij->i", own, own))
    sounding, untried = _sounding(energy), np.ones(len(energy), bool)
    fits: list[_Fit] = []
    failures = 0
    while failures < MOST_FAILED_SEARCHES and len(fits) < MOST_LINES:
        if (windows := _next_excerpt(untried, sounding, failures)) is None:
            break
        start, stop = windows.start * WINDOW, min(windows.stop * WINDOW, len(own))
        found = []
        for place in search.best_starts(own[start:stop], CANDIDATES):
            excerpt = along(reference, Line(place - start), start, stop)
            if significant(np.einsum("ij,ij->i", own[start:stop], excerpt)):
                line = fit_line(own, reference, (start + stop) // 2, place - start)
                found += [_fit(own, reference, line, energy)] if line else []
        untried[windows] = False
        best = max(found, key=lambda fit: fit.correlations.sum(), default=None)
        if best is None or any(_same(best.line, fit.line, start) for fit in fits):
            failures += 1
            continue
        fits.append(best)
        untried &= best.correlations < MATCH
    return fits


def _next_excerpt(untried: Bools, sounding: Bools, failures: int) -> slice | None:
    stretches = [(start, stop) for start, stop in runs(untried) if untried[start]]
    start, stop = max(stretches, key=lambda s: sounding[s[0] : s[1]].sum(), default=(0, 0))
    places = start + np.flatnonzero(sounding[start:stop])
    if len(places) < min(2, len(sounding)):
        return None
    # A file may share only its first or last moments with the rest.
    middle = places[{1: 0, 2: -1}.get(failures, len(places) // 2)]
    first = max(min(middle - EXCERPT_WINDOWS // 2, stop - EXCERPT_WINDOWS), start)
    return slice(first, min(first + EXCERPT_WINDOWS, stop))


def _fit(own: Floats, reference: Floats, line: Line, energy: Floats) -> _Fit:
    other = along(reference, line, 0, len(own))
    products = np.einsum("ij,ij->i", own, other)
    other_energy = _by_window(np.einsum("ij,ij->i", other, other))
    correlations = _by_window(products) / (np.sqrt(energy * other_energy) + 1e-6)
    return _Fit(line, products, correlations, _sounding(energy) & _sounding(other_energy))


def _by_window(values: Floats) -> Floats:
    return np.add.reduceat(values, np.arange(0, len(values), WINDOW))


def _sounding(energy: Floats) -> Bools:
    """Judged by the very busiest windows, since a track may be silent nearly all the time."""
    heard = energy[energy > 1e-3]
    return np.asarray(energy > (0.25 * np.percentile(heard, 98) if len(heard) else np.inf))


def significant(products: Floats, least: float = LEAST_SIGNIFICANCE) -> bool:
    """Scaled by its own spread, so that a few loud clicks that happen to meet prove nothing."""
    sums = np.add.reduceat(products, np.arange(0, len(products), 3))
    return bool(sums.sum() > least * np.sqrt(sums @ sums))


def _same(one: Line, other: Line, position: int) -> bool:
    return abs(one.at(position) - other.at(position)) < SAME_LINE_SECONDS * RATE


def _in_order(pieces: list[tuple[_Fit, int, int]]) -> list[tuple[_Fit, int, int]]:
    """The best-supported pieces among those that run forward in the recording."""
    kept: list[tuple[_Fit, int, int]] = []

    def agree(one: tuple[_Fit, int, int], other: tuple[_Fit, int, int]) -> bool:
        extents = []
        for fit, start, stop in sorted((one, other), key=lambda piece: piece[1]):
            sums = np.cumsum(fit.products[start:stop])
            quartiles = [start + int(np.argmax(sums >= sums[-1] * share)) for share in (0.25, 0.75)]
            extents.append([fit.line.at(position) for position in quartiles])
        return extents[0][1] <= extents[1][0]

    for piece in sorted(pieces, key=lambda p: -p[0].products[p[1] : p[2]].sum()):
        if all(agree(piece, other) for other in kept):
            kept.append(piece)
    return sorted(kept, key=lambda piece: piece[1])


def _with_exact_breaks(pieces: list[tuple[_Fit, int, int]], length: int) -> list[Match]:
    """Each piece ends with its last evidence, since a break in silence could be anywhere in it."""
    matches = [Match(pieces[0][0].line, 0, length)]
    for (earlier, start, stop), (later, next_start, next_stop) in pairwise(pieces):
        if _same(matches[-1].line, later.line, stop):
            continue
        part = slice(max((start + stop) // 2, matches[-1].start + 1), (next_start + next_stop) // 2)
        before, after = (
            np.concatenate([[0], np.cumsum(fit.products[part] - 0.15 * fit.products[own].mean())])
            for fit, own in ((earlier, slice(start, stop)), (later, slice(next_start, next_stop)))
        )
        end, resume = int(before.argmax()), int(after.argmin())
        if end > resume:
            end = resume = int((before - after).argmax())
        matches[-1] = replace(matches[-1], stop=part.start + end)
        matches.append(Match(later.line, part.start + resume, length))
    return matches
