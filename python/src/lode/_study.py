"""A study, whose trials and model are in lode's own process."""

from __future__ import annotations

import json
import os
import tempfile
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar
from urllib.parse import quote, urlencode

from . import _tables
from ._child import Child, Message, plain
from ._definition import Definition
from ._errors import ExhaustedError, InputError, LodeError
from ._progress import Progress
from ._run import Run
from ._trial import Outcome, Prediction, Trial, read, report_of

if TYPE_CHECKING:
    from pandas import DataFrame

# The most trials that lode lists at once.
_PAGE = 10_000

_Point = TypeVar("_Point", bound=Prediction)


@dataclass
class _Opened:
    child: Child
    path: str
    """Where the study's routes start."""
    tables: tempfile.TemporaryDirectory[str]
    """The files that stand for the definition's DataFrames."""


class Study:
    """A search: what to tune, its trials, and a model of them.

    Threads may share a study, and so may processes: a pickled or forked study has the same trials as the original.
    Without `db`, a pickle that outlives its original holds the trials as they were when it was made.

    Args:
        definition: The path of a study file, or a dict with its keys. A DataFrame may stand for the path of a table.
        db: An SQLite file or a postgres:// address, where the study is created or resumed. Without it, the trials
            last only as long as this object.
        on_edit: What to do if `db` has trials with a parameter that is now gone. "continue" keeps them.
            "fresh" archives the trials and starts again, edit or none.
    """

    name: str
    """The study's key in its database: by default the file's stem, or "study" for a dict."""
    objectives: list[str]
    parameters: list[str]

    def __init__(
        self,
        definition: str | os.PathLike[str] | Mapping[str, Any],
        db: str | os.PathLike[str] | None = None,
        *,
        on_edit: Literal["refuse", "continue", "fresh"] = "refuse",
    ) -> None:
        self._definition: Definition | None = None
        self._opening: Message = {"folder": os.getcwd(), "db": db, "on_edit": on_edit}
        if isinstance(definition, Mapping):
            self._definition = Definition(definition)
        elif isinstance(definition, str | os.PathLike):
            self._opening["file"] = definition
        else:
            raise InputError.at("definition", f"expected a dict or the path of a study file, not {definition!r}")
        self._now: _Opened | None = None
        self._closed = False
        self._pickled_trials: list[Message] | None = None
        for warning in self._open()["warnings"]:
            warnings.warn(warning, stacklevel=2)

    def _open(self) -> Message:
        tables = tempfile.TemporaryDirectory(prefix="lode-")
        request = dict(self._opening)
        if self._definition is not None:
            request["source"] = self._definition.source(tables.name)
        child = Child()
        with _tables.hiding(tables.name):
            found: Message = child.call("POST", "/open", request)
        self.name, self.objectives, self.parameters = found["name"], found["objectives"], found["parameters"]
        path = "/v1/studies/" + quote(self.name, safe="")
        if request.get("temporary") and request["temporary"] != found["temporary"]:
            if self._pickled_trials is None:
                raise LodeError("the study had no `db`, and was closed in the process that made it")
            child.call("POST", path + "/import", self._pickled_trials)
        # Whoever opens it again, after a fork, a pickle or a crash, gets this same study.
        self._opening.update(on_edit="refuse", **{key: found[key] for key in ("source", "seed", "temporary")})
        self._now, self._pickled_trials = _Opened(child, path, tables), None
        return found

    def __getstate__(self) -> dict[str, Any]:
        state = {**vars(self), "_now": None, "_closed": False}
        if self._opening["temporary"] and self._pickled_trials is None:
            state["_pickled_trials"] = [trial.json for trial in self.trials()]
        return state

    def _opened(self) -> _Opened:
        with Child.starting:
            if self._closed:
                raise LodeError("the study is closed")
            if not self._now or not self._now.child.alive:
                self._open()
            assert self._now
            return self._now

    def _call(self, method: str, route: str, body: object = None, undo: Callable[[Any], object] | None = None) -> Any:
        opened = self._opened()
        return opened.child.call(method, opened.path + route, body, undo)

    def _restored(self, point: _Point) -> _Point:
        if self._definition:
            self._definition.restore(point.params)
        return point

    def _trial(self, item: Message, **more: Any) -> Trial:
        return self._restored(read(Trial, item, study=self, **more))

    def _trials(self, items: list[Message]) -> list[Trial]:
        return [self._trial(item) for item in items]

    def ask(self, *, given: Mapping[str, Any] | None = None, key: str | None = None) -> Trial:
        """Reserve the next trial, or raise `ExhaustedError`. The arguments are those of `ask_batch`."""
        for trial in self.ask_batch(1, given=given, key=key):
            return trial
        raise ExhaustedError("every point of the space has been tried")

    def ask_batch(
        self,
        count: int | None = None,
        *,
        same: Sequence[str] = (),
        where: str | Sequence[str] = (),
        plate: str | None = None,
        copies: int | None = None,
        repeat: Sequence[int | Literal["best"]] = (),
        given: Mapping[str, Any] | None = None,
        key: str | None = None,
    ) -> list[Trial]:
        """Reserve several well-separated trials, or fewer once a finite space runs out.

        Args:
            count: How many. By default a whole plate, or the repeats, or one.
            same: Parameters to hold equal across the batch, or within each column of a plate.
            where: Further constraints, for this batch alone.
            plate: Rows by columns, such as "4x6". Each trial's `text` has its well, under "lode_well".
            copies: How many trials in a row are at each point.
            repeat: Trials whose points lead the batch once more.
            given: Today's value of each parameter with the role "context".
            key: A name for this request, under which it gives the same trials again.
        """
        lists = {"same": _listed(same), "where": _listed(where), "repeat": list(map(str, _listed(repeat)))}
        options = {"count": count, "plate": plate, "copies": copies, "given": given, "key": key, **lists}
        request = {name: value for name, value in options.items() if value is not None}

        def cancel(unseen: list[Message]) -> None:
            for trial in unseen:
                self.cancel(trial["number"])

        return self._trials(self._call("POST", "/ask", request, None if key else cancel))

    def tell(self, trial: Trial | int, outcome: Outcome | None = None, /, **results: float | str) -> Trial:
        """Record a trial's results: `tell(trial, 0.31)`, `tell(trial, loss=0.31)` or `tell(trial, {"loss": 0.31})`.

        An objective that is NaN or infinite fails the trial. Telling the same again does nothing, and telling
        otherwise raises `ConflictError`.
        """
        return self._tell(trial, report_of(self.objectives, outcome, results))

    def correct(self, trial: Trial | int, outcome: Outcome | None = None, /, **results: float | str) -> Trial:
        """Replace what was told of a trial. It takes the arguments of `tell`."""
        return self._tell(trial, {**report_of(self.objectives, outcome, results), "correct": True})

    def fail(self, trial: Trial | int, reason: str = "") -> Trial:
        """Record that a trial gave no result. The search steers away from its point."""
        return self._tell(trial, {"state": "failed", "reason": str(reason)})

    def cancel(self, trial: Trial | int) -> Trial:
        """Give a trial back. It has no effect on the search or the budget."""
        return self._tell(trial, {"state": "canceled"})

    def _tell(self, trial: Trial | int, report: Message) -> Trial:
        number = trial.number if isinstance(trial, Trial) else trial
        report["results"] = {**report.get("results", {}), **report.pop("text", {})}
        told = self._call("POST", "/tell", {"number": number, **report})
        if "warning" in told:
            warnings.warn(told["warning"], stacklevel=3)
        return self._trial(told)

    def _report(self, interim: Message) -> bool:
        return bool(self._call("POST", "/tell", {**interim, "interim": True})["prune"])

    def optimize(
        self,
        function: Callable[[Trial], Outcome | None],
        budget: int | None = None,
        *,
        workers: int = 1,
        given: Mapping[str, Any] | None = None,
        progress: bool | None = None,
    ) -> None:
        """Run trials until the search is over, as `lode run` does: with `baseline`, `stop`, `prune` and `confirm`.

        An exception fails its trial, and its traceback is shown. Ten failures before any success raise `LodeError`.
        After Ctrl-C, the next call starts with the trials that were cut short.

        Args:
            function: Takes a trial, and returns what `tell` takes. Once the trial is pruned, it may return anything.
            budget: The number of trials in all, earlier ones included. By default the study's, or 50.
            workers: How many trials run at once, each in a thread.
            given: As for `ask_batch`.
            progress: Whether to show a bar. By default, on a terminal and in a notebook.
        """
        Run(self, function, Progress(progress)).complete({"budget": budget, "workers": workers, "given": given})

    def best(self, *, given: Mapping[str, Any] | None = None, where: str | Sequence[str] = ()) -> Trial:
        """Return the trial that the model believes best, which under noise need not have the best reading.

        `given` is as for `ask_batch`, and `where` adds constraints for this call. With no feasible result, it raises
        `ConflictError`.
        """
        return self._trial(self._call("GET", "/best" + _query(given, where)))

    def front(self, *, given: Mapping[str, Any] | None = None, where: str | Sequence[str] = ()) -> list[Trial]:
        """Return the Pareto set of several objectives. The arguments are those of `best`."""
        return self._trials(self._call("GET", "/front" + _query(given, where)))

    def trials(self) -> list[Trial]:
        """Return every trial, by number."""
        found: list[Message] = []
        while page := self._call("GET", f"/trials?limit={_PAGE}&from={found[-1]['number'] + 1 if found else 0}"):
            found += page
        return self._trials(found)

    def predict(self, points: DataFrame | Sequence[Mapping[str, Any]]) -> list[Prediction]:
        """Return the model's belief at each point."""
        rows = _tables.rows(points, self.parameters)
        return [self._restored(read(Prediction, item)) for item in self._call("POST", "/predict", rows)]

    def add(self, results: DataFrame | str | os.PathLike[str] | Sequence[Trial | Mapping[str, Any]]) -> int:
        """Add earlier trials, all or none, as `lode import` does. Returns how many were new.

        Args:
            results: A DataFrame with a column for each parameter and result, or Optuna's `trials_dataframe()`.
                Or the path of such a table. Or a list of trials, or of dicts with "params" and "results".
        """
        if isinstance(results, list | tuple):
            items = [item.json if isinstance(item, Trial) else item for item in results]
            return int(self._call("POST", "/import", items)["added"])
        with tempfile.TemporaryDirectory(prefix="lode-") as folder, _tables.hiding(folder):
            path = os.path.abspath(results) if isinstance(results, str | os.PathLike) else _tables.save(results, folder)
            return int(self._opened().child.call("POST", "/table", {"path": path})["added"])

    def to_dataframe(self) -> DataFrame:
        """Return every trial as a row of a pandas table, which `add` can read again."""
        return _tables.frame_of(self.trials(), self.parameters, self.objectives)

    def report(self, path: str | os.PathLike[str] | None = None) -> str:
        """Return the report as one self-contained HTML page, and save it if given a path.

        A notebook shows it for a study on a cell's last line.
        """
        page: str = self._opened().child.call("GET", "/page")["html"]
        if path is not None:
            if Path(path).suffix.lower() not in (".html", ".htm"):
                raise InputError(f"{path}: a report is saved as an .html file")
            Path(path).write_text(page, encoding="utf-8")
        return page

    def close(self) -> None:
        """End lode's process now, rather than when the study is no longer used."""
        self._closed = True
        if self._now:
            self._now.child.close()

    def __enter__(self) -> Study:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<lode.Study {self.name!r} of {', '.join(self.objectives)} over {', '.join(self.parameters)}>"

    def _repr_html_(self) -> str:
        from html import escape

        style = "width: 100%; height: 700px; border: 0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(self.report())}"></iframe>'


def _listed(items: str | Sequence[Any]) -> list[Any]:
    return [items] if isinstance(items, str) else list(items)


def _query(given: Mapping[str, Any] | None, where: str | Sequence[str]) -> str:
    values = [
        f"{name}={value if isinstance(value, str) else json.dumps(value, default=plain)}"
        for name, value in (given or {}).items()
    ]
    return "?" + urlencode({"given": values, "where": where}, doseq=True)
