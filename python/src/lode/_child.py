"""The process that does lode's work. docs/python.md has the protocol."""

from __future__ import annotations

import contextlib
import itertools
import json
import os
import queue
import subprocess
import threading
import weakref
from collections.abc import Callable, Mapping
from typing import Any

from ._binary import BINARY
from ._errors import ConflictError, InputError, LodeError

Message = dict[str, Any]

_ERRORS: dict[int, type[LodeError]] = {**dict.fromkeys((400, 404, 413, 422), InputError), 409: ConflictError}
_ENDED: Message = {"status": 500, "body": {"detail": "lode's process has ended"}}


def plain(value: Any, place: str = "") -> Any:
    """Return for JSON what it does not know: NumPy's numbers and arrays, paths, ranges and other mappings."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, range):
        return list(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise InputError.at(place, f"expected a number, text, a bool, None, a list or a dict, not {value!r}")


def body_of(reply: Message) -> Any:
    """Return what a reply says, or raise its error."""
    body = reply.get("body")
    if reply["status"] < 400:
        return body
    assert body is not None
    error = _ERRORS.get(reply["status"], LodeError)(body["detail"].removeprefix("body.").removeprefix("body: "))
    error.place = body.get("errors", [{}])[0].get("location", "").removeprefix("body").removeprefix(".")
    raise error


class _Pipes:
    """What the reading thread shares with a `Child`. It must not keep that alive."""

    def __init__(self) -> None:
        # In a group of its own the process is spared Ctrl-C, which a terminal or a notebook sends to a whole group.
        self.process = subprocess.Popen(
            [BINARY, "stdio"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.owner = os.getpid()
        self.ended = False
        self.listeners: dict[int, Callable[[Message], object]] = {}
        self.writing = threading.RLock()
        _all_pipes.add(self)
        threading.Thread(target=self._read, name="lode", daemon=True).start()

    def _read(self) -> None:
        with self.output, open(self.output.fileno(), "rb", closefd=False) as lines:
            for line in lines:
                if line.endswith(b"\n"):
                    self._deliver(json.loads(line))
        self.ended = True
        self.process.wait()
        for number in list(self.listeners):
            self._deliver({"id": number, **_ENDED})

    def _deliver(self, message: Message) -> None:
        find = self.listeners.pop if "status" in message else self.listeners.get
        if listener := find(message["id"], None):
            listener(message)

    def write(self, text: str) -> None:
        # The first line break ends whatever an interrupt may have cut short.
        data = memoryview(f"\n{text}\n".encode())
        with self.writing, contextlib.suppress(OSError, ValueError):  # The reader reports a process that has ended.
            while data:
                data = data[self.input.write(data) :]

    def close(self) -> None:
        """End the process, which it does at the end of its input."""
        if self.owner == os.getpid():
            self.ended = True
            self.input.close()
            self.process.wait()


_all_pipes: weakref.WeakSet[_Pipes] = weakref.WeakSet()


def _disown() -> None:
    """Leave the parent's processes to the parent. A copy of a pipe would keep one alive after it."""
    for pipes in _all_pipes:
        pipes.ended, pipes.process.returncode = True, 0
        pipes.input.close()
    Child.starting = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)


class Child:
    """One process, which serves any number of threads at once. It ends with this object, or with Python."""

    # Held by whoever finds that a child is needed, until it has one.
    starting = threading.RLock()

    def __init__(self) -> None:
        self._pipes = _Pipes()
        self._numbers = itertools.count()
        self.close = weakref.finalize(self, self._pipes.close)

    @property
    def alive(self) -> bool:
        """Whether it can be used. After a fork it cannot."""
        return not self._pipes.ended

    def send(self, method: str, path: str, body: object, listener: Callable[[Message], object]) -> int:
        """Start a request, and return its number. Another thread gives the listener any events, and then the reply."""
        number = next(self._numbers)
        try:
            request = {"id": number, "method": method, "path": path, "body": body}
            text = json.dumps(request, default=plain, allow_nan=False)
        except (ValueError, TypeError) as error:
            raise InputError(str(error)) from None
        self._pipes.listeners[number] = listener
        self._pipes.write(text)
        if not self.alive and self._pipes.listeners.pop(number, None) is not None:
            listener(_ENDED)
        return number

    def cancel(self, number: int) -> None:
        """Have a request give up. It still gets its reply."""
        self._pipes.write(json.dumps({"id": number, "cancel": True}))

    def call(self, method: str, path: str, body: object = None, undo: Callable[[Any], object] | None = None) -> Any:
        """Return a request's answer. If Ctrl-C cuts the wait short and the request succeeds anyway, `undo` gets it."""
        replies: queue.SimpleQueue[Message] = queue.SimpleQueue()
        number = self.send(method, path, body, replies.put)
        try:
            reply = replies.get()
        except KeyboardInterrupt:
            self.cancel(number)
            if undo and (number in self._pipes.listeners or not replies.empty()):
                reply = replies.get()
                if reply["status"] < 400:
                    undo(reply["body"])
            raise
        return body_of(reply)
