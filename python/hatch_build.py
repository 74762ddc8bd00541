"""Builds lode's binary into the wheel. LODE_TARGET, such as darwin/arm64, names another system than this one."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The binary is static, so one Linux wheel serves any C library. Go 1.26 needs macOS 12.
PLATFORM_TAGS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


class BinaryHook(BuildHookInterface):  # type: ignore[type-arg]  # Its parameters differ between hatchling's versions.
    """Compiles the Go module that holds this folder."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Add the binary and the licences to the wheel, and tag it for the binary's system."""
        module = Path(self.root).parent
        if not (module / "go.mod").exists() or not shutil.which("go"):
            raise RuntimeError("building lode needs Go and the whole repository; a wheel needs neither")
        host = subprocess.check_output(["go", "env", "GOHOSTOS", "GOHOSTARCH"], text=True).split()
        target = os.environ.get("LODE_TARGET") or "/".join(host)
        if target not in PLATFORM_TAGS:
            raise ValueError(f"there is no wheel for {target}, only for {', '.join(PLATFORM_TAGS)}")
        system, architecture = target.split("/")

        self._scratch = tempfile.TemporaryDirectory()
        folder = Path(self.root, "src/lode/bin") if version == "editable" else Path(self._scratch.name)
        binary = folder / ("lode.exe" if system == "windows" else "lode")
        subprocess.run(
            ["go", "build", "-ldflags=-s -w", "-o", binary, "./cmd/lode"],
            cwd=module,
            env={"CGO_ENABLED": "0", **os.environ, "GOOS": system, "GOARCH": architecture},
            check=True,
        )
        build_data.update(pure_python=False, tag=f"py3-none-{PLATFORM_TAGS[target]}")
        if version != "editable":
            build_data["force_include"][str(binary)] = f"lode/bin/{binary.name}"
            build_data["force_include"].update({str(module / name): f"lode/{name}" for name in ("LICENSE", "NOTICE")})

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        """Remove the binary, now that the wheel has it."""
        self._scratch.cleanup()
