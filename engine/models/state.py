"""What a flight has besides its positions, so that the next can go on from where it ended."""

from dataclasses import dataclass

import numpy as np

from ..support.arrays import Array, Columns, Ints


@dataclass(eq=False)
class FlightState:
    """A step loop changes it in place."""

    numbers: Ints
    """Of the birds that are there."""
    arrays: Columns
    """Each has those birds on its last axis."""
    order: Ints
    """Their indices, in the order of their last turns."""
    random: Array | None = None
    """The state of the step loop's generators. With None, they are to be seeded."""
    step: int = 0

    def restore_from(self, last: "FlightState") -> None:
        """A bird that was absent from the last flight keeps what it has."""
        _, here, in_last = np.intersect1d(self.numbers, last.numbers, return_indices=True)
        for name in self.arrays.keys() & last.arrays.keys():
            self.arrays[name][..., here] = last.arrays[name][..., in_last]
        self.step, self.random = last.step, last.random
        if last.random is not None:
            ranks = np.full(len(self.numbers), len(last.order))
            ranks[here] = np.argsort(last.order, kind="stable")[in_last]
            self.order = np.argsort(ranks, kind="stable")
