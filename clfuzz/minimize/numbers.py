"""Passes that lower sizes and offsets: linked ones together, and then each on its own.

A candidate that fails costs a new worker and one that passes does not, so searches start from below.
"""

import time
from collections.abc import Callable, Iterator, Sequence

from clfuzz.api.limits import KIB, MIB
from clfuzz.minimize.search import Search
from clfuzz.ops.arguments import SetArgs
from clfuzz.ops.base import Field, Op, fields_of
from clfuzz.ops.launch import Launch
from clfuzz.ops.repeat import Repeat

LARGE = 64 * KIB
_PRECISION = 11  # leading bits of a large edge
_SLOW_STEP = 2  # seconds
Place = tuple[int, Field, int]  # an operation, one of its fields, a position in that


def _numbers(ops: Sequence[Op]) -> Iterator[tuple[Place, int]]:
    for index, op in enumerate(ops):
        for field in () if isinstance(op, Repeat) else fields_of(type(op)):
            for position, number in enumerate(field.codec.numbers(getattr(op, field.name))):
                yield (index, field, position), number


def _set(ops: Sequence[Op], changes: Sequence[tuple[Place, int]]) -> list[Op]:
    result = list(ops)
    for (index, field, position), number in changes:
        value = field.codec.with_number(getattr(result[index], field.name), position, number)
        result[index] = result[index].but(**{field.name: value})
    return result


def each_number_lowered(ops: Sequence[Op]) -> Iterator[list[Op]]:
    """By one; and by half, for a number that must stay aligned."""
    for place, number in _numbers(ops):
        yield from (_set(ops, [(place, lower)]) for lower in {number - 1, number // 2} if number)


def _lower(start: int, works: Callable[[int], bool], hints: Sequence[int] = ()) -> int:
    """The least number that works, if all above some threshold do, or all such multiples of a power of two."""
    small = sorted({*range(5), *(1 << shift for shift in range(start.bit_length())), *hints})
    best = next((number for number in small if number < start and works(number)), start)
    if best in hints and best > 4 and not any(works(best - step) for step in (1, 128, 512) if step < best):
        return best
    for shift in reversed(range(best.bit_length() - 1)):
        if works(best - (1 << shift)):
            best -= 1 << shift
    return best


def _lower_together(search: Search, places: Sequence[Place], start: int) -> None:
    others = [number for _, number in _numbers(search.ops)]
    hints = [*others, *(first + second for first in others[:24] for second in others[:24])]
    hints = [hint for hint in hints if hint > 4] if len(places) == 1 and places[0][1].name == "size" else []
    _lower(
        start, lambda number: search.attempt(_set(search.ops, [(place, number) for place in places])), hints
    )


def lower_numbers(search: Search) -> None:
    if search.stays_large:  # each try would take long, and the size that matters is as low as it goes
        return
    linked: dict[int, list[Place]] = {}
    for place, number in _numbers(search.ops):
        linked.setdefault(number, []).append(place)
    # Users before makers: an object can shrink only once nothing reaches its end.
    for place, _ in reversed(list(_numbers(search.ops))):
        if number := dict(_numbers(search.ops))[place]:
            _lower_together(search, [place], number)
    for places in linked.values():
        now = dict(_numbers(search.ops))
        if len(places) > 1 and len({now[place] for place in places}) == 1 and now[places[0]] > 1:
            _lower_together(search, places, now[places[0]])


def lower_in_step(search: Search) -> None:
    """Two numbers that must keep their distance, such as a pitch and a width, go down by the same amount."""
    places = [place for place, number in _numbers(search.ops) if number > 2]
    for position, first in enumerate(places if len(places) <= 8 and not search.stays_large else ()):
        for second in places[position + 1 :]:
            now = dict(_numbers(search.ops))
            low, high = sorted((first, second), key=now.__getitem__)
            gap = now[high] - now[low]
            for number in (0, 1, 2, 4, 8, 16, 128, now[low] // 2):
                if number < now[low] and search.attempt(
                    _set(search.ops, [(low, number), (high, number + gap)])
                ):
                    break


def _scaled(ops: Sequence[Op], top: int, new_top: int) -> list[Op]:
    """Every large number in proportion, keeping its alignment; of a kernel's arguments, only the largest."""
    changes = []
    numbers = list(_numbers(ops))
    for place, number in numbers:
        peers = [other for (index, field, _), other in numbers if index == place[0] and field is place[1]]
        if number == top:
            changes.append((place, new_top))
        elif isinstance(ops[place[0]], SetArgs):
            # The first of equals is a count; scaling a stride would skip the bytes that matter.
            if number > 4 and place[2] == next(i for i, peer in enumerate(peers) if peer > 4):
                changes.append((place, max(number * new_top // top, 1)))
        elif number > 4 * KIB:
            unit = min(number & -number, 512)
            changes.append((place, max(number * new_top // top // unit, 1) * unit))
    return _set(ops, changes)


def largest_size(ops: Sequence[Op]) -> int:
    """Of memory. A launch's offset or a kernel's argument may be huge in a program that is small."""
    sizes = (
        n for (at, field, _), n in _numbers(ops) if field.name == "size" and not isinstance(ops[at], Launch)
    )
    return max(sizes, default=0)


def scaled_to(ops: Sequence[Op], size: int) -> list[Op]:
    return _scaled(ops, largest_size(ops), size)


def _make_sizes_equal(search: Search) -> None:
    """Shrink a large buffer to the transfer that fails in it, so that one size stands for both."""
    numbers, top = list(_numbers(search.ops)), largest_size(search.ops)
    for size in sorted(
        {number for place, number in numbers if place[1].name == "size" and LARGE <= number < top}
    ):
        kept = [(place, size) for place, number in numbers if number == size]
        if search.attempt(_set(_scaled(search.ops, top, size), kept)):
            return


def scale_down(search: Search) -> list[Op] | None:
    """Make a large program small. Returns it, with one size that stands for all, if it has to stay large."""
    top = largest_size(search.ops)
    small = (16 * KIB, 16 * KIB + top % (4 * KIB))
    if top < LARGE or any(search.attempt(_scaled(search.ops, top, size)) for size in small):
        return None
    _make_sizes_equal(search)
    return search.ops


def failing_sizes(search: Search, ops: Sequence[Op]) -> tuple[int, int | None] | None:
    """Scale a large program down as far as it fails. Returns the edges of the failing range, if it stays large."""
    top = largest_size(ops)
    unit = next(
        (unit for unit in (1, 128) if search.valid(_scaled(ops, top, top // unit * unit - unit))), 4 * KIB
    )

    def fails(units: int) -> bool:
        return search.shows(_scaled(ops, top, units * unit))

    def edge(failing: int, passing: int) -> int:
        beside = failing + (1 if passing > failing else -1)
        if failing.bit_count() == 1 and not fails(beside):  # edges are often powers of two
            return failing * unit
        # Round numbers first, since a true edge is often one; and large runs are too slow to find the last bits.
        finest = max(failing.bit_length() - _PRECISION, 0) if failing * unit > MIB else 0
        for shift in reversed(range(finest, max(failing, passing).bit_length())):
            middle = (min(failing, passing) >> shift) + 1 << shift
            if middle < max(failing, passing):
                failing, passing = (middle, passing) if fails(middle) else (failing, middle)
        return failing * unit

    start = top // unit
    powers = [1 << shift for shift in range((16 * KIB // unit).bit_length(), (start - 1).bit_length())]
    first = next((units for units in powers if fails(units)), start)
    low = edge(first, max((units for units in powers if units < first), default=16 * KIB // unit))
    least = _scaled(ops, top, low)
    if (search.ops != least and low != top and not search.attempt(least)) or low < LARGE:
        return None
    # A box of many short rows does not scale, and a program that cannot be run has not passed.
    if not any(search.valid(_scaled(ops, top, (low - (low >> shift)) // unit * unit)) for shift in (3, 9)):
        return None
    failing = first
    for factor in (4 / 3, 4 / 3, 2, 4, 8, 16):
        beyond, began = int(failing * factor), time.monotonic()
        if not search.valid(_scaled(ops, top, beyond * unit)):
            break
        if not fails(beyond):
            return low, edge(failing, beyond)
        if time.monotonic() - began > _SLOW_STEP:
            break
        failing = beyond
    return low, None
