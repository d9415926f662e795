"""One step of the rivals in plain Python, to be read beside docs/beyond.md. Vectors are complex."""

import cmath
import math

import numpy as np


def in_view(p, places, velocities, i):
    """For each other bird in i's field of view: its offset, bearing in degrees and velocity."""
    for j, place in enumerate(places):
        offset = place - places[i]
        if p["world"] == "torus":
            offset = complex(
                math.remainder(offset.real, p["arena_width"]),
                math.remainder(offset.imag, p["arena_height"]),
            )
        bearing = math.degrees(cmath.phase(offset / velocities[i]))
        if j != i and abs(bearing) <= p["field_of_view"] / 2:
            yield offset, bearing, velocities[j]


def boid_velocity(p, places, velocities, i):
    avoid, view, centre, copy = [], [], [], []
    for offset, bearing, velocity in in_view(p, places, velocities, i):
        distance = abs(offset)
        if distance <= p["avoid_radius"]:
            avoid.append(-offset / distance)
        if distance <= p.get("view_radius", 0) and abs(bearing) <= p["view_angle"] / 2:
            across = offset / distance * (-1j if bearing > 0 else 1j)
            view.append((-offset + across) / distance)
        if p["avoid_radius"] < distance <= p["centre_radius"]:
            centre.append(offset)
        if p["avoid_radius"] < distance <= p["copy_radius"]:
            copy.append(velocity)
    sums = {
        "avoid": avoid,
        "view": view,
        "centre": centre if len(centre) >= 2 else [],
        "copy": copy,
    }
    total = sum(
        p.get(f"{rule}_weight", 0) * sum(v) / max(1, abs(sum(v))) for rule, v in sums.items()
    )
    velocity = p["inertia"] * velocities[i] + (1 - p["inertia"]) * total
    return velocity * max(1, p["min_speed"] / abs(velocity))


OUTPUT = np.linspace(-1, 1, 8001)
KEEP = np.interp(OUTPUT, [-0.25, 0, 0.25], [0, 1, 0])
LEFT = FASTER = np.interp(OUTPUT, [0.25, 1], [0, 1])
RIGHT = SLOWER = np.interp(OUTPUT, [-1, -0.25], [1, 0])


def fuzzy_rules(distance, bearing, course, speed):
    """For each drive, every rule as (truth, turn, change of speed)."""
    too_far = np.interp(distance, [40, 100], [0, 1])
    too_close = np.interp(distance, [0, 80], [1, 0])
    good = np.interp(distance, [0, 60, 120], [0, 1, 0])
    ahead = np.interp(bearing, [-90, 0, 90], [0, 1, 0])
    left = np.interp(bearing, [0, 90, 180], [0, 1, 0])
    right = np.interp(bearing, [-180, -90, 0], [0, 1, 0])
    behind = np.interp(abs(bearing), [90, 180], [0, 1])
    return {
        "attraction": [
            (1 - too_far, KEEP, KEEP),
            (min(too_far, ahead), None, FASTER),
            (min(too_far, max(left, behind)), LEFT, SLOWER),
            (min(too_far, max(right, behind)), RIGHT, SLOWER),
        ],
        "repulsion": [
            (1 - too_close, KEEP, KEEP),
            (min(too_close, behind), None, FASTER),
            (min(too_close, max(ahead, right)), LEFT, SLOWER),
            (min(too_close, max(ahead, left)), RIGHT, SLOWER),
        ],
        "alignment": [
            (max(too_far, too_close), KEEP, KEEP),
            (min(good, np.interp(course, [-90, 0, 90], [0, 1, 0])), KEEP, None),
            (min(good, np.interp(course, [0, 90], [0, 1])), LEFT, None),
            (min(good, np.interp(course, [-90, 0], [1, 0])), RIGHT, None),
            (min(good, np.interp(speed, [-0.5, 0, 0.5], [0, 1, 0])), None, KEEP),
            (min(good, np.interp(speed, [-0.5, 0], [1, 0])), None, SLOWER),
            (min(good, np.interp(speed, [0, 0.5], [0, 1])), None, FASTER),
        ],
    }


def fuzzy_velocity(p, places, velocities, i):
    own = velocities[i]
    seen = [bird for bird in in_view(p, places, velocities, i) if abs(bird[0]) <= p["visual_range"]]
    if p["neighbours"] == "nearest":
        seen = sorted(seen, key=lambda bird: abs(bird[0]))[:1]
    # In general, change nothing.
    drives = {drive: [(1, KEEP, KEEP)] for drive in ("attraction", "repulsion", "alignment")}
    for offset, bearing, velocity in seen:
        distance, course = (
            100 * abs(offset) / p["visual_range"],
            math.degrees(cmath.phase(velocity / own)),
        )
        for drive, rules in fuzzy_rules(
            distance, bearing, course, abs(velocity) - abs(own)
        ).items():
            drives[drive] += rules

    def action(which):
        total = 0
        for drive, rules in drives.items():
            cut = [np.minimum(rule[0], rule[which]) for rule in rules if rule[which] is not None]
            shape = np.max(cut, axis=0)
            total += p[f"{drive}_weight"] * np.trapezoid(shape * OUTPUT) / np.trapezoid(shape)
        return np.clip(total, -1, 1)

    speed = np.clip(abs(own) + action(2) * p["max_acceleration"], p["min_speed"], 1)
    return cmath.rect(speed, cmath.phase(own) + action(1) * math.radians(p["max_turn"]))


def step(p, places, velocities):
    """All birds at once. The places are not wrapped."""
    rule = fuzzy_velocity if p["model"] == "fuzzy" else boid_velocity
    velocities = np.array([rule(p, places, velocities, i) for i in range(len(places))])
    return places + p["time_step"] * velocities, velocities
