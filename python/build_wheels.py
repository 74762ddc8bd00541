"""Builds a wheel for each system, or for those that are named. It needs Go and hatchling."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from hatch_build import PLATFORM_TAGS

HERE = Path(__file__).resolve().parent

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"any of {', '.join(PLATFORM_TAGS)}")
    parser.add_argument("--output", type=os.path.abspath, default=HERE / "dist", help="the folder for the wheels")
    arguments = parser.parse_args()
    for target in arguments.targets or PLATFORM_TAGS:
        command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", arguments.output]
        settings = {"LODE_TARGET": target, "CGO_ENABLED": "0", "GOFLAGS": f"-trimpath {os.environ.get('GOFLAGS', '')}"}
        subprocess.run(command, cwd=HERE, env={**os.environ, **settings}, check=True)
