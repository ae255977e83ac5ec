"""Sharing a job's time, so that slow kinds of program cannot crowd out the quick ones."""

from collections import Counter

ORDINARY, FAILURES, COVERAGE = "small programs", "failures", "new coverage"
SHARES = {
    COVERAGE: 0.08,
    "compiling": 0.11,
    "image kernels": 0.05,
    "generated kernels": 0.14,
    "memory pressure": 0.2,
    "large buffers": 0.12,
    "leak checks": 0.04,
    "own programs": 0.02,
}
# The seconds of small programs that come before each slow kind. Most bugs are shallow, and on a slow
# machine the first builds would otherwise fill a whole short campaign.
_BEGINS = {
    "compiling": 2,
    "memory pressure": 3,
    "generated kernels": 4,
    "leak checks": 5,
    "image kernels": 6,
    "own programs": 8,
    "large buffers": 10,
}
# These share a fixed part of the time, and one that still finds new blocks gets more of it than its own.
_BUILDING = ("compiling", "image kernels", "generated kernels", "own programs")
_REWARD, _MEMORY = 0.1, 0.75
_CREDIT = {"compiling": 2.0}  # seconds; without the plain kernels, many of memory's paths are out of reach


class Budget:
    """With `repeatable`, it goes by estimates and not by the clock, so that a seed gives the same programs again."""

    def __init__(self, *, repeatable: bool) -> None:
        self.shares = dict(SHARES)
        self._repeatable = repeatable
        self._spent = {activity: -_CREDIT.get(activity, 0) for activity in SHARES}
        self._total = self._ordinary = 0.0
        self._promise = dict.fromkeys(_BUILDING, 0.0)
        self._unreported: dict[str, float] = Counter()  # type: ignore[assignment]

    def allows(self, activity: str, overdraft: float = 0) -> bool:
        share = self.shares[activity]
        has_begun = self._ordinary >= _BEGINS.get(activity, 0) * min(SHARES[activity] / share, 1)
        return has_begun and self._spent[activity] <= share * self._total + overdraft

    def charge(self, activity: str, seconds: float, estimate: float = 0) -> None:
        self._unreported[activity] += seconds
        cost = estimate if self._repeatable else seconds
        self._total += cost * (activity != FAILURES)  # or a bad hour would earn the slow kinds more time
        self._ordinary += cost * (activity == ORDINARY)
        if activity in self._spent:
            # Time that went unused for long is not saved up for a burst.
            self._spent[activity] = (
                max(self._spent[activity], self.shares[activity] * (self._total - 120)) + cost
            )

    def note_yield(self, activity: str, found_blocks: bool) -> None:
        self._promise[activity] = 1 if found_blocks else self._promise[activity] * _MEMORY
        weights = {kind: SHARES[kind] + _REWARD * promise for kind, promise in self._promise.items()}
        scale = sum(SHARES[kind] for kind in _BUILDING) / sum(weights.values())
        self.shares.update({kind: weight * scale for kind, weight in weights.items()})

    def report(self) -> dict[str, float]:
        seconds = dict(self._unreported)
        self._unreported.clear()
        return seconds
