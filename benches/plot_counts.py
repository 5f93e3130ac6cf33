"""Draws docs/images/counts.png from the table in docs/performance.md. It needs matplotlib."""

from pathlib import Path

import matplotlib.pyplot as plt

DOCS = Path(__file__).parent.parent / "docs"


def main() -> None:
    table = (DOCS / "performance.md").read_text().split("| sparse-2d, boids |")[1].split("\n\n")[0]
    rows = [[float(cell) for cell in line.strip("|").split("|")] for line in table.splitlines()[2:]]
    boids, step, floor = zip(*rows, strict=True)
    figure, axes = plt.subplots(figsize=(6, 3.6), layout="constrained")
    axes.loglog(boids, step, "o-", label="a step of sparse-2d")
    axes.loglog(boids, floor, "--", color="grey", label="copying the state once")
    axes.set(xlabel="boids", ylabel="ms", title="lavapipe (software) on two CPU cores")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(DOCS / "images" / "counts.png", dpi=120)


if __name__ == "__main__":
    main()
