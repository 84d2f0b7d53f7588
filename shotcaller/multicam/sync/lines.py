"""Following a match through a file, to find its exact offset and its clock's drift."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from shotcaller.arrays import Floats, Ints
from shotcaller.multicam.observe.listening import RATE
from shotcaller.multicam.sync.onsets import Line, stretch

WINDOW = 3 * RATE
MOST_DRIFT = 1e-3
NEARBY_WINDOWS = 30
MATCH = 0.15
"""The correlation from which a window counts as the same sound."""
# Sound takes longer from one speaker than from another, which a short clip would take for drift.
LEAST_DRIFT_SECONDS = 0.006


def fit_line(own: Floats, reference: Floats, anchor: int, shift: int) -> Line | None:
    """The line through a match near position `anchor`, refined over ever more of the file."""
    count, middle, reach = -(-len(own) // WINDOW), anchor // WINDOW, NEARBY_WINDOWS
    line = _strongest_nearby(own, reference, _around(middle, reach, count), anchor, shift)
    while True:
        windows = _around(middle, reach, count)
        lags, fits = _correlations(own, reference, windows, line, 3)
        rows, peaks = np.arange(len(windows)), fits.argmax(axis=1)
        good = (peaks > 0) & (peaks < fits.shape[1] - 1) & (fits[rows, peaks] > MATCH)
        if not good.any():
            return None
        rows, peaks = rows[good], peaks[good]
        before, peak, after = (fits[rows, peaks + step] for step in (-1, 0, 1))
        shifts = lags[rows, peaks] + (after - before) / (2 * (2 * peak - before - after) + 1e-9)
        line = _regression((windows[good] + 0.5) * WINDOW, shifts, peak)
        if len(windows) == count or rows[-1] - rows[0] < len(windows) // 20:
            return line
        reach *= 3


def _around(middle: int, reach: int, count: int) -> Ints:
    return np.arange(max(middle - reach, 0), min(middle + reach + 1, count))


def _correlations(
    own: Floats, reference: Floats, windows: Ints, line: Line, reach: int
) -> tuple[Ints, Floats]:
    """For each window, the whole shifts within `reach` of the line and how well each fits."""
    lags = np.round(line.shift + line.slope * (windows + 0.5) * WINDOW).astype(int)
    fits = np.zeros((len(windows), 2 * reach + 1))
    for row, (start, lag) in enumerate(zip(windows * WINDOW, lags, strict=True)):
        excerpt = stretch(own, start, WINDOW).ravel()
        near = stretch(reference, start + lag - reach, WINDOW + 2 * reach).ravel()
        shifted = sliding_window_view(near, len(excerpt))[:: own.shape[1]]
        scale = np.sqrt(float(excerpt @ excerpt) * float(near @ near)) + 1e-6
        fits[row] = np.einsum("ij,j->i", shifted, excerpt) / scale
    return lags[:, None] + np.arange(-reach, reach + 1), fits


def _strongest_nearby(
    own: Floats, reference: Floats, windows: Ints, anchor: int, shift: int
) -> Line:
    """The drift, of all that a clock can have, that gathers the most correlation."""
    reach = round(MOST_DRIFT * (NEARBY_WINDOWS + 1) * WINDOW) + 2
    _, fits = _correlations(own, reference, windows, Line(shift), reach)
    distances, rows = (windows + 0.5) * WINDOW - anchor, np.arange(len(windows))
    slopes = sorted(np.linspace(-MOST_DRIFT, MOST_DRIFT, 41).tolist(), key=abs)

    def gathered(line: Line) -> float:
        columns = np.round(line.at(anchor) - anchor - shift + line.slope * distances).astype(int)
        return float(fits[rows, np.clip(columns + reach, 0, 2 * reach)].sum())

    lines = (Line(shift + step - slope * anchor, slope) for slope in slopes for step in (0, -1, 1))
    return max(lines, key=gathered)


def _regression(positions: Floats, shifts: Floats, strengths: Floats) -> Line:
    """A robust straight line, level unless the drift is beyond doubt."""
    weights = strengths**2
    for _ in range(4):
        centre, mean = (
            float(np.average(values, weights=weights)) for values in (positions, shifts)
        )
        spread = float(weights @ (positions - centre) ** 2) + 1e-9
        slope = float(weights @ ((positions - centre) * (shifts - mean))) / spread
        errors = shifts - mean - slope * (positions - centre)
        weights = strengths**2 / (1 + errors**2) ** 2
    doubt = np.sqrt(weights @ errors**2 / max(len(errors) - 2, 1) / spread)
    slight = abs(slope) * np.ptp(positions) < LEAST_DRIFT_SECONDS * RATE
    if len(errors) < 5 or abs(slope) < (8 if slight else 3) * doubt or abs(slope) > 2 * MOST_DRIFT:
        slope = 0.0
    return Line(mean - slope * centre, slope)
