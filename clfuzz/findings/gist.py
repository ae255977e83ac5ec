"""What is left of a program without the ways of showing a bug: the kind of memory, what moves bytes, what watches."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from clfuzz.findings.needs import RARE, moves_data
from clfuzz.findings.signature import PLUMBING, identity, telling
from clfuzz.ops import OPERATIONS
from clfuzz.ops.base import Command, Op
from clfuzz.ops.buffers import SubBuffer
from clfuzz.ops.command_buffers import CommandBuffer, Enqueue
from clfuzz.ops.images import Image
from clfuzz.ops.lifetime import OnDestroy
from clfuzz.ops.maps import Map
from clfuzz.ops.ordering import Finish, Wait

PLACEMENT = {"queue", "wait", "event", "non-blocking"}
_RECORDING = {CommandBuffer.keyword, Enqueue.keyword}
_WAITING = {Finish.keyword, Wait.keyword}
_IMAGE_ON_A_BUFFER = {Image.keyword, "buffer"}
_LEAST_TO_KEEP, _RICH = 2, 5


class Gist(Struct, frozen=True):
    calls: Counter[str]
    movers: frozenset[str]
    traits: frozenset[str]

    def is_within(self, other: "Gist") -> bool:
        """Has the other all of this, and besides only plumbing, or a new way to use a buffer?"""
        has_all = self.calls <= other.calls and self.movers <= other.movers and self.traits <= other.traits
        more = {*(other.calls - self.calls), *(other.traits - self.traits)} - PLUMBING
        is_through_a_part = more == {SubBuffer.keyword} and SubBuffer.keyword not in self.calls
        is_close = (
            more == _IMAGE_ON_A_BUFFER or is_through_a_part or (not more and self.movers == other.movers)
        )
        return has_all and is_close and self.calls.total() >= _LEAST_TO_KEEP

    def may_be_within(self, other: "Gist") -> bool:
        """Once the other has been minimized. Commands may be others there."""
        stage = {keyword for keyword in self.calls if not issubclass(OPERATIONS[keyword], Command)}
        calls = stage if len(stage - PLUMBING) >= RARE else self.calls.keys()
        return len(calls) >= _LEAST_TO_KEEP and calls <= other.calls.keys() and self.traits <= other.traits

    @property
    def scene(self) -> frozenset[str]:
        """Empty unless it is so elaborate that two bugs would hardly share it."""
        calls = self.calls.keys() - _RECORDING - _WAITING
        is_rich = len(calls) + len(self.traits) >= _RICH and len(calls - PLUMBING) >= RARE
        return frozenset((*calls, *self.traits) if is_rich else ())

    def has_scene_of(self, other: "Gist") -> bool:
        return bool(other.scene) and other.scene <= self.calls.keys() | self.traits


def gist_of(ops: Sequence[Op]) -> Gist:
    return _gist_of(tuple(ops))


@lru_cache(maxsize=512)
def _gist_of(ops: tuple[Op, ...]) -> Gist:
    watched = {op.memory for op in ops if isinstance(op, OnDestroy)}
    calls, movers, traits = Counter[str](), set[str](), set[str]()
    for op in ops:
        if moves_data(op) and not op.maps:
            movers.update([op.keyword] * (not op.routine and not op.plumbing))
            continue
        own = telling(identity([op]).traits) - PLACEMENT
        traits |= own
        is_plain_memory = op.makes and not op.used()
        is_only_watched = not own and not op.used() and not watched.isdisjoint(op.defined())
        if not (op.routine or is_plain_memory or is_only_watched or isinstance(op, OnDestroy)):
            calls[Map.keyword if op.maps else op.keyword] += 1
    return Gist(calls, frozenset(movers), frozenset(traits))
