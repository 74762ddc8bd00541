"""Trials and predictions, with the fields of lode's JSON."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, TypeVar

from ._child import Message
from ._errors import InputError, LodeError

if TYPE_CHECKING:
    from ._study import Study

Params = dict[str, Any]
"""Each active parameter's value: a float, an int, a bool, a str, None, a list or a dict."""

Outcome = float | str | Sequence[float | str] | Mapping[str, float | str]
"""The objective's value, one value for each objective, or results by name."""

_Record = TypeVar("_Record", "Estimate", "Gain", "Prediction", "Suspect", "Trial")


@dataclass(frozen=True)
class Estimate:
    """The model's belief about one result."""

    mean: float
    sd: float
    """The uncertainty about the true value."""
    lower: float
    upper: float
    """The 95% interval of the true value."""
    measurement_lower: float
    measurement_upper: float
    """The 95% interval of one new measurement."""
    noise_sd: float = 0.0
    """The spread of one measurement around the true value."""


@dataclass(frozen=True)
class Gain:
    """The improvement on the baseline in fresh runs, with its 95% interval."""

    mean: float
    lower: float
    upper: float
    baseline: float
    winner: float
    pairs: int


@dataclass(frozen=True)
class Suspect:
    """A reading that the other trials contradict. It counts for little, and is never recommended."""

    number: int
    """Its trial's."""
    result: str
    reading: float
    expected: float
    """What the other trials say of that point."""


@dataclass(kw_only=True)
class Prediction:
    """What the model believes of a point."""

    params: Params
    predicted: dict[str, Estimate] = field(default_factory=dict, repr=False)
    """The belief about each result that the study names."""
    feasible: float | None = field(default=None, repr=False)
    """The chance of meeting the measured constraints, if there are any."""
    json: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)
    """Every field, as `lode --json` prints it."""


@dataclass(kw_only=True)
class Trial(Prediction):
    """One evaluation, as it stood when it was read."""

    number: int
    state: str
    """pending, running, complete, failed, pruned, canceled or declined."""
    results: dict[str, float] = field(default_factory=dict)
    text: dict[str, str] = field(default_factory=dict, repr=False)
    """The results that are not numbers, such as a checkpoint's path, and limits as they were told, such as "<5"."""
    reason: str = field(default="", repr=False)
    """Why it failed or was pruned."""
    role: str = field(default="search", repr=False)
    gain: Gain | None = field(default=None, repr=False)
    """Of the best trial, once `confirm` has measured it."""
    suspect: list[Suspect] = field(default_factory=list, repr=False, compare=False)
    """Of the best trial, the readings in the whole study that deserve a check."""
    study: Study = field(repr=False, compare=False)
    _report: Callable[[Message], bool] | None = field(default=None, repr=False, compare=False)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_report": self._report and _cannot_report}

    def report(self, results: Mapping[str, float] | None = None, /, **named: float) -> bool:
        """Report the step that `prune` names and the results so far, as in `trial.report(epoch=3, loss=0.52)`.

        Returns True if the trial is now pruned. Stop work on it then; it needs no `tell`.
        """
        values = {name: as_number(name, value) for name, value in {**(results or {}), **named}.items()}
        if not all(map(math.isfinite, values.values())):
            return False  # Such a report says nothing of the curve. As a final result, it fails the trial.
        return (self._report or self.study._report)({"number": self.number, "results": values})


def _cannot_report(interim: Message) -> bool:
    raise LodeError("a copy of a trial that `optimize` runs cannot report; have each process call `optimize` instead")


def as_number(name: str, value: Any) -> float:
    """Return a result as a float. It may be a NumPy number, or a tensor of one item."""
    try:
        return float(value)
    except (TypeError, ValueError, RuntimeError):  # The last is PyTorch's, for several items.
        raise InputError.at(name, f"expected a number, not {value!r}") from None


def _is_number(value: Any) -> bool:
    try:
        as_number("", value)
    except InputError:
        return False
    return True


def report_of(objectives: Sequence[str], outcome: Any, named: Mapping[str, Any]) -> Message:
    """Return the fields of a `tell`. JSON has no NaN or infinity, so the failure that they mean is spelled out."""
    if isinstance(outcome, Mapping):
        named = {**outcome, **named}
    elif outcome is not None:
        values = list(outcome) if isinstance(outcome, list | tuple) or getattr(outcome, "ndim", 0) > 0 else [outcome]
        if len(values) != len(objectives):
            raise InputError(f"expected a number for each of {', '.join(objectives)}, not {outcome!r}")
        named = {**dict(zip(objectives, values, strict=True)), **named}
    report: Message = {"results": {}, "text": {}}
    for name, value in named.items():
        if isinstance(value, str) or hasattr(value, "__fspath__"):
            report["text"][name] = value
        elif name not in objectives and not _is_number(value):
            if value is not None:  # A by-product of another type must not cost the trial its result.
                report["text"][name] = str(value)
        elif math.isfinite(number := as_number(name, value)):
            report["results"][name] = number
        elif name in objectives:
            report.update(state="failed", reason=f"{name} is {number}")
    return report


def read(kind: type[_Record], json: Message, **more: Any) -> _Record:
    """Return a record from lode's JSON, which may have more fields than it has."""
    known = {item.name: json[item.name] for item in fields(kind) if item.name in json}
    if issubclass(kind, Prediction):
        known.update(json=json, params=dict(json["params"]))
        known["predicted"] = {name: read(Estimate, belief) for name, belief in json.get("predicted", {}).items()}
    if "results" in known:
        known["results"] = {name: float(value) for name, value in json["results"].items()}
    if "gain" in known:
        known["gain"] = read(Gain, json["gain"])
    if "suspect" in known:
        known["suspect"] = [read(Suspect, item) for item in json["suspect"]]
    return kind(**known, **more)
