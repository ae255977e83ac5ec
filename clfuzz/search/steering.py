"""Keeping a search away from known bugs, but for an occasional recheck."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from clfuzz.findings.pattern import Pattern
from clfuzz.model.errors import LeftOut
from clfuzz.ops.base import AnyOp, Op
from clfuzz.search.reporter import Clock
from clfuzz.search.suspects import Suspects
from clfuzz.triage.causes import Cause

# After a sighting, a bug is avoided for so long that all rechecks together take this share of the time.
_RECHECK_SHARE = 0.03
_LEAST_COST = 0.25  # seconds; a new worker also has its kernels to build again
_FEWEST = 4  # findings among which that share is divided
# Seconds. The first recheck shows how much of a pattern is harmless, and costs the slow lane its compiler.
_FIRST_PAUSE, _FIRST_PAUSE_IF_SLOW = 20, 120
_MOST_DISCOUNT = 30
_MOST_ADMITTED = 4096


class Steering:
    """A pattern is avoided the less, the more programs got through it before one failed."""

    def __init__(self, clock: Clock, *, enabled: bool = True, is_slow: bool = False) -> None:
        self._first_pause = _FIRST_PAUSE_IF_SLOW if is_slow else _FIRST_PAUSE
        self._clock, self._enabled = clock, enabled
        self.causes: Sequence[Cause] = ()
        self.suspects = Suspects(clock)
        self._avoided_until: dict[str, float] = {}
        self._let_through = Counter[str]()
        self._admitted = defaultdict[Op, set[str]](set)  # each with the findings whose patterns it completes
        self._patterns: dict[type[Op], list[tuple[str, Pattern]]] = {}
        self._last_asked: tuple[Sequence[Op], int, set[type[Op]]] = (), 0, set()
        self._avoided: set[str] = set()
        self.kinds: frozenset[type[Op]] = frozenset()  # the only ones that `admit` looks at

    def admit(self, op: Op, earlier: Sequence[Op], *, rechecks: bool = True) -> None:
        """Raises LeftOut."""
        kind = type(op)
        if kind in self.suspects.kinds and self._enabled and self.suspects.covers(op, earlier):
            raise LeftOut("like a failure that awaits triage")
        kinds = {kind, *self._kinds_in(earlier)}
        for finding, pattern in self._patterns.get(kind, ()):
            if pattern.kinds <= kinds and pattern.completed_by(op, earlier, kinds):
                if finding in self._avoided or not rechecks:
                    raise LeftOut("a known bug")
                self._admitted[op].add(finding)

    def _kinds_in(self, ops: Sequence[Op]) -> set[type[Op]]:
        """A program under construction only grows, and is asked about at every operation."""
        last, length, kinds = self._last_asked
        if ops is not last:
            length, kinds = 0, set()
        kinds.update(map(type, ops[length:]))
        self._last_asked = ops, len(ops), kinds
        return kinds

    def note_run(self, ops: Sequence[Op]) -> None:
        """Many operations are admitted that never run, since programs are made ahead and some are dropped."""
        self.suspects.note_run(ops)
        if len(self._admitted) > _MOST_ADMITTED:
            self._admitted.clear()
        if self._admitted:
            completing = (op for op in ops if type(op) in self._patterns)
            self._let_through.update({each for op in completing for each in self._admitted.pop(op, ())})

    def allows(self, ops: Sequence[Op]) -> bool:
        try:
            for index, op in enumerate(ops):
                self.admit(op, ops[:index])
        except LeftOut:
            return False
        return True

    def pared(self, op: AnyOp) -> AnyOp:
        for finding, pattern in self._patterns.get(type(op), ()):
            if finding in self._avoided and pattern.completed_by(op, ()):
                op = pattern.pared(op)
        return op

    def avoided_leaks(self) -> list[Pattern]:
        leaks = (cause for cause in self.causes if cause.kind == "leak" and cause.id in self._avoided)
        return [pattern for cause in leaks for pattern in cause.patterns]

    def allows_leak_check(self, ops: Sequence[Op]) -> bool:
        return not any(pattern.matches(ops) for pattern in self.avoided_leaks())

    def know(self, causes: Sequence[Cause]) -> None:
        """Take in what triage has learnt."""
        self.causes, self._patterns = causes, {}
        for cause in causes:
            self._avoided_until.setdefault(cause.id, self._clock() + self._first_pause)
            # A leak harms no other program, so only the checks for leaks avoid it.
            for pattern in cause.patterns if cause.kind != "leak" and self._enabled else ():
                for kind in pattern.last_kinds:
                    self._patterns.setdefault(kind, []).append((cause.id, pattern))
        self.refresh()

    def refresh(self) -> None:
        """Let due rechecks through."""
        now = self._clock()
        self.suspects.refresh()
        pausing = (cause for cause in self.causes if self._avoided_until[cause.id] > now and self._enabled)
        self._avoided = {cause.id for cause in pausing if not cause.fixed}
        self.kinds = self.suspects.kinds.union(self._patterns)

    def avoid(self, cause: Cause, cost: float) -> None:
        pause = max(cost, _LEAST_COST) * max(len(self.causes), _FEWEST) / _RECHECK_SHARE
        discount = min(max(self._let_through.pop(cause.id, 0), 1), _MOST_DISCOUNT)
        if cause.promise:  # a program that got through may have done damage all the same
            discount = 1
        self._avoided_until[cause.id] = self._clock() + pause / discount
        self.refresh()
