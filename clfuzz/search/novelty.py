"""Choosing among slow programs: making several costs far less than running one."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from clfuzz.ops.base import Op

T = TypeVar("T")
Aspects = set[tuple[object, ...]]  # a shorter one is more basic, and counts for more


def aspects_of(ops: Sequence[Op], family: str = "") -> Aspects:
    """The kinds of operation, of all families or of one, and their traits."""
    ops = [op for op in ops if family in ("", op.family)]
    return {(op.keyword,) for op in ops} | {(op.keyword, trait) for op in ops for trait in op.traits()}


def pairs_of(ops: Sequence[Op], family: str) -> Aspects:
    """Each aspect of a family, with each other kind of its operations."""
    aspects = aspects_of(ops, family)
    return {(*one, *other) for one in aspects for other in aspects if len(other) == 1 and one[0] != other[0]}


class Novelty:
    """How often each aspect has been in a chosen program."""

    def __init__(self) -> None:
        self._times = Counter[tuple[object, ...]]()

    def _of(self, aspects: Aspects) -> float:
        # Powers of two add up exactly, so the order of a set cannot change a choice.
        return sum(4.0 ** ((len(aspect) == 1) - min(self._times[aspect], 8)) for aspect in aspects)

    def choose(
        self, candidates: Sequence[tuple[T, Aspects]], cost: Callable[[T], float] = lambda _: 1
    ) -> T | None:
        if not candidates:
            return None
        chosen, aspects = max(candidates, key=lambda candidate: self._of(candidate[1]) / cost(candidate[0]))
        self._times.update(aspects)
        return chosen
