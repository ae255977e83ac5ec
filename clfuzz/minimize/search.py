"""The state of one minimization, which its passes share."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from clfuzz.api.limits import Limits
from clfuzz.minimize.order import complexity
from clfuzz.ops.base import Op
from clfuzz.program.simulate import Case, salvage, simulate

# Does this case still show the bug? With True, another operation may be the one to get the blame.
Predicate = Callable[[Case, bool], bool]
# While it lasts, the kernels with these sources and options are built as one program.
BuildTogether = Callable[[list[str], str], AbstractContextManager[None]]


class Search:
    """`ops` is always a valid program that the predicate has accepted."""

    def __init__(
        self, ops: Sequence[Op], limits: Limits, predicate: Predicate, before_candidate: Callable[[], object]
    ) -> None:
        self.ops, self.limits = list(ops), limits
        start = simulate(ops, limits)
        self._lenient, self._is_open = start.lenient, bool(start.script.open_points)
        self.improvements = 0
        self.stays_large = False
        self.judges_own_kernels = False  # the predicate can tell what a changed one must compute
        self.tried_kernels: set[str] = set()
        self.build_together: BuildTogether | None = None
        self._predicate, self._before_candidate = predicate, before_candidate
        self._edits: set[object] = set()
        self._tried = {(tuple(ops), False), (tuple(ops), True)}

    def valid(self, candidate: Sequence[Op], *, prune: bool = False) -> Case | None:
        case = salvage(candidate, self.limits, lenient=self._lenient)
        if case and case.script.open_points and not self._is_open:
            return None
        return case if case and case.ops and (prune or len(case.ops) == len(candidate)) else None

    def shows(self, candidate: Sequence[Op]) -> bool:
        """Ask about a program without moving to it."""
        self._before_candidate()
        case = self.valid(candidate)
        return case is not None and self._predicate(case, False)

    def attempt(
        self, candidate: Sequence[Op], *, prune: bool = False, loose: bool = False, longer: bool = False
    ) -> bool:
        """Move to `candidate` if it still fails, and is no less simple or is allowed to be `longer`.

        To `prune` is to drop what the edit made invalid. No program is tried twice, so the passes cannot go
        round in circles.
        """
        edit = tuple(candidate), prune, loose
        if edit in self._edits or (edit[0], loose) in self._tried:
            return False
        self._before_candidate()
        self._edits.add(edit)
        case = self.valid(candidate, prune=prune)
        if (
            case is None
            or (tuple(case.ops), loose) in self._tried
            or (not longer and self._is_less_simple(case.ops))
        ):
            return False
        self._tried.add((tuple(case.ops), loose))
        if not self._predicate(case, loose):
            return False
        self._tried.add((tuple(case.ops), not loose))
        self.ops = list(case.ops)
        self.improvements += 1
        return True

    def _is_less_simple(self, ops: Sequence[Op]) -> bool:
        return len(ops) >= len(self.ops) and complexity(ops) > complexity(self.ops)

    def replacing(self, index: int, *ops: Op) -> list[Op]:
        return [*self.ops[:index], *ops, *self.ops[index + 1 :]]
