"""Plots order against noise from a sweep of the vicsek preset: plot_vicsek.py SWEEP.csv... PICTURE.png"""

import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

# Noise in radians, and the polarisation of 400 boids under an all-pairs float64 version of the model.
REFERENCE = {0.5: 0.99, 1: 0.94, 2: 0.78, 3: 0.53, 4: 0.20, 5: 0.06}


def plot(tables: list[str], picture: str) -> None:
    runs = pd.concat(map(pd.read_csv, tables))
    runs["eta"] = np.radians(runs["species.boid.noise"])

    figure, axes = plt.subplots(figsize=(7, 4.2), layout="constrained")
    for boids, flock in runs.groupby("boids"):
        order = flock.groupby("eta")["polarisation"].agg(["mean", "std"])
        axes.errorbar(order.index, order["mean"], order["std"], marker=".", capsize=3, label=f"{boids} boids")
    axes.plot(list(REFERENCE), list(REFERENCE.values()), "kx", label="400 boids, float64 reference", zorder=3)
    axes.set(xlabel="noise η (radians)", ylabel="polarisation", ylim=(0, 1.03))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(picture, dpi=130)


if __name__ == "__main__":
    plot(sys.argv[1:-1], sys.argv[-1])
