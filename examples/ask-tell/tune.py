#!/usr/bin/env python3
"""Drives lode from Python, four trials at a time. Needs lode on the PATH."""

import json
import math
import pathlib
import subprocess

STUDY = pathlib.Path(__file__).with_name("study.yaml")


def lode(command, *args):
    return json.loads(subprocess.check_output(["lode", command, STUDY, "--json", *map(str, args)]))


def measure(radius_cm, lid):
    """Stands for the real experiment."""
    return (3 if lid == "thick" else 2) * math.pi * radius_cm**2 + 2000 / radius_cm


for batch in range(5):
    # The key makes this safe to run again after a crash: a batch gets the trials that it had.
    for trial in lode("ask", "-n", 4, "--key", f"batch-{batch}"):
        if trial["state"] != "pending":
            continue
        try:
            outcome = [f"metal_cm2={measure(**trial['params'])}"]
        except ArithmeticError as error:
            outcome = ["--failed", error]
        lode("tell", trial["number"], *outcome)

best = lode("best")
print(best["params"], best["results"])
