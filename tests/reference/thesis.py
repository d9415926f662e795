"""The thesis's algorithms in plain Python, to be read beside docs/model.md.

It shares no code with the engine and takes no shortcuts. The kernels must give exactly its
trajectories.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np


def on_grid(length):
    return round(length * 2**30) / 2**30


class Chance:
    """SplitMix64."""

    def __init__(self, state):
        self.state = state

    def next(self):
        z = self.state = (self.state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        return z ^ z >> 31

    def below(self, choices):
        return (self.next() >> 16) * choices >> 48

    def shuffle(self, items):
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]


@dataclass(eq=False)
class Bird:
    number: int
    x: float
    y: float
    previous_slide: float = 0.0


class Flock:
    def __init__(self, parameters, seed, run):
        p = parameters
        self.small = p["model"] == "small"
        self.w = 2 * on_grid(p["wingspan"] / 2)
        self.d = on_grid(p["region_depth"])
        self.delta_x = on_grid(p["lateral_step"])
        self.delta_y = on_grid(p["speed_change"])
        self.epsilon = on_grid(p["body_length"])
        self.rho = p["memory"]
        self.cot = round(math.tan(math.radians(90 - p["search_angle"] / 2)), 14)
        self.gap_choice = p["gap_choice"]
        if self.small:
            self.clearance = on_grid(p["clearance"])
            self.spacing = self.clearance - self.w / 2
            self.reach = self.w + on_grid(p["region_width"])
        else:
            self.spacing = on_grid(p["optimal_spacing"])
            self.reach = self.w + self.spacing + on_grid(p["region_width"])

        start, flight = (
            np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(run, k))) for k in (0, 1)
        )
        if p["start"] == "random":
            places = (np.random.Generator(start).random((p["birds"], 2)) * p["arena"]).tolist()
        else:
            places = zip(p["start"]["x"], p["start"]["y"], strict=True)
        self.birds = [Bird(n, on_grid(x), on_grid(y)) for n, (x, y) in enumerate(places)]
        self.chance = Chance(int(flight.random_raw()))

    def sees(self, i, j):
        return j.y > i.y and abs(j.x - i.x) * self.cot <= j.y - i.y

    def in_region(self, i, j):
        return 0 < j.y - i.y < self.d and abs(j.x - i.x) <= self.reach

    def collides(self, i, dx, dy):
        def overlaps(x, y, j):
            return abs(j.x - x) < self.w and abs(j.y - y) < self.epsilon

        return any(
            overlaps(i.x + dx, i.y + dy, j) and not overlaps(i.x, i.y, j) for j in self.birds
        )

    def take_turn(self, i):
        """Returns "moved", "waiting" if chance or memory could yet move it, or "resting"."""
        previous, i.previous_slide = i.previous_slide, 0.0
        seen = [j for j in self.birds if self.sees(i, j)]

        # 1. Lead.
        if not seen:
            return "resting"

        # 2. Approach.
        if not any(self.in_region(i, j) for j in self.birds):
            j = min(seen, key=lambda j: squared_distance(i, j))
            i.y += self.delta_y
            if i.x < j.x - self.w:
                i.x += self.delta_x
            elif i.x > j.x + self.w:
                i.x -= self.delta_x
            return "moved"

        # 3. Hold.
        if self.small:
            in_the_way = [j for j in seen if abs(j.x - i.x) < self.w / 2 + self.clearance]
            if not in_the_way or self.clearance == 0:
                return "resting"

        # 4. Seek a gap.
        station = self.station(i, seen)
        if station is None or station == i.x:
            return "resting"
        move = max(-self.delta_x, min(self.delta_x, station - i.x))
        if abs(station - i.x) > self.delta_x / 100:
            move = on_grid(self.rho * previous + (1 - self.rho) * move)
        still = "waiting" if self.rho and previous else "resting"
        if not self.collides(i, move, 0):
            i.x += move
            i.previous_slide = move
            return "moved" if move else still
        dodge = self.delta_y if self.chance.below(2) else -self.delta_y
        if not self.collides(i, 0, dodge):
            i.y += dodge
            return "moved"
        return still if self.collides(i, 0, -dodge) else "waiting"

    def station(self, i, seen):
        j, side = self.station_beside(i, seen) or (None, 0)
        return j.x + side * (self.w + self.spacing) if j else None

    def station_beside(self, i, seen):
        row = [None, *sorted(seen, key=lambda j: (j.x, j.number)), None]
        tips = []
        for left, right in pairwise(row):
            if left and right and right.x - left.x - self.w < self.w + 2 * self.spacing:
                continue
            # Each bird that bounds the gap, and the side of it on which the gap lies.
            bounds = [(j, side) for j, side in ((left, +1), (right, -1)) if j]
            anchor, side = min(bounds, key=lambda bound: squared_distance(i, bound[0]))
            visible = self.visible(i, anchor, side, seen)
            if visible or self.gap_choice == "nearest":
                for j, side in bounds:
                    station = (j, side) if visible else None
                    tips.append((abs(j.x + side * self.w / 2 - i.x), station))
        # The tips run from left to right, and min keeps the first of equals.
        return min(tips, key=lambda tip: tip[0])[1] if tips else None

    def visible(self, i, anchor, side, seen):
        tip = anchor.x + side * self.w / 2
        low, high = sorted((tip - i.x, tip + side * (self.w + 2 * self.spacing) - i.x))
        depth = anchor.y - i.y
        for k in seen:
            if k is not anchor and k.y <= anchor.y and low < high:
                # At k's level the triangle spans low to high, times rise / depth.
                rise, dx = k.y - i.y, k.x - i.x
                if (dx + self.w / 2) * depth > low * rise and (
                    dx - self.w / 2
                ) * depth < high * rise:
                    return False
        return True


def squared_distance(i, j):
    return (j.x - i.x) * (j.x - i.x) + (j.y - i.y) * (j.y - i.y)


def fly(parameters, seed, run):
    """Returns (x, y) as (bird, time), `stable` and `stabilization_time`. It flies every step."""
    flock = Flock(parameters, seed, run)
    order = list(flock.birds)
    frames = [[(bird.x, bird.y) for bird in flock.birds]]
    stable, last_move = False, 0
    for step in range(1, parameters["steps"] + 1):
        flock.chance.shuffle(order)
        turns = {flock.take_turn(bird) for bird in order}
        frames.append([(bird.x, bird.y) for bird in flock.birds])
        stable = stable or turns == {"resting"}
        if "moved" in turns:
            last_move = step
    return np.array(frames).T, stable, last_move if stable else parameters["steps"]
