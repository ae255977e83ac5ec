"""Steering patterns: the programs that have all that a minimized program has.

Whatever a minimized program still spells out, its bug needs; whatever it leaves at the default,
the bug does not care about. So the program itself, less its scaffolding, is the pattern.
"""

from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from typing import Any

from clfuzz.api.limits import MIB
from clfuzz.api.steps import QUEUE
from clfuzz.findings.signature import identity
from clfuzz.ops.arguments import SetArgs
from clfuzz.ops.base import AnyOp, Command, Field, Op, fields_of
from clfuzz.ops.buffers import Buffer
from clfuzz.ops.builds import Program
from clfuzz.ops.launch import Launch
from clfuzz.ops.programs import Kernel
from clfuzz.ops.repeat import End, Repeat
from clfuzz.program import text

_MAX_SEARCH = 2000  # steps of backtracking, after which a program counts as not matching
_MAX_LENGTH = 24


def _is_plain(op: Op) -> bool:
    return not op.traits() and not any(op.simpler())


def essence(ops: Sequence[Op], *, any_kernel: bool) -> list[Op]:
    """A minimized program without what only sets the stage or looks at the result."""
    generated = any(isinstance(op, Kernel) and (op.recipe or op.code) for op in ops)
    kept = []
    for op in ops:
        if isinstance(op, Buffer):
            scaffolding = not op.traits() and op.size < MIB and not op.skew
        elif isinstance(op, Launch | SetArgs):
            scaffolding = generated and not op.traits()
        else:
            scaffolding = op.routine and not op.defined() and _is_plain(op)
        if isinstance(op, Kernel) and op.code and len(op.options.split()) > 1:
            op = op.but(options=" ".join(each for each in op.options.split() if "-cl-std" not in each))
        if not scaffolding and not isinstance(op, Repeat | End):
            kept.append(op.but(function="") if any_kernel and isinstance(op, Kernel) else op)
    return kept or [op for op in ops if not isinstance(op, Repeat | End)]


def pattern_text(ops: Sequence[Op]) -> str:
    return text.show(essence(ops, any_kernel=not identity(ops).kernels))


def _without_source_of_event(ops: Sequence[Op]) -> tuple[type[Op], list[Op]] | None:
    """The kind of the one operation that is there only for its event, and all that has nothing to do with it."""
    awaited = {name for op in ops if isinstance(op, Command) for name in op.wait}
    sources = [op for op in ops if awaited.intersection(op.defined())]
    if len(sources) != 1:
        return None
    own = {*sources[0].used()} - {QUEUE}
    rest = [op for op in ops if op is not sources[0] and own.isdisjoint(op.defined())]
    return None if any(own.intersection(op.used()) for op in rest) else (type(sources[0]), rest)


def for_any_event(ops: Sequence[Op], known: Sequence["Pattern"]) -> list[Op] | None:
    """A bug that has shown with the events of two kinds of operation is taken to need neither."""
    if mine := _without_source_of_event(essence(ops, any_kernel=False)):
        for kind, rest in filter(None, (_without_source_of_event(each.templates) for each in known)):
            if kind is not mine[0] and Pattern(rest).matches(mine[1]) and Pattern(mine[1]).matches(rest):
                return rest
    return None


def read_patterns(sources: Sequence[str], largest: int | None = None) -> "list[Pattern]":
    found = []
    for source in sources:
        with suppress(text.ProgramError):  # it only costs some steering
            found.append(Pattern(text.parse(source).ops, largest))
    return found


class _Slot:
    """One operation of a pattern."""

    def __init__(self, template: Op) -> None:
        self.kind = type(template)
        self.demands: list[tuple[Field, Any]] = []
        self.links: list[tuple[Field, tuple[str, ...]]] = []
        for field in fields_of(self.kind):
            value = getattr(template, field.name)
            if value == field.default or (isinstance(template, Program) and field.name == "function"):
                continue
            self.demands.append((field, value))
            if names := field.codec.names(value):
                self.links.append((field, names))

    def fits(self, op: Op, largest: int | None) -> bool:
        for field, wanted in self.demands:
            value = getattr(op, field.name)
            if (field.codec.refers and value == field.default) or not field.codec.covers(wanted, value):
                return False
            if largest and max(field.codec.numbers(value), default=0) > largest:
                return False
        return True

    def bindings(self, op: Op, bound: dict[str, str]) -> Iterator[dict[str, str]]:
        """`bound`, which maps the pattern's names to the program's, extended to this operation."""
        bound = bound.copy()
        for field, wanted in self.links:
            actual = field.codec.names(getattr(op, field.name))
            for name in wanted:
                if len(wanted) == 1 == len(actual):
                    bound.setdefault(name, actual[0])
                if name in bound and bound[name] not in actual:
                    return
        yield bound


class Pattern:
    def __init__(self, templates: Sequence[Op], largest: int | None = None) -> None:
        """No size or offset of a matching operation is above `largest`."""
        templates = templates if len(templates) <= _MAX_LENGTH else ()
        self.templates = templates
        # Any kernel will do for one that has nothing spelt out, a clone too.
        templates = [
            op for op in templates if not (type(op) is Kernel and op == Kernel(op.name))
        ] or templates
        self._slots, self._largest = [_Slot(op) for op in templates], largest
        used = {name for op in templates for name in op.used()}
        # Only an operation that nothing later depends on can be the one that completes a match.
        self._last = [
            slot for slot, op in zip(self._slots, templates, strict=True) if used.isdisjoint(op.defined())
        ]
        self._kinds = frozenset(slot.kind for slot in self._slots)
        # Those with the most demands first: they rule most programs out.
        self._screening = sorted(self._slots, key=lambda slot: len(slot.links) - len(slot.demands))
        self.last_kinds = frozenset(slot.kind for slot in self._last)

    def pared(self, op: AnyOp) -> AnyOp:
        """The operation without those of its parts that the pattern needs, if it has others."""
        for slot in self._slots:
            if slot.kind is type(op) and slot.fits(op, self._largest):
                op = op.but(
                    **{f.name: f.codec.without(wanted, getattr(op, f.name)) for f, wanted in slot.demands}
                )
        return op

    def completed_by(self, op: Op, earlier: Sequence[Op], kinds: Set[type[Op]] = frozenset()) -> bool:
        """`kinds` are those of all these operations, if the caller has them."""
        kind = type(op)
        if not self._kinds <= (kinds or {kind, *map(type, earlier)}):
            return False
        for slot in self._last:
            if slot.kind is kind and slot.fits(op, self._largest):
                return self.matches([*earlier, op])
        return False

    def matches(self, ops: Sequence[Op]) -> bool:
        fitting: dict[_Slot, list[int]] = {}
        for slot in self._screening:
            kind = slot.kind
            fitting[slot] = [
                i for i, op in enumerate(ops) if type(op) is kind and slot.fits(op, self._largest)
            ]
            if not fitting[slot]:
                return False
        options = [fitting[slot] for slot in self._slots]
        stack: list[tuple[tuple[int, ...], dict[str, str]]] = [((), {})] if options else []
        for _ in range(_MAX_SEARCH):
            if not stack:
                break
            taken, bound = stack.pop()
            if len(taken) == len(options):
                return True
            for index in options[len(taken)]:
                if index not in taken:
                    stack += (
                        ((*taken, index), more)
                        for more in self._slots[len(taken)].bindings(ops[index], bound)
                    )
        return False
