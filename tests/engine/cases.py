"""Random but seeded parameters for the thesis's models."""

import random
from itertools import product

import numpy as np

from flocktui.engine.models.registry import make_model


def odd_model(seed, most_birds=9, steps=25):
    """Odd lengths and extreme settings. Two in three start on a lattice, full of ties."""
    chance = random.Random(seed)
    pick = chance.choice
    tied = chance.random() < 2 / 3
    span = pick([50, 50, 20, 10]) if tied else chance.uniform(5, 70)

    def length(*shares):
        return span * pick(shares) * (1 if tied else chance.uniform(0.7, 1))

    width, depth = length(0, 0.2, 0.6, 0.6, 2), length(0.3, 1, 1, 3)
    birds = chance.randint(1, most_birds)
    parameters = {
        "model": pick(["large", "small"]),
        "birds": birds,
        "steps": steps,
        "wingspan": span,
        "region_width": width,
        "region_depth": depth,
        "search_angle": pick([180, 180, 170, 170, 90, chance.uniform(20, 180)]),
        "lateral_step": length(0.06, 0.1, 0.1, 0.5, 2.5),
        "speed_change": length(0.06, 0.1, 0.2),
        "body_length": length(0, 0.18, 0.2, 0.6),
        "memory": pick([0, 0, 0, 0.5, 0.75, chance.random()]),
        "gap_choice": pick(["nearest_visible", "nearest_visible", "nearest"]),
        "arena": span * birds**0.5 * pick([0.5, 1, 3]),
    }
    if parameters["model"] == "large":
        parameters["optimal_spacing"] = max(-width, length(-0.5, -0.1, -0.1, 0, 0.3))
    else:
        parameters["clearance"] = min(span / 2 + width, length(0, 0.2, 0.2, 0.5, 1))
    if tied:
        pitch = span * pick([0.1, 0.1, 0.5, 0.9])
        points = int(parameters["arena"] / pitch) + 1
        parameters["start"] = {
            axis: [pitch * chance.randint(-points // 2, points // 2) for _ in range(birds)]
            for axis in "xy"
        }
    return make_model(parameters)


def odd_migrants(seed, most_birds=7, steps=40):
    """Each new parameter is at its default in about half of them."""
    pick, base = random.Random(-seed).choice, odd_model(seed, most_birds, steps).parameters()
    span = base["wingspan"]
    own = {
        "model": "migrants" if base["model"] == "large" else "small_migrants",
        "update": pick(["sequential", "simultaneous", "asynchronous"]),
        "delay": pick([0, 0, 1, 4]),
        "gust": pick([0, 0, 0, 0.3, 5 * span]),
        "gust_duration": pick([1, 10]),
        "arena_height": span * pick([0, 0, 0.5, 3]),
        "region_height": span * pick([0.1, 0.5]),
        "body_height": span * pick([0, 0.18, 0.2]),
        "induced_share": pick([0.33, 1]),
        "stamina": pick([None, None, 2.5, 11.3]),
        "young": pick([0, base["birds"] // 2, base["birds"] - 1]),
    }
    if isinstance(base["start"], dict) and own["arena_height"]:
        own["start"] = {
            **base["start"],
            "z": [span * pick([0, 0.1, 0.2, 0.5]) for _ in range(base["birds"])],
        }
    return make_model(base | own)


def odd_dynamic(seed, most_birds=12, steps=60):
    rng = np.random.default_rng(seed)
    birds, wingspan = int(rng.integers(1, most_birds + 1)), rng.uniform(0.6, 3)
    crowd = {axis: (rng.integers(-4, 5, birds) * wingspan * 0.61).tolist() for axis in "xy"}
    moving = {"heading": rng.uniform(1.2, 2, birds), "flight_speed": rng.uniform(10, 20, birds)}
    substeps = int(rng.integers(1, 5))
    return make_model(
        {
            "model": "dynamic",
            "birds": birds,
            "steps": steps,
            "start": ["random", "v", crowd, crowd | moving][rng.integers(4)],
            "warm_up": rng.choice([0, 1.3]),
            "wingspan": wingspan,
            "airspeed": rng.uniform(10, 20),
            "seeks": rng.choice(["upwash", "view"]),
            "station_across": rng.choice([None, rng.uniform(0.5, 1.5)]),
            "station_depth": rng.uniform(0.6, 3.9),
            "reaction_delay": rng.choice([0.05 / substeps, 0.1, rng.uniform(0.05, 0.6)]),
            "matching_time": rng.uniform(0.2, 1),
            "closing_time": rng.uniform(0.5, 4),
            "max_acceleration": rng.uniform(1, 10),
            "speed_range": rng.uniform(1, 5),
            "gust_length": rng.uniform(4, 60),
            "substeps": substeps,
        }
    )


def golden_models(name):
    """Those whose runs name a model's revision. A change here calls for no new revision."""
    if name in ("large", "small"):
        odd = (odd_model(seed, most_birds=20, steps=120) for seed in range(1500))
        usual = product((15, 25, 35), (150, 170, 180), (0, 0.5), ("nearest", "nearest_visible"))
        keys = "birds", "search_angle", "memory", "gap_choice"
        settings = [dict(zip(keys, values, strict=True)) for values in usual]
        return [make_model({"model": name, **own}) for own in settings] + [
            model for model in odd if model.model == name
        ]
    if name.endswith("migrants"):
        return [
            model for seed in range(1500) if (model := odd_migrants(seed, 15, 120)).model == name
        ]
    if name == "dynamic":
        return [make_model({"model": name, "steps": 200}), *map(odd_dynamic, range(60))]
    if name == "scatter":
        return [make_model({"model": name, "birds": birds, "steps": 20}) for birds in (1, 15, 40)]
    variants = [
        {},
        {"world": "plane", "heading_spread": 15},
        {"start": "circle"},
        {"start": "line"},
    ]
    variants += [{"neighbours": "all"}] if name == "fuzzy" else [{"inertia": 0.5}]
    return [make_model({"model": name, "steps": 500, **own}) for own in variants * 4]
