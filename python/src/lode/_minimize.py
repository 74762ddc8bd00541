"""A whole search in one call."""

import os
from collections.abc import Callable, Mapping
from typing import Any

from ._study import Study
from ._trial import Outcome, Params, Trial


def minimize(
    function: Callable[[Params], Outcome],
    parameters: Mapping[str, Mapping[str, Any]],
    budget: int = 50,
    *,
    db: str | os.PathLike[str] | None = None,
    workers: int = 1,
    progress: bool | None = None,
    **keys: Any,
) -> Trial:
    """Find the parameters at which a function is least, and return the best trial.

    Args:
        function: Takes the parameters as a dict. Returns a number, or a dict with "value" and any other results.
        parameters: As in a study file, such as `{"rate": {"min": 1e-5, "max": 0.1, "log": True}}`.
        budget: The number of trials in all, with those already in `db`.
        db: As for `Study`. The same call then resumes.
        workers: As for `Study.optimize`.
        progress: As for `Study.optimize`.
        keys: Any other keys of a study file, such as `seed` or `constraints`.

    The trial's `study` has all the trials, and the report. If the search is cut short, as by Ctrl-C, or finds nothing
    feasible, the exception has that `study` instead.
    """
    aim = {} if keys.keys() & {"maximize", "match", "explore"} else {"minimize": "value"}
    study = Study({**aim, "parameters": parameters, "budget": budget, **keys}, db=db)
    try:
        study.optimize(lambda trial: function(trial.params), workers=workers, progress=progress)
        return study.best()
    except BaseException as error:
        vars(error)["study"] = study
        raise


def maximize(
    function: Callable[[Params], Outcome], parameters: Mapping[str, Mapping[str, Any]], budget: int = 50, **more: Any
) -> Trial:
    """Find the parameters at which a function is greatest. It takes the arguments of `minimize`."""
    return minimize(function, parameters, budget, **{"maximize": "value", **more})
