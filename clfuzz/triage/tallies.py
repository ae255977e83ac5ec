"""Loops that make each kind of call as often as some programs did, for a bug that counts calls."""

from collections import Counter
from collections.abc import Sequence

from clfuzz.api.limits import Limits
from clfuzz.api.steps import Call
from clfuzz.ops.base import Op
from clfuzz.program.simulate import Case, salvage
from clfuzz.program.trimming import trimmed_after

_SMALL = 1 << 16  # bytes

_Kind = tuple[type[Op], str]  # and the API function, of which an operation may stand for several


def tally(cases: Sequence[Case], limits: Limits) -> list[tuple[Sequence[Op], int]]:
    """For each kind, a short program that makes the call, and how often it was made."""
    counts, plainest = Counter[_Kind](), dict[_Kind, tuple[bool, int, int]]()
    for number, case in enumerate(cases):
        steps = enumerate(case.script.steps)
        for index, function in (
            (case.owner(at), step.function) for at, step in steps if isinstance(step, Call)
        ):
            if index < len(case.ops):
                kind, place = (type(case.ops[index]), function), (case.footprint > _SMALL, index, number)
                counts[kind] += 1
                plainest[kind] = min(plainest.get(kind, place), place)
    rounds = Counter[tuple[Op, ...]]()
    for kind, (_, index, number) in plainest.items():
        short = salvage(trimmed_after(cases[number].ops, index)[0], limits)
        if short and short.ops:
            rounds[tuple(short.ops)] = max(rounds[tuple(short.ops)], counts[kind])
    return list(rounds.items())
