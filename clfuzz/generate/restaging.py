"""Making a parent's objects again, as they were or with more to them, for further tries at its last operation."""

from collections.abc import Sequence
from contextlib import suppress

from clfuzz.generate import scenes
from clfuzz.generate.blending import Donors, blends
from clfuzz.generate.builder import Builder
from clfuzz.model.errors import Rejected
from clfuzz.model.objects import ImageObject, Mapping
from clfuzz.ops import Draw
from clfuzz.ops.base import AnyOp, Command, Op
from clfuzz.ops.buffers import Buffer, SubBuffer
from clfuzz.ops.launch import Launch
from clfuzz.ops.ordering import Queue
from clfuzz.ops.transfers import Migrate
from clfuzz.program.slicing import operands_of

FURTHEST_ORIGIN = 1 << 16
_MOST_WORK = 12 << 20  # bytes


def neighbours(builder: Builder, kind: type | None = None) -> list[Draw]:
    """The ways to draw a command, but for a launch; with a `kind` of memory, those that can use such an object."""
    families = builder.families & scenes.families_of(kind) if kind else builder.families
    return [
        each.draw
        for each in builder.policy.draws
        if issubclass(each.kind, Command)
        and each.kind is not Launch
        and (each.family in families or (kind is ImageObject and each.kind is Migrate))
    ]


def has_room(builder: Builder, operations: int) -> bool:
    return len(builder.ops) < operations and builder.state.script.work < _MOST_WORK


class Stage:
    def __init__(self, builder: Builder, parent: Sequence[Op]) -> None:
        self.builder, self._choices = builder, builder.choices
        self._names: dict[str, str] = {}  # the present one for each of the parent's
        self._bystanders: dict[str, str] = {}
        self.take(parent)

    def take(self, parent: Sequence[Op]) -> None:
        """The form of the parent that is set next. Its queues and the bystanders stay."""
        *self.before, self.last = parent
        self.makers = {name: op for op in parent for name in op.defined()}
        self._operands = operands_of(parent)
        self._led = set(operands_of(self.before) if self.lead else ()).intersection(self._operands)

    @property
    def lead(self) -> Command | None:
        """The corpus keeps a command before the last operation only where that may need it."""
        lead = next((op for op in self.before[-1:] if isinstance(op, Command)), None)
        # Each try has to map again anyway.
        return None if lead and lead.maps and lead.defined()[0] in self.last.used() else lead

    def afresh(self, op: AnyOp) -> AnyOp:
        """On the present objects, and with new names for what it makes."""
        self._names |= {name: self.builder.new_name(name[0]) for name in op.defined()}
        return op.renamed(self._names)

    def present(self, name: str) -> str:
        return self._names[name]

    def set_as_it_was(self) -> None:
        self.builder.keep([self.afresh(op) for op in self.before])

    def set_with_changes(self, donors: Donors) -> None:
        for op in self.before:
            if op.makes and self._bears_on_last(op):
                self._remake(self.afresh(op), donors)
            elif not (isinstance(op, Queue) and op.name in self._names):
                self.builder.keep([self.afresh(op)])

    @property
    def operands(self) -> list[str]:
        """The present memory objects of the last operation."""
        return [self._names[name] for name in self._operands]

    @property
    def led_operands(self) -> set[str]:
        """Those of them that the lead uses too."""
        return {self._names[name] for name in self._led}

    @property
    def has_operands(self) -> bool:
        """None has been given up."""
        items = (self.builder.state.objects.get(self._names.get(name, "")) for name in self._operands)
        return all(item and item.references for item in items)

    def again(self, op: AnyOp, *, aside: bool = False) -> AnyOp:
        """Like `afresh`, and after a new mapping where it needs one. `aside`, it leaves the operands alone."""
        kept = self._names
        if aside:
            self._names = kept | {name: self.bystander(name) for name in self._operands}
        for name in op.used():
            item = self.builder.state.objects.get(self._names.get(name, ""))
            if isinstance(item, Mapping) and (aside or not item.references):
                self.builder.keep([self.afresh(self.makers[name])])
        op, self._names = self.afresh(op), kept
        return op

    def stand_ins(self) -> dict[str, str]:
        """A bystander for each of the present operands."""
        return {self._names[name]: self.bystander(name) for name in self._operands}

    def bystander(self, operand: str = "") -> str:
        """An object like an operand, which the last operation does not use."""
        operand = operand or self._choices.pick(self._operands or [""])
        if operand and operand not in self._bystanders:
            maker, name = self.makers[operand], self.builder.new_name(operand[0])
            is_on_buffer = any(self.makers[each].makes for each in maker.used() if each in self.makers)
            size = getattr(self.builder.state.objects.get(self._names[operand]), "size", 1)
            self.builder.keep(
                [Buffer(name, size, data=1) if is_on_buffer else maker.renamed({operand: name})]
            )
            self._bystanders[operand] = name
        return self._bystanders.get(operand, "")

    def _bears_on_last(self, maker: Op) -> bool:
        name = maker.defined()[0]
        return any(name == each or name in self.makers[each].used() for each in self._operands)

    def _has_children(self, name: str) -> bool:
        return any(op.makes and name in map(self._names.get, op.used()) for op in self.before)

    def _remake(self, maker: Op, donors: Donors) -> None:
        """How an object was made cannot be changed later."""
        builder, choices, name = self.builder, self._choices, maker.defined()[0]
        forms = [*blends(builder, maker, donors), maker] if choices.below(2) else [maker]
        is_parent = self._has_children(name)
        as_part = not is_parent and choices.one_in(3)
        for form in forms:
            with suppress(Rejected):
                builder.mend(self._as_part(form) if as_part and isinstance(form, Buffer) else form)
                break
        if choices.below(3):
            scenes.add_past(builder, name, as_parent=is_parent)

    def _as_part(self, buffer: Buffer) -> SubBuffer:
        """Of a new one with its flags, and a past."""
        builder, align = self.builder, self.builder.state.limits.base_align
        origin = align * self._choices.edgy(0, FURTHEST_ORIGIN // align)
        builder.mend(whole := buffer.but(name=builder.new_name("b"), size=origin + buffer.size))
        scenes.add_past(builder, whole.name, as_parent=True)
        return SubBuffer(buffer.name, whole.name, origin, buffer.size)
