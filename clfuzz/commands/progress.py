"""Keeping long replays to their time, and saying how far they are."""

import math
import time
from collections.abc import Callable

_EVERY = 3  # seconds


class TimeIsUp(Exception):
    pass


class Progress:
    def __init__(self, seconds: float = math.inf, say: Callable[[str], None] = lambda message: None) -> None:
        self._began = self._spoke = time.monotonic()
        self._seconds, self._say, self._doing = seconds, say, ""

    def now(self, doing: str, *, announce: bool = False) -> None:
        """Raises TimeIsUp."""
        self._doing = doing
        self.tick(announce)

    def tick(self, announce: bool = False) -> None:
        """Raises TimeIsUp."""
        now = time.monotonic()
        if now - self._began > self._seconds:
            raise TimeIsUp
        if announce or now - self._spoke >= _EVERY:
            self._spoke = now
            self._say(f"{now - self._began:.0f} s: {self._doing}")
