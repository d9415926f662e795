"""The migrants in plain Python, to be read beside docs/beyond.md.

It shares no code with the engine and takes no shortcuts. The kernels must give exactly its
trajectories.
"""

import math
from copy import copy
from functools import cache

import numpy as np
from scipy.integrate import quad
from scipy.special import ellipe, ellipk

from tests.reference import thesis
from tests.reference.thesis import Chance, on_grid


@cache
def sigma(s, h):
    if h == 0 and s <= 1:
        return 1 - 4 * s / math.pi * ellipe(s * s)
    if h == 0:
        return 1 - 4 * s * s / math.pi * (ellipe(s**-2) - (1 - s**-2) * ellipk(s**-2))

    def integrand(angle):
        zeta = 2 * s + math.sin(angle) + 2j * h
        return math.cos(angle) ** 2 * (1 - (zeta / ((zeta - 1) ** 0.5 * (zeta + 1) ** 0.5)).real)

    tip = [math.asin(1 - 2 * s)] if 0 < s < 1 else None
    return (
        2
        / math.pi
        * quad(integrand, -math.pi / 2, math.pi / 2, points=tip, limit=200, full_output=1)[0]
    )


class Flock(thesis.Flock):
    def __init__(self, p, seed, run):
        super().__init__({**p, "model": "small" if "clearance" in p else "large"}, seed, run)
        self.p, self.yields = p, 0
        picks, gusts, heights = (
            np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(run, k))) for k in (3, 4, 5)
        )
        self.picks, self.gusts = Chance(int(picks.random_raw())), np.random.Generator(gusts)
        given = isinstance(p["start"], dict) and p["start"].get("z")
        self.axes = "xyz" if given or p["arena_height"] else "xy"
        self.region_height, self.body_height = (
            on_grid(p[name]) if "z" in self.axes else math.inf
            for name in ("region_height", "body_height")
        )
        levels = given or np.random.Generator(heights).random(p["birds"]) * p["arena_height"]
        for i, z in zip(self.birds, levels, strict=True):
            i.z, i.work, i.leading, i.dropping = on_grid(float(z)), 0, False, False
            i.stamina = (p["stamina"] or math.inf) * (
                p["young_stamina"] if i.number < p["young"] else 1
            )
            i.air = {axis: p["gust"] * self.gusts.standard_normal() for axis in self.axes}

    def sees(self, i, j):
        dx, dz = j.x - i.x, j.z - i.z
        return j.y > i.y and math.sqrt(dx * dx + dz * dz) * self.cot <= j.y - i.y

    def wish(self, i, others):
        """The name of its turn, and the move that it asks for."""

        def distance(j):
            return thesis.squared_distance(i, j) + (j.z - i.z) * (j.z - i.z)

        seen = [j for j in others if self.sees(i, j)]
        if not seen:
            return "lead", 0, 0, 0
        holders = [
            j for j in others if self.in_region(i, j) and abs(j.z - i.z) < self.region_height
        ]
        if not holders:
            j = min(seen, key=distance)
            dx = math.copysign(self.delta_x, j.x - i.x) * (abs(j.x - i.x) > self.w)
            dz = math.copysign(self.delta_x, j.z - i.z) * (abs(j.z - i.z) >= self.region_height)
            return "approach", dx, self.delta_y, dz
        level = [
            j
            for j in seen
            if abs(j.z - i.z) < (self.body_height if self.small else self.region_height)
        ]
        if self.small and not (
            self.clearance and any(abs(j.x - i.x) < self.w / 2 + self.clearance for j in level)
        ):
            return "hold", 0, 0, 0
        station = self.station(i, level) if level else None
        way = 0 if station is None else station - i.x
        dz = (
            0
            if self.small
            else max(-self.delta_x, min(self.delta_x, min(holders, key=distance).z - i.z))
        )
        dx = max(-self.delta_x, min(self.delta_x, way))
        if abs(way) > self.delta_x / 100:
            dx = on_grid(self.rho * i.previous_slide + (1 - self.rho) * dx)
        return "slide" if way or dz else "hold", dx, 0, dz

    def hits(self, i, others, dx, dy, dz):
        def overlaps(x, y, z, j):
            return (
                abs(j.x - x) < self.w
                and abs(j.y - y) < self.epsilon
                and abs(j.z - z) < self.body_height
            )

        return any(
            overlaps(i.x + dx, i.y + dy, i.z + dz, j) and not overlaps(i.x, i.y, i.z, j)
            for j in others
        )

    def turn(self, i, visible):
        """Returns whether it moved."""
        others = [j for j in visible if j.number != i.number and not j.dropping]
        if i.dropping:
            i.y -= self.delta_y
            i.dropping = not all(i.y < j.y for j in others)
            return True
        name, dx, dy, dz = self.wish(i, others)
        if name == "slide" and self.hits(i, others, dx, 0, dz):
            dodge = self.delta_y if self.chance.below(2) else -self.delta_y
            dx, dy, dz = 0, 0 if self.hits(i, others, 0, dodge, 0) else dodge, 0
        i.x, i.y, i.z = i.x + dx, i.y + dy, i.z + dz
        i.previous_slide, i.leading = dx if name == "slide" else 0, name == "lead"
        if i.leading and i.work >= i.stamina:
            i.work, i.leading, i.dropping = 0, False, True
            self.yields += 1
        return bool(dx or dy or dz)

    def could_move(self, i):
        others = [j for j in self.birds if j is not i]
        name, dx, dy, dz = self.wish(i, others)
        if name != "slide":
            return name == "approach"
        if self.hits(i, others, dx, 0, dz):
            dx = dz = 0
            dy = not all(self.hits(i, others, 0, way * self.delta_y, 0) for way in (1, -1))
        return bool(dx or dy or dz or self.rho * i.previous_slide)

    def blow(self, i):
        k = 1 - 1 / self.p["gust_duration"]
        for axis in self.axes:
            i.air[axis] = k * i.air[axis] + math.sqrt(1 - k * k) * (
                self.p["gust"] * self.gusts.standard_normal()
            )
            setattr(i, axis, getattr(i, axis) + on_grid(i.air[axis]))

    def power(self, i):
        drag = 1
        for j in self.birds:
            dx, dy, dz = j.x - i.x, j.y - i.y, j.z - i.z
            if j is not i and not (i.dropping or j.dropping) and abs(dy) < 10 * self.w:
                drag += sigma(abs(dx) / self.w, abs(dz) / self.w) * (
                    1 + (dy and dy / math.hypot(dx, dy, dz))
                )
        return 1 - self.p["induced_share"] * (1 - max(0, drag))


def fly(p, seed, run):
    """Returns the tracks as (bird, time), and the results."""
    flock = Flock(p, seed, run)
    birds, order, last_move, led = flock.birds, list(flock.birds), 0, []
    starts, powers = [list(map(copy, birds))], [list(map(flock.power, birds))]
    for step in range(1, p["steps"] + 1):
        is_late = p["delay"] or p["update"] == "simultaneous"
        visible = starts[max(0, step - 1 - p["delay"])] if is_late else birds
        if p["update"] == "asynchronous":
            order = [birds[flock.picks.below(len(birds))] for _ in birds]
        else:
            flock.chance.shuffle(order)
        if sum(flock.turn(i, visible) for i in order):
            last_move = step
        for i in birds:
            flock.blow(i)
        powers.append(list(map(flock.power, birds)))
        for i in birds:
            i.work += powers[-1][i.number] * i.leading
        led += [i.number < p["young"] for i in birds if i.leading]
        starts.append(list(map(copy, birds)))
    names = {
        **{axis: axis for axis in flock.axes},
        "front_work": "work",
        "dropping_back": "dropping",
    }
    tracks = {
        name: np.array([[getattr(i, own) for i in start] for start in starts]).T
        for name, own in names.items()
    }
    is_calm = not (p["gust"] or p["stamina"]) and last_move <= max(0, p["steps"] - p["delay"])
    means = np.mean(powers[1:], axis=0)
    return tracks | {"power": np.transpose(powers)}, {
        "stable": is_calm and not any(map(flock.could_move, birds)),
        "stabilization_time": last_move,
        "mean_power": means.mean(),
        "range_gain": 1 / means.max() - 1,
        "yields": flock.yields,
        "young_lead_share": np.mean(led) if led else math.nan,
    }
