"""Times the preset `wolves` beside Mesa's own example of that model. It needs Mesa 3.3, and `murmur` on the path.

Both start with 100 sheep and 50 wolves for each 51 by 51 cells, and neither collects data.
"""

import json
import subprocess
import time

from mesa.examples.advanced.wolf_sheep.model import WolfSheep
from mesa.experimental.devs import ABMSimulator

STEPS = 100


def mesa_step(sheep: int) -> float:
    """In milliseconds."""
    side, simulator = round(51 * (sheep / 100) ** 0.5), ABMSimulator()
    model = WolfSheep(side, side, sheep, sheep // 2, seed=0, simulator=simulator)
    model.datacollector.collect = lambda _: None
    started = time.perf_counter()
    simulator.run_for(STEPS)
    return 1e3 * (time.perf_counter() - started) / STEPS


def own_step(sheep: int) -> float:
    call = ["murmur", "bench", "wolves", "--count", str(sheep), "--steps", str(STEPS), "--json"]
    return float(json.loads(subprocess.run(call, check=True, capture_output=True).stdout)["ms_per_step"])


def main() -> None:
    print("| Sheep at the start | Mesa, ms | Murmuration, ms | Mesa over ours |\n|---|---|---|---|")
    for sheep in (100, 10_000):
        theirs, ours = mesa_step(sheep), own_step(sheep)
        print(f"| {sheep} | {theirs:.3g} | {ours:.3g} | {theirs / ours:.3g} |")


if __name__ == "__main__":
    main()
