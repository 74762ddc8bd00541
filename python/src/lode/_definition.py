"""A study that is given as a dict, as the text of a study file."""

from __future__ import annotations

import copy
import json
import math
from collections.abc import Mapping
from typing import Any

from . import _tables
from ._child import plain
from ._errors import InputError
from ._trial import Params


class Definition:
    """A copy of the dict, which knows its listed values again after they have been JSON."""

    def __init__(self, keys: Mapping[str, Any]) -> None:
        self._keys = copy.deepcopy(dict(keys))

    def source(self, folder: str) -> str:
        """Return the study file's text. Its DataFrames are saved in the folder."""
        return json.dumps(_as_json(self._keys, (), folder))

    def restore(self, params: Params) -> None:
        """Put back the values that JSON changes: a tuple, or a dict such as the class weights `{0: 1, 1: 5}`."""
        for name, value in params.items():
            if isinstance(value, list | dict):
                text = _canonical(value)
                listed = (item for item in self._listed(name) if _canonical(item) == text)
                params[name] = copy.deepcopy(next(listed, value))

    def _listed(self, name: str) -> Any:
        parameters = self._keys["parameters"]
        return parameters.get(name, {}).get("values", ()) if isinstance(parameters, Mapping) else ()


def _canonical(value: Any) -> str:
    return json.dumps(json.loads(json.dumps(value, default=plain)), sort_keys=True)


def _as_json(value: Any, place: tuple[str, ...], folder: str) -> Any:
    if _tables.is_frame(value):
        return _tables.save(value, folder)
    if isinstance(value, Mapping):
        return {key: _as_json(item, (*place, str(key)), folder) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item, (*place, str(index)), folder) for index, item in enumerate(value)]
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError.at(".".join(place), f"expected a finite number, not {value}")
    if value is None or isinstance(value, str | int | float):
        return value
    return _as_json(plain(value, ".".join(place)), place, folder)
