"""Find the best settings of anything that is expensive to try, by Bayesian optimisation.

>>> best = lode.minimize(train, {"rate": {"min": 1e-5, "max": 0.1, "log": True}}, budget=40)

`Study` gives the rest. `lode.optuna.LodeSampler` and `lode.sklearn.LodeSearchCV` fit into those libraries.
"""

import importlib

TYPE_CHECKING = False  # `typing` takes longer to import than the `lode` command takes to start.

if TYPE_CHECKING:
    from . import optuna as optuna
    from . import sklearn as sklearn
    from ._errors import ConflictError, ExhaustedError, InputError, LodeError
    from ._minimize import maximize, minimize
    from ._study import Study
    from ._trial import Estimate, Gain, Params, Prediction, Suspect, Trial
else:

    def __getattr__(name: str) -> object:
        """Import each part on first use. Optuna and scikit-learn take a second each, and may not be installed."""
        if name in ("optuna", "sklearn"):
            return importlib.import_module(f".{name}", __name__)
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        modules = (importlib.import_module(part, __name__) for part in ("._errors", "._trial", "._study", "._minimize"))
        return next(getattr(module, name) for module in modules if hasattr(module, name))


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
    "Suspect",
    "Trial",
    "maximize",
    "minimize",
]


def __dir__() -> list[str]:
    return __all__
