"""The `lode` command."""

import os
import signal
import subprocess
import sys

from ._child import BINARY


def main() -> None:
    """Hand over to the binary."""
    command = [BINARY, *sys.argv[1:]]
    if sys.platform != "win32":
        os.execv(BINARY, command)
    else:  # Windows has no exec. Ctrl-C reaches the binary too, which decides what it means.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main()
