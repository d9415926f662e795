import pytest

import flocktui


@pytest.mark.slow
def test_better_trackers_and_more_flights_give_surer_answers():
    plan = flocktui.plan_fieldwork(
        birds=8, wingspan=1.4, error=[0.05, 1], flights=[1, 3], points=512
    )
    assert plan[["error", "flights"]].values.tolist() == [[0.05, 1], [0.05, 3], [1, 1], [1, 3]]
    assert plan.correct[0] > plan.correct[2] + 0.1
    widths = plan.region_depth_width
    assert widths[1] < 0.9 * widths[0] < 0.9 * widths[2] < 225 * 1.4 / 50
    assert plan.attrs["units"]["region_depth_width"] == "m"
    assert not any(name.startswith("scatter") for name in plan)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"birds": 3}, "birds is 3, but must be a whole number, at least 4"),
        ({"error": [0.1, -1]}, "error is -1"),
        ({"error": 30}, "over 5 wingspans"),
        ({"flights": []}, "flights is empty"),
        ({"flights": 0}, "flights is 0"),
    ],
)
def test_refusals(settings, message):
    with pytest.raises(ValueError, match=message):
        flocktui.plan_fieldwork(**{"birds": 8, "wingspan": 1.4} | settings)


def test_a_log_range_gives_the_width_in_its_own_unit():
    ranges = {"gust_duration": {"from": 1, "to": 10_000, "log": True}}  # no effect without gusts
    settings = {"model": "migrants", "steps": 50, "points": 512, "ranges": ranges}
    plan = flocktui.plan_fieldwork(birds=4, wingspan=1.4, error=0.1, flights=1, **settings)
    assert plan.gust_duration_width[0] == pytest.approx(10**3.8 - 10**0.2, rel=0.2)
