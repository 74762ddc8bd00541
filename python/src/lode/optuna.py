"""lode as a sampler for Optuna: `optuna.create_study(sampler=lode.optuna.LodeSampler(seed=0))`."""

from __future__ import annotations

import itertools
import json
import math
import random
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.samplers import BaseSampler, RandomSampler
from optuna.samplers._base import _CONSTRAINTS_KEY, _process_constraints_after_trial
from optuna.study import Study, StudyDirection
from optuna.trial import FrozenTrial, TrialState

from ._child import Message
from ._suggest import Choices, Suggester

__all__ = ["LodeSampler"]

# The system attribute with the point that a trial was given. Others keep clear of it before the trial has asked
# for each parameter, and learn from it if the trial fails halfway.
_PLAN = "lode:plan"

# A name that goes back and forth between at most so many ranges stands for one parameter in each.
_MOST_RANGES = 4

_STATES = {
    TrialState.COMPLETE: "complete",
    TrialState.PRUNED: "pruned",
    TrialState.FAIL: "failed",
    TrialState.RUNNING: "pending",
}


class LodeSampler(BaseSampler):
    """Chooses Optuna's trials by lode's model, from all the trials in the study's storage.

    If only some trials have a parameter, lode infers on which other parameter it depends.

    Args:
        seed: With the results, it decides every suggestion.
        constraints_func: Returns numbers for a finished trial, which is feasible if none is above 0.
        n_startup_trials: How many space-filling trials come before the model leads. By default lode chooses.
        policy: A policy as in a study file, such as "thompson" or `{"name": "ucb", "kappa": 2}`.
    """

    def __init__(
        self,
        *,
        seed: int | None = None,
        constraints_func: Callable[[FrozenTrial], Sequence[float]] | None = None,
        n_startup_trials: int | None = None,
        policy: str | Mapping[str, Any] | None = None,
    ) -> None:
        seed = random.SystemRandom().getrandbits(31) if seed is None else seed
        self._keys = {"seed": seed, "initial": n_startup_trials, "policy": policy}
        self._constraints_func = constraints_func
        self._random = RandomSampler(seed)
        self._suggester = Suggester()
        self._turn, self._rows = threading.Lock(), _Rows()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_turn", "_rows")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _turn=threading.Lock(), _rows=_Rows())

    def reseed_rng(self) -> None:
        """Reseed the random choices. lode's own differ between workers anyway, as each knows of the others' trials."""
        self._random.reseed_rng()

    def infer_relative_search_space(self, study: Study, trial: FrozenTrial) -> dict[str, BaseDistribution]:
        """Return every parameter that any trial has asked for, with its latest range."""
        space: dict[str, BaseDistribution] = {}
        for other in _all_trials(study):
            space.update(other.distributions)
        return {name: space[name] for name in sorted(space) if not space[name].single()}

    def sample_relative(
        self, study: Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]
    ) -> dict[str, Any]:
        """Return lode's suggestion. It repeats a point only once a finite space has run out."""
        if not search_space:
            return {}
        with self._turn:
            others = [other for other in _all_trials(study) if other.number != trial.number]
            axes = _axes(search_space, others)
            rows = self._rows.of(others, axes)
            fixed = {**trial.system_attrs.get("fixed_params", {}), **trial.params}
            known = [axis for axis in axes if axis.name in fixed and axis.serves(trial)]
            where = [held for axis in known if (held := axis.equals(fixed[axis.name]))]
            count = 1 + _choosing_before(trial, others)
            definition = self._define(study, axes, rows)
            for replicates in (False, True):
                points = self._suggester.suggest({**definition, "replicates": replicates}, rows, count, where)
                if len(points) == count:
                    break
            else:
                return {}
            params = {axis.name: axis.decode(points[-1][axis.key]) for axis in axes if axis.key in points[-1]}
            plan = {name: search_space[name].to_internal_repr(value) for name, value in params.items()}
            study._storage.set_trial_system_attr(trial._trial_id, _PLAN, plan)
        return params

    def _define(self, study: Study, axes: list[_Axis], rows: list[Message]) -> Message:
        definition: Message = {**self._keys, "parameters": {axis.key: axis.definition for axis in axes}}
        for index, direction in enumerate(study.directions):
            aim = "maximize" if direction == StudyDirection.MAXIMIZE else "minimize"
            definition.setdefault(aim, []).append(f"value{index}")
        limits = {name for row in rows for name in row["results"] if name.startswith("limit")}
        definition["constraints"] = [f"{name} <= 0" for name in sorted(limits)]
        if len(study.directions) == 1 and any(row["state"] == "pruned" and "curves" in row for row in rows):
            definition["prune"] = {"step": "step"}
        return definition

    def sample_independent(
        self, study: Study, trial: FrozenTrial, param_name: str, param_distribution: BaseDistribution
    ) -> Any:
        """Choose again, given the values so far, if a parameter or its range was unexpected.

        A parameter that no trial has had is random, except in the first trial, where lode's design starts.
        """
        space = self.infer_relative_search_space(study, trial)
        if param_name in space or (trial.number == 0 and not param_distribution.single()):
            params = self.sample_relative(study, trial, {**space, param_name: param_distribution})
            if param_name in params:
                return params[param_name]
        return self._random.sample_independent(study, trial, param_name, param_distribution)

    def after_trial(self, study: Study, trial: FrozenTrial, state: TrialState, values: Sequence[float] | None) -> None:
        """Store the constraints' values where Optuna looks for them."""
        if self._constraints_func:
            _process_constraints_after_trial(self._constraints_func, study, trial, state)


def _axes(search_space: Mapping[str, BaseDistribution], trials: list[FrozenTrial]) -> list[_Axis]:
    """Return lode's parameters. A rate with one range for "adam" and another for "sgd" is two conditional ones."""
    axes: list[_Axis] = []
    for name, latest in search_space.items():
        asked = [trial.distributions[name] for trial in trials if name in trial.distributions]
        turns = [distribution for distribution, _ in itertools.groupby([*asked, latest])]
        ranges = list(dict.fromkeys(turns))
        split = len(ranges) < len(turns) and len(ranges) <= _MOST_RANGES
        # Should two be active at once, the last gives the value.
        for distribution in sorted(ranges, key=lambda other: other == latest) if split else [latest]:
            axes.append(_Axis(name, f"p{len(axes)}", distribution, split))
    return axes


class _Axis:
    """One of Optuna's parameters, or if `split` one of its ranges, under a key that is sure to be valid in lode."""

    def __init__(self, name: str, key: str, distribution: BaseDistribution, split: bool) -> None:
        self.name, self.key, self._distribution, self._split = name, key, distribution, split
        self._choices: Choices | None = None
        if isinstance(distribution, CategoricalDistribution):
            self._choices = Choices(distribution.choices)
            self.definition: Message = {"values": self._choices.values}
            return
        assert isinstance(distribution, FloatDistribution | IntDistribution)
        self.definition = {
            "min": distribution.low,
            "max": distribution.high,
            "type": "int" if isinstance(distribution, IntDistribution) else "real",
            **({"log": True} if distribution.log else {"step": distribution.step}),
        }

    def serves(self, trial: FrozenTrial) -> bool:
        """Report whether it stands for its name in a trial, as it may in one that has not yet asked for that."""
        return not self._split or trial.distributions.get(self.name, self._distribution) == self._distribution

    def encode(self, trial: FrozenTrial) -> Any:
        """Return lode's value in a trial, or None."""
        if not self.serves(trial):
            return None
        if self.name in trial.params:
            value = trial.params[self.name]
            internal = self._distribution.to_internal_repr(value) if self._choices else float(value)
        elif trial.state == TrialState.COMPLETE or self.name not in trial.system_attrs.get(_PLAN, ()):
            return None
        else:
            internal = trial.system_attrs[_PLAN][self.name]
        return self._choices.values[int(internal)] if self._choices else internal

    def decode(self, value: Any) -> Any:
        """Return Optuna's value for lode's."""
        if self._choices:
            return self._choices.object_of(value)
        kind = int if isinstance(self._distribution, IntDistribution) else float
        return kind(min(max(value, self.definition["min"]), self.definition["max"]))

    def equals(self, value: Any) -> str | None:
        """Return the constraint that holds the parameter at a value, or None for one outside its range."""
        internal = self._distribution.to_internal_repr(value)
        if not self._distribution._contains(internal):
            return None
        return f"{self.key} == {json.dumps(self._choices.values[int(internal)] if self._choices else internal)}"


def _all_trials(study: Study) -> list[FrozenTrial]:
    # Under Hyperband, `study.get_trials` has only one bracket's.
    return study._storage.get_all_trials(study._study_id, deepcopy=False)


class _Rows:
    """The trials in lode's JSON. Those that have finished are converted once, while the parameters stay the same."""

    def __init__(self) -> None:
        self._axes: list[tuple[str, BaseDistribution, bool]] = []
        self._known: dict[int, tuple[FrozenTrial, Message]] = {}

    def of(self, trials: list[FrozenTrial], axes: list[_Axis]) -> list[Message]:
        if (now := [(axis.name, axis._distribution, axis._split) for axis in axes]) != self._axes:
            self._axes, self._known = now, {}
        rows = []
        for trial in trials:
            if trial.state in _STATES:
                source, row = self._known.get(trial.number, (None, {}))
                if source is not trial:
                    row = _row(trial, axes)
                    if trial.state.is_finished():
                        self._known[trial.number] = trial, row
                rows.append(row)
        return rows


def _row(trial: FrozenTrial, axes: list[_Axis]) -> Message:
    """Return a trial in lode's JSON."""
    params = {axis.key: value for axis in axes if (value := axis.encode(trial)) is not None}
    row: Message = {"state": _STATES[trial.state], "params": params, "results": {}}
    if trial.state == TrialState.COMPLETE:
        if not all(map(math.isfinite, trial.values)):
            return {**row, "state": "failed"}
        limits = trial.system_attrs.get(_CONSTRAINTS_KEY) or ()
        row["results"] = {f"value{index}": value for index, value in enumerate(trial.values)}
        row["results"].update({f"limit{index}": _finite(limit) for index, limit in enumerate(limits)})
    reports = sorted(item for item in trial.intermediate_values.items() if math.isfinite(item[1]))
    if reports:  # Optuna counts steps from 0, and lode the work done.
        row.update(step="step", curves={"value0": [{"step": step + 1, "value": value} for step, value in reports]})
    return row


def _finite(limit: float) -> float:
    """Return a constraint's value as JSON can hold it. The model shortens so wild a reading anyway."""
    return min(max(limit, -1e30), 1e30)


def _choosing_before(trial: FrozenTrial, others: list[FrozenTrial]) -> int:
    """Count the trials just before this one whose points other processes are still choosing.

    They have the same history, so they take the first points of a batch, and this trial the next.
    """
    count = 0
    for other in reversed(others):
        if other.state.is_finished():
            break
        unplaced = other.state == TrialState.RUNNING and not other.params and _PLAN not in other.system_attrs
        count += unplaced and other.number < trial.number
    return count
