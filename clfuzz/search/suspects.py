"""Keeping away from a failure that has no pattern yet: from what all of its sightings have had in common."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache

from msgspec import Struct

from clfuzz.findings.signature import describe_op
from clfuzz.ops import COMMANDS
from clfuzz.ops.base import Command, Op
from clfuzz.ops.devices import Setting
from clfuzz.ops.launch import Launch
from clfuzz.search.reporter import Clock

_SHARE = 0.08  # of the time, for all failures that recur while they wait
_LEAST_COST = 0.15  # seconds
_FEWEST = 3  # suspects among which that share is divided
_MOST_KINDS = 2  # that are left out for a failure which points at no operation


@lru_cache(maxsize=1024)  # programs that go on from one beginning ask about the same objects
def _words_for_objects(maker: Op) -> dict[str, frozenset[str]]:
    if not (names := maker.defined()):
        return {}
    kind = () if maker.routine else (maker.keyword,)
    return dict.fromkeys(names, frozenset((*kind, *maker.traits())))


def _of_objects(op: Op, earlier: Sequence[Op]) -> set[str]:
    found, wanted = set[str](), set(op.used())
    for made in filter(None, map(_words_for_objects, earlier)):
        for name in wanted & made.keys():
            found |= made[name]
    return found


class _Suspect(Struct):
    kinds: frozenset[type[Op]]
    description: str  # a launch's names its kernel, so that one failing launch does not stop all
    traits: frozenset[str] = frozenset()  # that set the operation apart
    of_objects: frozenset[str] = frozenset()  # and the objects that it uses
    until: float = 0
    shared: frozenset[type[Op]] = frozenset()  # by the programs of a failure that points at no operation


class Suspects:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._by_signature: dict[str, _Suspect] = {}
        self._active: list[_Suspect] = []
        self._programs_with = Counter[type[Op]]()
        self.kinds: frozenset[type[Op]] = frozenset()

    def covers(self, op: Op, earlier: Sequence[Op]) -> bool:
        """The cheapest test comes first, since this is asked of most operations that are drawn."""
        alike = [s for s in self._active if type(op) in s.kinds]
        traits = op.traits() if any(suspect.traits for suspect in alike) else set()
        alike = [s for s in alike if s.traits <= traits]
        alike = [s for s in alike if not s.description or s.description == describe_op(earlier, op)]
        of_objects = _of_objects(op, earlier) if any(suspect.of_objects for suspect in alike) else set()
        return any(suspect.of_objects <= of_objects for suspect in alike)

    def note_run(self, ops: Sequence[Op]) -> None:
        self._programs_with.update(set(map(type, ops)))

    def note(self, signature: str, ops: Sequence[Op], culprit: Op | None, cost: float) -> None:
        before = self._by_signature.get(signature)
        if culprit:
            traits, of_objects = frozenset(culprit.traits()), frozenset(_of_objects(culprit, ops))
            suspect = _Suspect(frozenset({type(culprit)}), describe_op(ops, culprit), traits, of_objects)
            if before and not before.shared:  # a hang's signature names no operation
                suspect.kinds |= before.kinds
                suspect.traits &= before.traits
                suspect.of_objects &= before.of_objects
                suspect.description *= suspect.description == before.description
                if len(suspect.kinds) > 1 and suspect.of_objects and isinstance(culprit, Command):
                    suspect.kinds |= COMMANDS  # it is about the objects, or each kind would cost a failure
            telling = bool(suspect.traits or suspect.of_objects) or not culprit.routine
        else:
            kinds = frozenset(
                type(op) for op in ops if not (op.routine or op.plumbing or isinstance(op, Launch | Setting))
            )
            shared = (before and before.shared & kinds) or kinds
            # The rarer a kind, the less likely it is there by chance, and the less is lost without it.
            rarest = sorted(shared, key=lambda kind: (self._programs_with[kind], kind.keyword))[:_MOST_KINDS]
            suspect = _Suspect(frozenset(rarest), "", shared=shared)
            telling = before is not None or len(shared) <= _MOST_KINDS
        if telling:
            suspect.until = self._clock() + max(cost, _LEAST_COST) * max(len(self._active), _FEWEST) / _SHARE
        self._by_signature[signature] = suspect
        self.refresh()

    @property
    def signatures(self) -> Collection[str]:
        return list(self._by_signature)

    def acquit(self, signature: str) -> None:
        del self._by_signature[signature]

    def refresh(self) -> None:
        now = self._clock()
        self._active = [suspect for suspect in self._by_signature.values() if suspect.until > now]
        self.kinds = frozenset().union(*(suspect.kinds for suspect in self._active))
