"""The model dynamic in plain Python, to be read beside docs/dynamics.md.

It shares no code with the engine, and keeps the whole flight. It takes the thesis's choice of a
station from the thesis's reference.
"""

import math
from functools import cache
from statistics import NormalDist

import numpy as np

from tests.reference import thesis
from tests.reference.thesis import Bird, on_grid, squared_distance

FRAME = 0.1


class Noise:
    """Independent columns of noise with an SD of `sd`, and the correlation exp(-(lag / width)²)."""

    def __init__(self, seed, run, stream, sd, width, columns):
        bits = np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(run, stream)))
        self.seed, self.sd, self.width, self.columns = bits.random_raw(), sd, width, columns
        self.white = cache(self._white)

    def _white(self, knot, column):
        bits = np.random.PCG64(self.seed).advance(knot * self.columns + column)
        return NormalDist().inv_cdf(np.random.Generator(bits).random())

    def __call__(self, place, column):
        at = 2 * (place / self.width)
        knots = range(math.floor(at) - 3, math.floor(at) + 5)
        total = sum(math.exp(-((at - k) ** 2) / 2) * self.white(k, column) for k in knots)
        return self.sd * total / math.pi**0.25


class Choosing(thesis.Flock):
    """The thesis's flock, with the lengths of these birds."""

    def __init__(self, p):
        self.w, self.cot, self.gap_choice = 2 * on_grid(p["wingspan"] / 2), 0, "nearest_visible"
        across = p["station_across"] or {"upwash": 0.5 + math.pi / 8, "view": 0.7}[p["seeks"]]
        self.s, self.seeks = on_grid(across * p["wingspan"]), p["seeks"]
        self.spacing, self.reach, self.d = self.s - self.w, 1.5 * p["wingspan"], 4 * p["wingspan"]

    def choose(self, i, birds, velocities):
        """The bird that i follows sideways, on which side, and the bird that it stays behind."""
        seen = [j for j in birds if self.sees(i, j)]
        from_the_rear = sorted(seen, key=lambda j: (j.y, j.number))

        # 1. Lead.
        if not seen:
            return None

        # 2. Give way.
        for j in from_the_rear:
            way = complex(j.x - i.x, j.y - i.y)
            drift = velocities[j.number] - velocities[i.number]
            time = min(max(-(way / drift).real, 0), 2) if drift else 0
            if j.y - i.y < self.d and abs(way + time * drift) < 0.7 * self.w:
                return j, 0, j

        # 3. Approach.
        regions = [j for j in from_the_rear if self.in_region(i, j)]
        if not regions:
            j = min(seen, key=lambda j: squared_distance(i, j))
            return j, -1 if i.x < j.x else 1, j

        # 4. Hold, or 5. Station.
        is_content = self.seeks == "view" and all(abs(j.x - i.x) >= self.s for j in seen)
        place = None if is_content else self.station_beside(i, seen)
        j, side = place or (min(regions, key=lambda j: squared_distance(i, j)), 0)
        close = [k for k in from_the_rear if k.y - i.y < self.w / 2 and abs(k.x - i.x) < self.w]
        return j, side, close[0] if close else j


def start_of(p, seed, run):
    """Each bird's position and its velocity through the air, as complex numbers."""
    birds, w, start = p["birds"], p["wingspan"], p["start"]
    straight = [1j * p["airspeed"]] * birds
    if start == "v":
        s, depth = Choosing(p).s, p["station_depth"] * w
        places = [(n + 1) // 2 * complex((-1) ** n * s, -depth) for n in range(birds)]
        return places, straight
    if start == "random":
        rng = np.random.Generator(np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(run, 0))))
        places, crowded = [0j] * birds, range(birds)
        while crowded:
            for n in crowded:
                places[n] = complex(*rng.random(2) * 15.36 * w * math.sqrt(max(1, birds / 50)))
            crowded = [
                n for n in range(birds) if any(abs(places[n] - k) < w / 2 for k in places[:n])
            ]
        return places, straight
    headings = start.get("heading", [math.pi / 2] * birds)
    speeds = start.get("flight_speed", [p["airspeed"]] * birds)
    turns = (1j * np.exp(1j * (heading - math.pi / 2)) for heading in headings)
    velocities = [speed * turn for speed, turn in zip(speeds, turns, strict=True)]
    return list(map(complex, start["x"], start["y"])), velocities


def fly(p, seed, run):
    """The positions and the velocities through the air, as complex (bird, frame) arrays."""
    birds, dt, delay = range(p["birds"]), FRAME / p["substeps"], p["reaction_delay"]
    air = Noise(seed, run, 3, p["gust_speed"], p["gust_length"], 2)
    sway = Noise(seed, run, 4, p["sway"], 2, 1)
    error = Noise(seed, run, 1, p["sensing_noise"], 1, 2 * p["birds"])

    def gust(y):
        before, after = (complex(air(m, 0), air(m, 1)) for m in (math.floor(y), math.floor(y) + 1))
        return before + y % 1 * (after - before)

    # For each substep and bird: the position, and the velocities over the ground and in the air.
    past = [
        [np.array([z, u + gust(z.imag), u]) for z, u in zip(*start_of(p, seed, run), strict=True)]
    ]

    def at(time, bird):
        if time <= 0:
            return past[0][bird] + [time * past[0][bird][1], 0, 0]
        step, share = divmod(time / dt, 1)
        before, after = (past[min(int(step) + k, len(past) - 1)][bird] for k in (0, 1))
        return before + share * (after - before)

    def within(speed, cruise):
        return min(max(speed, cruise - p["speed_range"]), cruise + p["speed_range"])

    flock, skipped = Choosing(p), round(p["warm_up"] / FRAME)
    for frame in range(skipped + p["steps"]):
        now = frame * FRAME
        states = [at(now - delay, n) for n in birds]
        origin = states[0][0].imag
        seen = [
            Bird(n, on_grid(s[0].real), on_grid(s[0].imag - origin)) for n, s in enumerate(states)
        ]
        choices = [flock.choose(i, seen, [state[1] for state in states]) for i in seen]
        for substep in range(p["substeps"]):
            then, moved = now + (substep + 0.5) * dt - delay, []
            for i, choice in enumerate(choices):
                z, v, u = at(then, i)
                wish = complex(sway(now, 0), p["airspeed"])
                if choice:
                    beside, side, behind = choice
                    age = (at(then, beside.number)[0] - z).imag / p["airspeed"]
                    age = min(max(age, 0), 1) if p["seeks"] == "upwash" else 0
                    zj, vj, _ = at(then - age, beside.number)
                    zk, vk, _ = at(then, behind.number)
                    across = (zj - z).real + side * flock.s + error(now, 2 * i) if side else 0
                    along = (
                        (zk - z).imag - p["station_depth"] * p["wingspan"] + error(now, 2 * i + 1)
                    )
                    wish = (
                        u
                        + complex(vj.real, vk.imag)
                        - v
                        + complex(across, along) / p["closing_time"]
                    )
                wish = complex(within(wish.real, 0), within(wish.imag, p["airspeed"]))
                a = (wish - u) / p["matching_time"]
                a /= max(1, abs(a) / p["max_acceleration"])
                z, v, u = past[-1][i]
                new_u = u + a * dt
                new_v = new_u + gust(z.imag + v.imag * dt)
                moved.append(np.array([z + dt * (v + new_v) / 2, new_v, new_u]))
            past.append(moved)
    positions, _, velocities = np.array(past[skipped * p["substeps"] :: p["substeps"]]).T
    return positions, velocities
