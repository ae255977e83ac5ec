"""Keeping a long program's sets of commands short.

Sets are only ever joined, intersected and tested for being empty. Two commands that are in just the same
sets can therefore never be told apart again, and one bit does for both.
"""

from collections.abc import Callable

import numpy as np

from clfuzz.model.objects import EventObject, Mapping, MemoryObject, QueueObject
from clfuzz.model.state import State

INTERVAL = 1024  # operations from one call of `renumber` to the next
_MAX_TABLE = 1 << 25  # sets times commands, at a byte each


def renumber(state: State) -> None:
    """Call it only between operations, when no set is held outside the state."""
    stride = 1 + len(state.objects) // (8 * INTERVAL)  # it visits every object, so many make it rarer
    if len(state.script.owners) // INTERVAL % stride or state.crew or state.shared:
        return
    _forget_finished(state)
    width = state.order.next_bit.bit_length() - 1
    most = min(width // 2, _MAX_TABLE // max(width, 1))  # with more sets than that there is little to gain
    if len(state.pending) > most:
        return
    sets: set[int] = set()

    def collect(commands: int) -> int:
        if len(sets) <= most:
            sets.add(commands)
        return commands

    _replace_sets(state, collect)
    if len(sets) <= most:
        shorter, width = _merge_alike(list(sets), width)
        _replace_sets(state, shorter.__getitem__)
        state.order.next_bit = 1 << width


def _merge_alike(sets: list[int], width: int) -> tuple[dict[int, int], int]:
    """What each set becomes, and how many bits are left. Those keep their order."""
    rows = np.frombuffer(b"".join(commands.to_bytes(width // 8 + 1, "little") for commands in sets), np.uint8)
    table = np.unpackbits(rows.reshape(len(sets), -1), axis=1, count=width, bitorder="little")
    columns = np.packbits(table.T, axis=1)
    kept = sorted({column.tobytes(): index for index, column in enumerate(columns)}.values())
    packed = np.packbits(table[:, kept], axis=1, bitorder="little")
    shorter = (int.from_bytes(row.tobytes(), "little") for row in packed)
    return dict(zip(sets, shorter, strict=True)), len(kept)


def _forget_finished(state: State) -> None:
    done = state.order.done
    for storage in {item.storage for item in state.objects.values() if isinstance(item, MemoryObject)}:
        storage.accesses = [access for access in storage.accesses if access[-1] & done != access[-1]]


def _replace_sets(state: State, new: Callable[[int], int]) -> None:
    """Every set that can still be looked at must be named here."""
    order, storages = state.order, set()
    order.done, order.settled = new(order.done), new(order.settled)
    order.unset, order.waited_on = new(order.unset), new(order.waited_on)
    order.held = {new(gates): new(commands) for gates, commands in order.held.items()}
    state.pending = [(new(bit), steps) for bit, steps in state.pending]
    for item in state.objects.values():
        if isinstance(item, MemoryObject):
            storages.add(item.storage)
        elif isinstance(item, QueueObject):
            item.fence, item.everything, item.own = new(item.fence), new(item.everything), new(item.own)
            item.unflushed, item.gates = new(item.unflushed), new(item.gates)
        elif isinstance(item, EventObject) and item.references:
            item.bit, item.closure, item.gates = new(item.bit), new(item.closure), new(item.gates)
        elif isinstance(item, Mapping) and item.references:
            item.command = new(item.command)
    for storage in storages:
        storage.accesses = [(*access[:4], new(access[4])) for access in storage.accesses]
    state.spans.entries = [(*entry[:4], new(entry[4])) for entry in state.spans.entries]
