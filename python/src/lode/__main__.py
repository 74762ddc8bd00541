"""The `lode` command."""

import os
import sys

from ._binary import BINARY


def main() -> None:
    """Hand over to the binary."""
    command = [BINARY, *sys.argv[1:]]
    if sys.platform != "win32":
        os.execv(BINARY, command)
    else:  # Windows has no exec. Ctrl-C reaches the binary too, which decides what it means.
        import signal
        import subprocess

        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main()
