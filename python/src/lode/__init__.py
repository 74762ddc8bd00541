"""Find the best settings of anything that is expensive to try, by Bayesian optimisation.

>>> best = lode.minimize(train, {"rate": {"min": 1e-5, "max": 0.1, "log": True}}, budget=40)

`Study` gives the rest. `lode.optuna.LodeSampler` and `lode.sklearn.LodeSearchCV` fit into those libraries.
"""

import importlib
from types import ModuleType

from ._errors import ConflictError, ExhaustedError, InputError, LodeError
from ._minimize import maximize, minimize
from ._study import Study
from ._trial import Estimate, Gain, Params, Prediction, Trial

__all__ = [
    "ConflictError",
    "Estimate",
    "ExhaustedError",
    "Gain",
    "InputError",
    "LodeError",
    "Params",
    "Prediction",
    "Study",
    "Trial",
    "maximize",
    "minimize",
]


def __getattr__(name: str) -> ModuleType:
    """Import `lode.optuna` and `lode.sklearn` on first use, as each takes a second and may not be installed."""
    if name in ("optuna", "sklearn"):
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
