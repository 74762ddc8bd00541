"""What lode raises."""


class LodeError(Exception):
    """Any error of lode's. `place` names the field at fault, such as "parameters.rate.min", or is empty."""

    place = ""


class InputError(LodeError, ValueError):
    """Bad input. Nothing was changed."""

    @classmethod
    def at(cls, place: str, reason: str) -> "InputError":
        """Return the error for a mistake in one field."""
        error = cls(f"{place}: {reason}" if place else reason)
        error.place = place
        return error


class ConflictError(LodeError):
    """The study as it stands cannot do that: it has no feasible result yet, or the trial has another outcome."""


class ExhaustedError(LodeError):
    """Every point of a finite space has been tried."""
