"""Runs Optuna on Hartmann-6 with one sampler, and prints each seed's regret and CPU time, with lode's process.

For one thread, set GOMAXPROCS, OMP_NUM_THREADS, MKL_NUM_THREADS and OPENBLAS_NUM_THREADS to 1.
"""

import argparse
import gc
import math
import os
import statistics

import lode
import optuna

DEPTHS = [1, 1.2, 3, 3.2]
WIDTHS = [[10, 3, 17, 3.5, 1.7, 8], [0.05, 10, 17, 0.1, 8, 14], [3, 3.5, 1.7, 10, 17, 8], [17, 8, 0.05, 10, 0.1, 14]]
CENTERS = [
    [0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886],
    [0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991],
    [0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650],
    [0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381],
]
MINIMUM = -3.32236801141551


def regret(trial: optuna.Trial) -> float:
    """Return Hartmann-6, less its minimum."""
    x = [trial.suggest_float(f"x{k}", 0, 1) for k in range(6)]
    return -MINIMUM - sum(
        depth * math.exp(-sum(w * (v - c) ** 2 for w, v, c in zip(widths, x, center, strict=True)))
        for depth, widths, center in zip(DEPTHS, WIDTHS, CENTERS, strict=True)
    )


def search(name: str, seed: int, trials: int) -> float:
    """Return the least regret of one study."""
    sampler = lode.optuna.LodeSampler(seed=seed) if name == "lode" else optuna.samplers.GPSampler(seed=seed)
    study = optuna.create_study(sampler=sampler)
    study.optimize(regret, n_trials=trials)
    return study.best_value


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sampler", choices=["lode", "gp"])
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--trials", type=int, default=200)
    arguments = parser.parse_args()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    search(arguments.sampler, 0, 12)  # Imports are not timed.
    regrets, seconds = [], []
    for seed in range(arguments.seeds):
        gc.collect()
        before = sum(os.times()[:4])
        regrets.append(search(arguments.sampler, seed, arguments.trials))
        gc.collect()  # lode's process ends, and only then is its time counted.
        seconds.append(sum(os.times()[:4]) - before)
        print(f"seed {seed}: regret {regrets[-1]:.2g}, {seconds[-1]:.1f} s", flush=True)
    print(f"regret: mean {statistics.mean(regrets):.2g}, median {statistics.median(regrets):.2g}")
    print(f"CPU time: mean {statistics.mean(seconds):.1f} s")
