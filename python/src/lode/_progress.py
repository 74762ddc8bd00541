"""The progress bar of `Study.optimize`."""

import sys
import time

from ._child import Message

_WIDTH = 20


class Progress:
    """A bar on standard error, with lines for failures and notices above it."""

    def __init__(self, wanted: bool | None) -> None:
        self._shown = sys.stderr.isatty() or "ipykernel" in sys.modules if wanted is None else wanted
        self._bar = ""
        self._start: tuple[float, int] | None = None

    def advance(self, now: Message) -> None:
        """Draw the bar for some progress."""
        if not self._shown:
            return
        budget = now["budget"]
        finished = min(now["finished"], budget)
        began, before = self._start = self._start or (time.monotonic(), finished)
        parts = [f"|{'#' * (_WIDTH * finished // max(budget, 1)):{_WIDTH}}| {finished}/{budget}"]
        if "front" in now:
            parts.append(f"{now['front']} on the front")
        elif "best" in now:
            parts.append(f"best {now['best']:.6g}")
        if before < finished < budget:
            parts.append(f"{(time.monotonic() - began) / (finished - before) * (budget - finished):.0f} s left")
        self._bar = ", ".join(parts).ljust(len(self._bar.rstrip()))
        print(f"\r{self._bar}", end="", file=sys.stderr, flush=True)

    def say(self, text: str) -> None:
        """Write some lines, whether or not there is a bar."""
        erase = f"\r{' ' * len(self._bar)}\r" if self._bar else ""
        print(f"{erase}{text.rstrip()}\n{self._bar}", end="", file=sys.stderr, flush=True)

    def close(self, why: str) -> None:
        """End the bar's line."""
        if self._bar:
            print(f"\n{why}", file=sys.stderr, flush=True)
