"""The state that a flight needs, besides positions, to continue where the last flight ended."""

from dataclasses import dataclass

import numpy as np

from ..support.arrays import Array, Columns, Ints


@dataclass(eq=False)
class FlightState:
    """The state of a step loop, which the loop updates in place."""

    numbers: Ints
    """The numbers of the birds that are present."""
    arrays: Columns
    """The model's own state, by name. The last axis of each array runs over the present birds."""
    order: Ints
    """The indices of the present birds, in the order of their last turns."""
    random: Array | None = None
    """The state of the step loop's random generators. None if they are yet to be seeded."""
    step: int = 0

    def restore_from(self, last: "FlightState") -> None:
        """Copy the state of the last flight. A bird that was absent then keeps its fresh values.

        So do all birds, in an array whose shape a parameter has changed, as a delay does a history.
        """
        _, here, in_last = np.intersect1d(self.numbers, last.numbers, return_indices=True)
        for name in self.arrays.keys() & last.arrays.keys():
            if self.arrays[name].shape[:-1] == last.arrays[name].shape[:-1]:
                self.arrays[name][..., here] = last.arrays[name][..., in_last]
        self.step, self.random = last.step, last.random
        if last.random is not None:
            ranks = np.full(len(self.numbers), len(last.order))
            ranks[here] = np.argsort(last.order, kind="stable")[in_last]
            self.order = np.argsort(ranks, kind="stable")
