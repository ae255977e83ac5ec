"""Keeping away from a failure that has no pattern yet: from what all of its sightings have had in common."""

from collections import Counter
from collections.abc import Collection, Sequence

from msgspec import Struct

from clfuzz.findings.signature import describe_op
from clfuzz.ops.base import Op, fields_of
from clfuzz.ops.devices import Setting
from clfuzz.ops.launch import Launch
from clfuzz.search.reporter import Clock

_SHARE = 0.08  # of the time, for all failures that recur while they wait
_LEAST_COST = 0.15  # seconds
_FEWEST = 3  # suspects among which that share is divided
_MOST_KINDS = 2  # that are left out for a failure which points at no operation


def _circumstances(op: Op, earlier: Sequence[Op]) -> frozenset[str]:
    """What sets an operation apart, and the objects that it uses."""
    found = op.traits()
    for field in fields_of(type(op)):
        for name in field.codec.names(getattr(op, field.name)) if field.codec.refers else ():
            if maker := next((other for other in earlier if name in other.defined()), None):
                kind = () if maker.routine else (maker.keyword,)
                found.update(f"its object: {word}" for word in (*kind, *maker.traits()))
    return frozenset(found)


class _Suspect(Struct):
    kinds: frozenset[type[Op]]
    description: str  # a launch's names its kernel, so that one failing launch does not stop all
    circumstances: frozenset[str]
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
        alike = [
            s for s in self._active if type(op) in s.kinds and s.description in ("", describe_op(earlier, op))
        ]
        circumstances = _circumstances(op, earlier) if alike else frozenset()
        return any(suspect.circumstances <= circumstances for suspect in alike)

    def note_run(self, ops: Sequence[Op]) -> None:
        self._programs_with.update(set(map(type, ops)))

    def note(self, signature: str, ops: Sequence[Op], culprit: Op | None, cost: float) -> None:
        before = self._by_signature.get(signature)
        if culprit:
            suspect = _Suspect(
                frozenset({type(culprit)}), describe_op(ops, culprit), _circumstances(culprit, ops)
            )
            if before and not before.shared:  # a hang's signature names no operation
                suspect.kinds |= before.kinds
                suspect.circumstances &= before.circumstances
                suspect.description *= suspect.description == before.description
            telling = bool(suspect.circumstances) or not culprit.routine
        else:
            kinds = frozenset(
                type(op) for op in ops if not (op.routine or op.plumbing or isinstance(op, Launch | Setting))
            )
            shared = (before and before.shared & kinds) or kinds
            # The rarer a kind, the less likely it is there by chance, and the less is lost without it.
            rarest = sorted(shared, key=lambda kind: (self._programs_with[kind], kind.keyword))[:_MOST_KINDS]
            suspect = _Suspect(frozenset(rarest), "", frozenset(), shared=shared)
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
