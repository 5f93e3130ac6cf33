"""Times the preset `wolves` beside Mesa's own example of that model. It needs Mesa 3.3 and this project's package.

Both start with 100 sheep and 50 wolves for each 51 by 51 cells, and count the animals and the grass after each step.
"""

import time
from collections.abc import Callable

from mesa.examples.advanced.wolf_sheep.model import WolfSheep
from mesa.experimental.devs import ABMSimulator

import murmuration as mm

STEPS = 200


def step_time(run: Callable[[], object]) -> float:
    """In milliseconds."""
    started = time.perf_counter()
    run()
    return 1e3 * (time.perf_counter() - started) / STEPS


def row(sheep: int) -> str:
    side = round(51 * (sheep / 100) ** 0.5)
    simulator = ABMSimulator()
    WolfSheep(side, side, sheep, sheep // 2, seed=0, simulator=simulator)
    theirs = step_time(lambda: simulator.run_for(STEPS))

    # The first run compiles the shaders.
    mm.sweep("wolves", count=sheep, steps=STEPS, every=1, progress=False)
    counted = step_time(lambda: mm.sweep("wolves", count=sheep, steps=STEPS, every=1, progress=False))
    flock = mm.Simulation("wolves", count=sheep)
    bare = step_time(lambda: flock.run(STEPS, progress=False))
    return f"| {sheep} | {theirs:.3g} | {counted:.3g} | {theirs / counted:.1f} | {bare:.3g} | {theirs / bare:.1f} |"


def main() -> None:
    print("| Sheep | Mesa, ms | With metrics, ms | Mesa over that | Without, ms | Mesa over that |")
    print("|---|---|---|---|---|---|")
    for sheep in (100, 10_000):
        print(row(sheep))


if __name__ == "__main__":
    main()
