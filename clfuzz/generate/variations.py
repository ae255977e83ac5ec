"""Many tries at the operation that reached something new, all in one program.

What lies behind a rare branch needs all that the branch did, and one thing more. So the parent's objects and queues are
kept, and its last operation is made again and again, each time with one thing changed in it or before it.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from clfuzz.generate import edits, mutation, scenes
from clfuzz.generate.builder import Builder
from clfuzz.model.errors import Rejected
from clfuzz.ops.base import AnyOp, Blocking, Command, Op, fields_of
from clfuzz.ops.ordering import Marker, Queue, Status, UserEvent

_TRIES, _MOST_ADDED = 24, 64  # operations
_SHORT, _ODDS_OF_STARTING_OVER = 12, 6
_GRAFTS = 5  # that are tried, since most do not fit the objects at hand


def _add_graft(builder: Builder, op: Op, donors: Sequence[Op]) -> None:
    """The operation on its own objects, with values that another of its kind had."""
    choices = builder.choices
    names = [field.name for field in fields_of(type(op)) if not (field.codec.refers or field.codec.defines)]
    for _ in range(_GRAFTS if donors else 0):
        donor = choices.pick(donors)
        if unlike := [name for name in names if getattr(donor, name) != getattr(op, name)]:
            taken = (
                unlike if choices.one_in(3) else [choices.pick(unlike) for _ in range(choices.between(1, 2))]
            )
            with suppress(Rejected):
                return builder.mend(op.but(**{name: getattr(donor, name) for name in taken}))
    return edits.add_edited(builder, op)


class Variations:
    def __init__(
        self, builder: Builder, parent: Sequence[Op], donors: Mapping[type[Op], Sequence[Op]]
    ) -> None:
        self._builder, self._choices, self._parent, self._donors = builder, builder.choices, parent, donors
        self._makers = {name: op for op in parent for name in op.defined()}
        self._names: dict[str, str] = {}  # of what has been made again

    def build(self) -> None:
        builder, choices = self._builder, self._choices
        *before, last = self._parent
        builder.subject = mutation.subject_of(self._parent)
        remade = self._to_remake()
        for op in before:
            if op is remade:
                with suppress(Rejected):
                    self._graft(op)
            else:
                builder.keep([op])
        if isinstance(last, Command) and "ordering" in builder.families and choices.below(2):
            with suppress(Rejected):
                self._hold_back(self._afresh(last))
        stop = len(builder.ops) + _MOST_ADDED
        for _ in range(_TRIES):
            if len(builder.ops) >= stop:
                return
            if len(before) <= _SHORT and choices.one_in(_ODDS_OF_STARTING_OVER):
                self._start_over(before)
                changed = True
            else:
                changed = self._lead_up(before)
            builder.attempts += 1
            with suppress(Rejected):
                self._vary(self._afresh(last), as_it_is=bool(changed and choices.below(3)))

    def _hold_back(self, op: Command) -> None:
        """By its wait list alone, for only then does it show whether this path heeds that."""
        builder, gate = self._builder, self._builder.new_name("u")
        builder.open_gates()
        builder.append(UserEvent(gate))
        builder.mend(op.but(wait=(*op.wait, gate), **{"blocking": False} if isinstance(op, Blocking) else {}))
        if not op.event:
            builder.append(Marker(queue=op.queue, event=builder.new_name("e")))
        builder.draw(Status.draw_for_all_held)
        builder.open_gates()

    def _lead_up(self, before: Sequence[Op]) -> bool:
        """Returns whether anything is different from the last try."""
        builder, choices = self._builder, self._choices
        if changed := bool(choices.below(2)):
            self._change_circumstances()
        # What has just gone before it may be what it needs, on this object or on any.
        if before and isinstance(before[-1], Command) and choices.one_in(3 if changed else 2):
            previous = self._afresh(before[-1])
            if changed and choices.below(2):
                edits.add_on_another_object(builder, previous)
            else:
                builder.keep([previous])
        return changed

    def _start_over(self, before: Sequence[Op]) -> None:
        """On new objects, since each try changes the old ones, and with one change anywhere."""
        builder, choices = self._builder, self._choices
        edited, subject = choices.below(len(before) + 1), mutation.subject_of(self._parent)
        for index, op in enumerate(before):
            if index == edited and not op.makes:
                self._change_circumstances()
            if index == edited and op.makes:
                with suppress(Rejected):
                    self._graft(self._afresh(op))
            else:
                builder.keep([self._afresh(op)])
            builder.subject = self._names.get(subject, subject)
        if edited == len(before):
            self._change_circumstances()

    def _to_remake(self) -> Op | None:
        """How an object was made cannot be changed later, so some programs make one of them differently."""
        op, makers = self._parent[-1], []
        while used := [
            self._makers[name] for name in op.used() if name in self._makers and self._makers[name].makes
        ]:
            makers.append(op := self._choices.pick(used))
        return self._choices.pick(makers) if makers and self._choices.below(2) else None

    def _graft(self, op: Op) -> None:
        _add_graft(self._builder, op, self._donors.get(type(op), ()))

    def _afresh(self, op: AnyOp) -> AnyOp:
        """With new names for what it makes. What it uses and is gone, such as a mapping, is made again first."""
        builder = self._builder
        for name in op.used():
            item = builder.state.objects.get(self._names.get(name, name))
            if item and not item.references and name in self._makers:
                builder.keep([self._afresh(self._makers[name])])
        self._names |= {name: builder.new_name(name[0]) for name in op.defined()}
        return op.renamed(self._names)

    def _change_circumstances(self) -> None:
        builder, style = self._builder, self._choices.below(11)
        if style < 4:
            builder.draw_evenly(builder.families)
        elif style < 8:
            scenes.add_launch(builder)
        elif style < 10 or "ordering" not in builder.families:
            scenes.add_circumstance(builder)
        else:
            builder.draw(self._choices.pick((Marker.draw, Marker.draw, Queue.draw, UserEvent.draw)))

    def _vary(self, op: Op, *, as_it_is: bool) -> None:
        builder, style = self._builder, self._choices.below(8)
        if as_it_is:
            builder.mend(op)
        elif style < 2 and isinstance(op, Command):
            builder.add(op)  # in a new place
        elif style < 6:
            self._graft(op)
        else:
            edits.add_edited(builder, op)
