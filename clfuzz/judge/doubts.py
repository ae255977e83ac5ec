"""What can be said of bytes that a program's own kernel has written, where the model does not know them."""

from collections.abc import Iterable, Iterator
from typing import Literal

import numpy as np
from msgspec import Struct

from clfuzz.api.data import Bytes
from clfuzz.judge.verdict import Fault
from clfuzz.model.expectation import Mask, Tolerance
from clfuzz.model.storage import UNFOLLOWED

FIRST = 0x80  # added to a doubt's number in the first byte of each float
GROSS = 100  # times its tolerance by which a float must be off before the driver is blamed

Kind = Literal[
    "fault",  # the program is wrong to look at them
    "free",  # any value is right
    "varying",  # likewise, but a later launch can go on from the reference's value
    "unknown",  # clfuzz could not find out
    "likely",  # the model holds a reference's value, but another need not be wrong
    "close",  # it holds floats on which references agree
]


class Doubt(Struct, frozen=True):
    kind: Kind
    why: str = ""
    tolerance: Tolerance | None = None
    fault: Fault | None = None

    @property
    def has_value(self) -> bool:
        return self.kind in ("likely", "close")


PADDING = Doubt("free", "they are padding")


class Doubts:
    """Numbers them, so that each byte of the model needs only one more."""

    def __init__(self) -> None:
        self._all = {UNFOLLOWED: Doubt("unknown", "they come from bytes that are not known exactly")}
        self._numbers = {self._all[UNFOLLOWED]: UNFOLLOWED}
        self._spare = list(range(FIRST - 1, UNFOLLOWED, -1))

    def number(self, doubt: Doubt) -> int:
        if doubt not in self._numbers and self._spare:
            self._numbers[doubt] = number = self._spare.pop()
            self._all[number] = doubt
        return self._numbers.get(doubt, UNFOLLOWED)

    @property
    def is_crowded(self) -> bool:
        return len(self._spare) < FIRST // 4

    @property
    def faults(self) -> list[Fault]:
        return [doubt.fault for doubt in self._numbers if doubt.fault]

    def keep_only(self, planes: Iterable[Bytes | None]) -> None:
        """The numbers that are in none of these are given out again."""
        is_used = np.arange(2 * FIRST) <= UNFOLLOWED
        for plane in planes:
            is_used[[] if plane is None else plane] = True
        self._spare = np.flatnonzero(~(is_used[:FIRST] | is_used[FIRST:])).tolist()
        self._numbers = {
            doubt: number for doubt, number in self._numbers.items() if number not in self._spare
        }

    def among(self, plane: Bytes | None) -> Iterator[tuple[Doubt, Mask]]:
        if plane is not None and plane.any():
            numbers, is_there = plane & (FIRST - 1), np.zeros(FIRST, np.bool_)
            is_there[numbers] = True
            yield from (
                (self._all[int(number)], numbers == number) for number in np.flatnonzero(is_there) if number
            )


def whole_numbers(plane: Bytes, mask: Mask, size: int) -> Mask:
    """The first bytes of a doubt's floats. A copy or a write may have cut some of them."""
    firsts, inner = mask & (plane >= FIRST), np.append(mask & (plane < FIRST), np.zeros(size, np.bool_))
    for byte in range(1, size):
        firsts &= inner[byte : byte + len(plane)]
    return firsts


def widened(firsts: Mask, size: int) -> Mask:
    mask = firsts.copy()
    for byte in range(1, size):
        mask[byte:] |= firsts[:-byte]
    return mask
