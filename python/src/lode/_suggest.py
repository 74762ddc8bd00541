"""Suggestions for a library that keeps the trials itself."""

from __future__ import annotations

import math
import numbers
from collections.abc import Sequence
from typing import Any

from ._child import Child, Message
from ._trial import Params


class Suggester:
    """Gives the next points for any study and trials, and stores nothing. A copy starts a process of its own."""

    def __init__(self) -> None:
        self._child: Child | None = None

    def __reduce__(self) -> tuple[type[Suggester], tuple[()]]:
        return Suggester, ()

    def suggest(self, study: Message, trials: list[Message], count: int, where: Sequence[str] = ()) -> list[Params]:
        """Return that many points, or fewer once a finite space runs out.

        A parameter that some trials lack is taken for a conditional one, and its condition is inferred.
        """
        with Child.starting:
            if not self._child or not self._child.alive:
                self._child = Child()
        request = {"study": study, "trials": trials, "count": count, "where": where}
        return [trial["params"] for trial in self._child.call("POST", "/suggest", request)]


class Choices:
    """A list of any Python objects, as a parameter of lode's. Numbers are ordered, and anything else a category."""

    def __init__(self, objects: Sequence[Any]) -> None:
        self._objects = objects
        self.values: list[Any] = [f"#{index}" for index in range(len(objects))]
        """What stands for each object."""
        if all(map(_is_level, objects)) and len(set(map(float, objects))) == len(objects):
            self.values = [float(level) for level in objects]
        elif all(isinstance(item, str) for item in objects) and len(set(objects)) == len(objects):
            self.values = list(objects)

    def object_of(self, value: Any) -> Any:
        """Return the very object that a value stands for."""
        return self._objects[self.values.index(value)]


def _is_level(item: object) -> bool:
    return isinstance(item, numbers.Real) and not isinstance(item, bool) and math.isfinite(item)
