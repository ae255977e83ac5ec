"""Work that can be put aside: a generator that yields wherever other work may come in between."""

import time
from collections.abc import Callable, Generator
from concurrent.futures import Future, wait
from contextlib import closing
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")
# It yields a future to say that it has nothing to do until that is done. Its worker may be another afterwards.
Work = Generator[Future[Any] | None, None, T]


def aside(call: Callable[[], T]) -> Work[T]:
    """Make a call that mostly waits for other processes in a thread, so that other work goes on meanwhile."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()  # an executor's thread would hold up the end of the process
    yield future
    return future.result()


def see_through(work: Work[T]) -> T:
    while True:
        try:
            if awaited := next(work):
                wait([awaited])
        except StopIteration as end:
            result: T = end.value
            return result


def within(seconds: float, work: Work[T]) -> Work[T | None]:
    """Give the work up once it has had so much time of its own."""
    while seconds > 0:
        began = time.monotonic()
        try:
            awaited = next(work)
        except StopIteration as end:
            result: T = end.value
            return result
        seconds -= time.monotonic() - began
        yield awaited
    return None


def unless(shortcut: Callable[[], T | None], work: Work[T | None]) -> Work[T | None]:
    """Give the work up as soon as `shortcut`, which is asked after each pause, has the result."""
    with closing(work):
        while True:
            try:
                awaited = next(work)
            except StopIteration as end:
                result: T | None = end.value
                return result
            yield awaited
            if (result := shortcut()) is not None:
                return result
