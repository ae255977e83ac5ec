"""Taking from a program all that its blocks do not need. Whatever stays is then worth keeping in its variations."""

from collections.abc import Callable, Generator, Iterable, Sequence
from itertools import islice

from msgspec import Struct

from clfuzz.minimize.numbers import largest_size, scaled_to
from clfuzz.ops.base import Op
from clfuzz.program.names import tidy
from clfuzz.program.simulate import Case
from clfuzz.program.trimming import without
from clfuzz.program.untangling import with_lead_apart, with_lead_last, with_sides_apart

_MOST_TRIED = 1500  # operations of all the programs that are tried for one
_SHORT = 14  # operations; a longer program is not worth more than cutting
_SMALLER = (1 << 13, 1 << 17)  # bytes of the largest object


class Hit(Struct):
    case: Case
    blocks: list[int]


# The blocks to arm and a program to run. The answer says which of them that has hit.
Trial = tuple[Sequence[int], Sequence[Op]]


class Refining:
    def __init__(self, case: Case, blocks: Sequence[int], leads_on: Callable[[int], bool]) -> None:
        """It stops as soon as none of the blocks `leads_on` to an open branch."""
        self._case, self._blocks, self._leads_on, self._left = case, blocks, leads_on, _MOST_TRIED

    def run(self) -> Generator[Trial, Hit | None, Case]:
        first = self._case
        yield from self._cut((len(first.ops) - 1) // 2 or 1)
        if len((cut := self._case).ops) <= _SHORT:
            yield from self._simplify()
            if self._case is not cut:
                yield from self._cut(1)
        ops = self._case.ops
        yield from self._adopt(scaled_to(ops, size) for size in _SMALLER if largest_size(ops) > 2 * size)
        # The program that ran before a trial may have stood in for something that it lacked.
        is_sound = self._case is first or (yield from self._adopt([self._case.ops]))
        return self._case if is_sound else first

    def _matters(self) -> bool:
        return any(map(self._leads_on, self._blocks))

    def _adopt(self, forms: Iterable[Sequence[Op]]) -> Generator[Trial, Hit | None, bool]:
        """The first of them that still hits every block."""
        for ops in forms if self._matters() else ():
            self._left -= len(ops)
            hit = yield self._blocks, ops
            if hit and len(hit.blocks) == len(self._blocks) and type(hit.case.ops[-1]) is type(ops[-1]):
                self._case = hit.case
                return True
        return False

    def _cut(self, size: int) -> Generator[Trial, Hit | None, None]:
        while size:
            stop = len(self._case.ops) - 1
            while stop > 0 and self._left > 0 and self._matters():
                start = max(stop - size, 0)
                if len(shorter := without(self._case.ops, start, stop)) < len(self._case.ops):
                    yield from self._adopt([shorter])
                stop = min(start, len(self._case.ops) - 1)
            size //= 2

    def _simplify(self) -> Generator[Trial, Hit | None, None]:
        for untangled in (with_sides_apart, with_lead_last, with_lead_apart):
            yield from self._adopt(map(tidy, untangled(self._case.ops)))
        for maker in [op for op in self._case.ops[:-1] if op.makes]:
            ops = self._case.ops
            plainer = islice(maker.simpler(), maker in ops)
            yield from self._adopt([each if op == maker else op for op in ops] for each in plainer)
