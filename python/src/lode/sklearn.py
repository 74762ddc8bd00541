"""lode as a search for scikit-learn: `lode.sklearn.LodeSearchCV(estimator, space, n_iter=30)`."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy
from joblib import effective_n_jobs
from scipy.stats import rv_discrete
from sklearn.exceptions import FitFailedWarning
from sklearn.model_selection import RandomizedSearchCV
from sklearn.utils import check_random_state

from ._child import Message
from ._suggest import Choices, Suggester
from ._trial import Params

__all__ = ["LodeSearchCV"]

# A distribution with no bound on one side is searched up to this share of its mass from that side.
_TAIL = 0.001
# One with a bound is searched up to this share.
_HAIR = 1e-6
# How many values stand for a distribution that can only be drawn from.
_DRAWS = 200
# The parameter that says which of several dicts a point is from.
_GRID = "grid"


class LodeSearchCV(RandomizedSearchCV):  # type: ignore[misc]  # scikit-learn has no types.
    """`RandomizedSearchCV`, with each candidate chosen from the scores of those before it.

    It has the same arguments and attributes. In `param_distributions`, a parameter is a list of any objects, a SciPy
    distribution, or a dict as in a study file, such as `{"min": 1e-5, "max": 0.1, "log": True}`.

    With several metrics it seeks the one that `refit` names, and otherwise their trade-offs.
    """

    def _run_search(self, evaluate_candidates: Callable[..., Message]) -> None:
        random = check_random_state(self.random_state)
        space, seed = _Space(self.param_distributions, random), random.randint(2**31 - 1)
        cv = _SameSplits(self.cv) if hasattr(self.cv, "split") else None
        batch = max(effective_n_jobs(self.n_jobs) // self.n_splits_, 1) if hasattr(self, "n_splits_") else 1
        suggester, metrics = Suggester(), ["mean_test_score"]
        rows: list[Message] = []
        results: Message = {}
        failures: dict[int, Params] = {}
        while len(rows) < self.n_iter:
            study = {"maximize": metrics, "parameters": space.definitions, "budget": self.n_iter, "seed": seed}
            points = suggester.suggest(study, rows, min(batch, self.n_iter - len(rows)))
            if not points:
                break
            candidates = [space.decode(point) for point in points]
            try:
                results = evaluate_candidates(candidates, cv=cv)
            except ValueError as error:  # Unless an error is to be raised, it means that every fit of these failed.
                if self.error_score == "raise":
                    raise
                last_error = error
                failures.update(enumerate(candidates, len(rows)))
                rows += [{"params": point, "state": "failed"} for point in points]
                continue
            named = f"mean_test_{self.refit}"
            metrics = [named] if named in results else [key for key in results if key.startswith("mean_test_")]
            for index, point in enumerate(points, -len(points)):
                scores = {metric: results[metric][index] for metric in metrics}
                finite = all(map(math.isfinite, scores.values()))
                rows.append({"params": point, "results": scores} if finite else {"params": point, "state": "failed"})
        if not results:
            raise last_error
        self._add_failures(results, failures)

    def _format_results(self, candidates: list[Params], n_splits: int, out: list[Message], more: Any = None) -> Any:
        self._fits = candidates, n_splits, out
        return super()._format_results(candidates, n_splits, out, more)

    def _add_failures(self, results: Message, failures: Mapping[int, Params]) -> None:
        """Put the candidates whose every fit failed into the results, with `error_score`, as scikit-learn would."""
        candidates, n_splits, out = self._fits
        del self._fits
        if not failures:
            return
        failed = {**out[0], "fit_time": 0.0, "score_time": 0.0}
        for key in {"test_scores", "train_scores"} & set(failed):
            several = isinstance(failed[key], dict)
            failed[key] = dict.fromkeys(failed[key], self.error_score) if several else self.error_score
        for index, candidate in failures.items():
            candidates.insert(index, candidate)
            out[index * n_splits : index * n_splits] = [failed] * n_splits
        message = f"every fit of {len(failures)} of the {len(candidates)} candidates failed, as in {candidate}"
        warnings.warn(f"{message}; error_score='raise' shows why", FitFailedWarning, stacklevel=2)
        results.update(super()._format_results(candidates, n_splits, out))


class _SameSplits:
    """Splits once, so that a splitter which shuffles gives every candidate the same folds."""

    def __init__(self, cv: Any) -> None:
        self._cv = cv
        self._splits: list[Any] = []

    def split(self, *data: Any, **metadata: Any) -> list[Any]:
        self._splits = self._splits or list(self._cv.split(*data, **metadata))
        return self._splits


class _Space:
    """`param_distributions` as lode's parameters. A list of dicts is a choice of one, with conditional parameters."""

    def __init__(self, distributions: Mapping[str, Any] | Sequence[Mapping[str, Any]], random: Any) -> None:
        grids = [distributions] if isinstance(distributions, Mapping) else distributions
        self.definitions: Message = {}
        self._decoders: dict[str, tuple[str, Callable[[Any], Any]]] = {}
        if len(grids) != 1 or not grids[0]:
            self.definitions[_GRID] = {"values": [f"#{index}" for index in range(len(grids))]}
        for index, grid in enumerate(grids):
            for name, values in grid.items():
                definition, decode = _parameter(name, values, random)
                key = name
                if len(grids) > 1:
                    if "when" in definition:
                        raise ValueError(f"{name}: `when` needs a single dict of parameters, not a list of them")
                    key, definition = f"{name} in grid {index}", {**definition, "when": f'{_GRID} == "#{index}"'}
                self.definitions[key], self._decoders[key] = definition, (name, decode)

    def decode(self, point: Params) -> Params:
        """Return the estimator's parameters at one of lode's points."""
        return {name: decode(point[key]) for key, (name, decode) in self._decoders.items() if key in point}


def _parameter(name: str, values: Any, random: Any) -> tuple[Message, Callable[[Any], Any]]:
    """Return a parameter's definition for lode, and the function from lode's value to the estimator's."""
    if isinstance(values, Mapping):
        return dict(values), lambda value: value
    if hasattr(values, "ppf") and hasattr(values, "support"):
        return _distribution(values)
    if hasattr(values, "rvs"):
        values = numpy.unique([values.rvs(random_state=random) for _ in range(_DRAWS)]).tolist()
    if isinstance(values, str) or not hasattr(values, "__iter__"):
        raise TypeError(f"{name}: expected a list, a distribution or a dict, not {values!r}")
    choices = Choices(list(values))
    return {"values": choices.values}, choices.object_of


def _distribution(distribution: Any) -> tuple[Message, Callable[[Any], Any]]:
    """Search a continuous distribution by its quantiles, so `loguniform` by ratios, and a discrete one by its range."""
    bottom, top = distribution.support()
    low, high = 0 if math.isfinite(bottom) else _TAIL, 1 if math.isfinite(top) else 1 - _TAIL
    family = getattr(distribution, "dist", distribution)
    if hasattr(family, "xk"):  # It lists its values.
        choices = Choices((family.xk - family.xk[0] + bottom).tolist())
        return {"values": choices.values}, choices.object_of
    if isinstance(family, rv_discrete):
        return {"min": max(distribution.ppf(low), bottom), "max": distribution.ppf(high), "type": "int"}, int
    # A draw never is an end of the range, which the estimator may refuse, as it does a learning rate of 0.
    return {"min": max(low, _HAIR), "max": min(high, 1 - _HAIR)}, lambda share: float(distribution.ppf(share))
