"""Times a loop that steers a flock from Python, beside the step alone: steering.py"""

import statistics
import time
from collections.abc import Callable

import numpy as np

import murmuration as mm

ROUNDS, STEPS = 9, 300
LEADERS = np.arange(10)

flock = mm.Simulation("vicsek", count=1000)


def step_alone() -> None:
    flock.run(1)


def steer_some() -> None:
    flock.assign(LEADERS, velocities=5 - flock.positions[LEADERS])
    flock.run(1)


def assign_all() -> None:
    velocities = flock.velocities.copy()
    velocities[LEADERS] = 5 - flock.positions[LEADERS]
    flock.velocities = velocities
    flock.run(1)


def milliseconds(work: Callable[[], None], calls: int) -> float:
    flock.reset()
    started = time.perf_counter()
    for _ in range(calls):
        work()
    return (time.perf_counter() - started) * 1000 / STEPS


LOOPS = {
    "`run(1)`": (step_alone, STEPS),
    "A step within a long `run`": (lambda: flock.run(STEPS), 1),
    "Read the positions, `assign` 10 velocities, and `run(1)`": (steer_some, STEPS),
    "Likewise, but read and assign all of `velocities`": (assign_all, STEPS),
}
rounds = [[milliseconds(*loop) for loop in LOOPS.values()] for _ in range(ROUNDS)]
medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
print(f"{flock.adapter}\n\n| 1,000 boids of `vicsek` | Time, ms | Over `run(1)` |\n|---|---|---|")
for name, median in zip(LOOPS, medians, strict=True):
    print(f"| {name} | {median:.2f} | {median / medians[0]:.2f} |")
