"""Borrowing the library's kernels from the search, whose driver has compiled them already."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from clfuzz.api.limits import Limits
from clfuzz.findings.failure import Outcome
from clfuzz.kernels.library import BATCHES
from clfuzz.runner.runner import Runner

_FROM_A_CACHE = 0.5  # seconds, at the most
_TRIES = 2


def copy_cache(source: Path, target: Path) -> None:
    """What `target` lacks. The source is in use, so its files come and go."""

    def copy(old: str, new: str) -> None:
        if not Path(new).exists():
            shutil.copy2(old, new)

    with suppress(OSError):
        shutil.copytree(source, target, copy_function=copy, dirs_exist_ok=True)


class Loan:
    """The search builds them as one program, so only that is in its cache, and no reproducer does so.

    A loan therefore serves to try candidates, and never to confirm a result.
    """

    def __init__(self, runner: Runner, limits: Limits, lender: Path) -> None:
        self._runner, self._lender = runner, lender
        self._sources = [kernel.source for kernel in BATCHES[0] if not kernel.lacks(limits)]
        self._slow_in_a_row = 0

    def renew(self) -> bool:
        """Returns whether it is of use. Without a cache, one kernel is quicker to build than all."""
        if self._slow_in_a_row >= _TRIES or not any(self._lender.glob("*/*")):
            return False
        copy_cache(self._lender, self._runner.scratch)
        return True

    @contextmanager
    def in_use(self) -> Iterator[None]:
        with self._runner.building_together(self._sources, ""):
            yield

    def note(self, outcomes: Sequence[Outcome]) -> None:
        """Of programs that build nothing else."""
        if seconds := max(outcome.building for outcome in outcomes):
            self._slow_in_a_row = (self._slow_in_a_row + 1) * (seconds > _FROM_A_CACHE)
