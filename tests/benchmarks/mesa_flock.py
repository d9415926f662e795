"""The thesis's model as a Mesa user would run it, with the tests' plain Python rules."""

import mesa

from tests.reference.thesis import Flock


class BirdAgent(mesa.Agent):
    def __init__(self, model, bird):
        super().__init__(model)
        self.bird = bird

    def step(self):
        self.model.turns.add(self.model.flock.take_turn(self.bird))


class FlockModel(mesa.Model):
    def __init__(self, parameters, seed, run):
        super().__init__(rng=run)
        self.flock, self.turns, self.most_steps = (
            Flock(parameters, seed, run),
            set(),
            parameters["steps"],
        )
        for bird in self.flock.birds:
            BirdAgent(self, bird)

    def step(self):
        self.turns = set()
        self.agents.shuffle_do("step")
        self.running = self.turns != {"resting"} and self.steps < self.most_steps
