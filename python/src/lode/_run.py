"""Runs the trials that lode's scheduler hands out, as `lode run` runs a command."""

from __future__ import annotations

import contextlib
import queue
import threading
import traceback
from collections.abc import Callable
from typing import TYPE_CHECKING

from ._child import Message, body_of
from ._errors import ConflictError
from ._progress import Progress
from ._trial import Outcome, Trial, report_of

if TYPE_CHECKING:
    from ._study import Study


class Run:
    """One call of `Study.optimize`."""

    def __init__(self, study: Study, function: Callable[[Trial], Outcome | None], progress: Progress) -> None:
        self._study, self._function, self._progress = study, function, progress
        self._child = study._opened().child
        self._messages: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._over = threading.Event()

    def complete(self, options: Message) -> None:
        """Return when the search is over. However it is cut short, its running trials are queued again."""
        request = self._child.send("POST", "/run", options, self._hear)
        why = "stopped; call it again to resume"
        try:
            while "status" not in (message := self._messages.get()):
                if "progress" in message:
                    self._progress.advance(message["progress"])
                elif "notice" in message:
                    self._progress.say(message["notice"])
                elif "raised" in message:
                    raise message["raised"]
                elif options["workers"] == 1:
                    self._evaluate(message["attempt"])
                else:
                    threading.Thread(target=self._work, args=[message["attempt"]], daemon=True).start()
            why = body_of(message)["why"]
        finally:
            self._child.cancel(request)
            self._over.wait()
            self._progress.close(why)

    def _hear(self, message: Message) -> None:
        if "status" in message:
            self._over.set()
        self._messages.put(message)

    def _work(self, attempt: Message) -> None:
        try:
            self._evaluate(attempt)
        except BaseException as error:  # Such as SystemExit, which is for the caller's thread.
            self._messages.put({"raised": error})

    def _evaluate(self, attempt: Message) -> None:
        key = {"attempt": attempt["id"]}

        def report(interim: Message) -> bool:
            return bool(self._child.call("POST", "/run/report", {**key, "results": interim["results"]})["prune"])

        trial = self._study._trial(attempt["trial"], _report=report)
        try:
            ending = report_of(self._study.objectives, self._function(trial), {})
        except Exception as error:
            reason = traceback.format_exception_only(error)[0].strip()
            frames = error.__traceback__
            while frames and frames.tb_frame.f_globals.get("__package__") == __package__:
                frames = frames.tb_next  # It starts in the user's code.
            ending = {"reason": reason, "traceback": "".join(traceback.format_exception(type(error), error, frames))}
        with contextlib.suppress(ConflictError):  # The run has stopped, or says in a notice who took the trial over.
            self._child.call("POST", "/run/finish", {**key, **ending})
