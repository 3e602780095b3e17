from datetime import date, timedelta

import pytest

from reviews.views.charts import Point, bar_chart, duration_chart

TODAY = date(2026, 3, 1)


def points(*values):
    return [Point(TODAY - timedelta(days=len(values) - 1 - index), value, "") for index, value in enumerate(values)]


@pytest.mark.parametrize(
    ("peak", "ticks"), [(0, [0, 1]), (3, [0, 1, 2, 3]), (7, [0, 2, 4, 6, 8]), (101_000, [0, 50_000, 100_000, 150_000])]
)
def test_the_axis_runs_in_round_steps_past_the_highest_bar(peak, ticks):
    chart = bar_chart("Backlog", points(0, peak), "Chunks")
    assert [value for _, value in chart.value_ticks] == ticks
    assert [bar.height for bar in chart.bars] == ([round(100 * peak / ticks[-1], 2)] if peak else [])


@pytest.mark.parametrize(
    ("seconds", "unit", "top"), [(0.2, "Seconds", 1), (5_400, "Minutes", 100), (10**6, "Days", 15)]
)
def test_a_duration_is_charted_in_a_unit_that_suits_it(seconds, unit, top):
    chart = duration_chart("Wait", points(seconds, 0))
    assert (chart.unit, chart.value_ticks[-1]) == (unit, (0, top))


@pytest.mark.parametrize("days", [2, 7, 30, 366])
def test_a_few_days_are_labelled_ending_with_today(days):
    ticks = bar_chart("Backlog", points(*[1] * days), "Chunks").day_ticks
    assert 2 <= len(ticks) <= 5
    assert ticks[-1][1] == TODAY
