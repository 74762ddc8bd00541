"""pandas tables, to and from lode. pandas is imported only by those who use it."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ._child import plain
from ._errors import InputError
from ._trial import Trial

if TYPE_CHECKING:
    from pandas import DataFrame

_NESTED = (list, tuple, range, Mapping)


def is_frame(value: object) -> bool:
    """Report whether a value is a DataFrame."""
    return hasattr(value, "to_csv") and hasattr(value, "columns")


def save(frame: DataFrame, folder: str) -> str:
    """Write a DataFrame to a new file, which lode reads as it does any table, and return its path."""
    path = os.path.join(folder, f"DataFrame-{len(os.listdir(folder)) + 1}.csv")
    frame = frame.map(lambda cell: json.dumps(cell, default=plain) if isinstance(cell, _NESTED) else cell)
    frame.to_csv(path, index=any(frame.index.names) or frame.index.inferred_type == "string")
    return path


@contextlib.contextmanager
def hiding(folder: str) -> Iterator[None]:
    """Leave the folder of saved DataFrames out of errors, as it is gone by the time that they are read."""
    try:
        yield
    except InputError as error:
        error.args = (str(error).replace(folder + os.sep, ""),)
        error.place = error.place.replace(folder + os.sep, "")
        raise


def rows(points: DataFrame | Sequence[Mapping[str, Any]], parameters: Sequence[str]) -> list[Mapping[str, Any]]:
    """Return points as dicts. A DataFrame's other columns are left out, and so is NaN, for an inactive parameter."""
    if isinstance(points, Sequence):
        return list(points)
    if not is_frame(points):
        raise InputError.at("points", f"expected a list of dicts or a DataFrame, not {points!r}")
    return [
        {name: value for name, value in row.items() if name in parameters and value == value}
        for row in points.to_dict("records")
    ]


def frame_of(trials: Sequence[Trial], parameters: Sequence[str], objectives: Sequence[str]) -> DataFrame:
    """Return trials with the columns of `lode trials`."""
    import pandas

    results = dict.fromkeys([*objectives, *(name for trial in trials for name in {**trial.results, **trial.text})])
    columns: dict[str, Any] = {"lode_number": [trial.number for trial in trials]}
    for name in parameters:
        values = [trial.params.get(name) for trial in trials]
        # pandas would turn [None, 4] into [NaN, 4.0].
        columns[name] = pandas.Series(values, dtype=object if len(set(map(type, values))) > 1 else None)
    for name in results:
        columns[name] = [trial.text.get(name, trial.results.get(name)) for trial in trials]
    for name in ("state", "role", "reason"):
        columns[f"lode_{name}"] = [getattr(trial, name) for trial in trials]
    return pandas.DataFrame(columns)
