"""The geometry of the charts on Insights. Positions are percentages, so that labels keep their size on any screen."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

MAX_VALUE_STEPS = 4
MAX_DAY_TICKS = 5
TIME_UNITS = [(86_400, "Days"), (3_600, "Hours"), (60, "Minutes")]


@dataclass(frozen=True)
class Point:
    day: date
    value: float
    label: str


@dataclass(frozen=True)
class Bar:
    x: float
    y: float
    height: float
    point: Point


@dataclass(frozen=True)
class BarChart:
    title: str
    unit: str
    peak: Point
    bars: list[Bar]
    bar_width: float
    value_ticks: list[tuple[float, int]]  # each with its distance from the top
    day_ticks: list[tuple[float, date]]  # each with its distance from the left


def bar_chart(title: str, points: Sequence[Point], unit: str, unit_size: int = 1) -> BarChart:
    """Lay out a bar for each day, on an axis that runs from zero to a round number of units."""
    peak = max(points, key=lambda point: point.value)
    step = _round_step(peak.value / unit_size / MAX_VALUE_STEPS)
    top = step * max(1, math.ceil(peak.value / unit_size / step))
    slot = 100 / len(points)
    bars = []
    for index, point in enumerate(points):
        if point.value:
            height = round(max(1, 100 * point.value / unit_size / top), 2)  # however small, it differs from none
            bars.append(Bar(round((index + 0.1) * slot, 2), round(100 - height, 2), height, point))
    # Counted back from the end, so that today has a tick.
    labelled = range(len(points) - 1, -1, -math.ceil(len(points) / MAX_DAY_TICKS))
    return BarChart(
        title=title,
        unit=unit,
        peak=peak,
        bars=bars,
        bar_width=round(0.8 * slot, 2),
        value_ticks=[(round(100 - 100 * value / top, 2), value) for value in range(0, top + 1, step)],
        day_ticks=[(round((index + 0.5) * slot, 2), points[index].day) for index in reversed(labelled)],
    )


def duration_chart(title: str, points: Sequence[Point]) -> BarChart:
    """Lay out values in seconds, in the largest unit that the longest has two of."""
    longest = max(point.value for point in points)
    size, unit = next(((size, unit) for size, unit in TIME_UNITS if longest >= 2 * size), (1, "Seconds"))
    return bar_chart(title, points, unit, size)


def _round_step(least: float) -> int:
    """Return the first of 1, 2, 5, 10, 20 and so on that is no less than `least`."""
    power = 10 ** math.floor(math.log10(max(least, 1)))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
