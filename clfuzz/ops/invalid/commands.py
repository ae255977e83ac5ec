"""The rules that every command has, made from an otherwise valid call of each."""

from collections.abc import Iterator
from typing import Any

from msgspec import structs

from clfuzz.api.calls import CALLS, RECORDING_FORMS
from clfuzz.api.limits import Limits
from clfuzz.model.objects import SvmObject
from clfuzz.ops.invalid.memory import MEMORY_RULES
from clfuzz.ops.invalid.objects import records_on_any_queue
from clfuzz.ops.invalid.props import FINALIZED, FOREIGN_EVENT, FOREIGN_QUEUE
from clfuzz.ops.invalid.rule import Recorded, Rule, Scene

_ON_WAITS, _ON_POINTS = "INVALID_EVENT_WAIT_LIST", "INVALID_SYNC_POINT_WAIT_LIST_KHR"


def _without_its_object(rule: Rule) -> Rule:
    def args(scene: Scene) -> tuple[Any, ...]:
        return None, *rule.args(scene)[1:]

    return structs.replace(rule, code="INVALID_MEM_OBJECT", args=args)


def _enqueued(rule: Rule) -> Iterator[tuple[str, Rule]]:
    operands = CALLS[rule.function].params[1:-3]
    yield "null_event", structs.replace(rule, waits=(0,))
    yield "foreign_event", structs.replace(rule, code="INVALID_CONTEXT", waits=(FOREIGN_EVENT,))
    if operands and rule.kind is not SvmObject:
        yield "foreign_queue", structs.replace(rule, code="INVALID_CONTEXT", queue=FOREIGN_QUEUE)
    if operands[:1] == (("handle", ""),):
        yield "no_object", _without_its_object(rule)


def _recorded(rule: Rule, code: str, **how: Any) -> Rule:
    def suits(limits: Limits) -> object:
        return records_on_any_queue(limits) and rule.suits(limits)

    return structs.replace(rule, code=code, recorded=Recorded(**how), suits=suits)


def _of_every_command() -> Iterator[tuple[str, Rule]]:
    for name, rule in MEMORY_RULES.items():
        can_record = rule.function in RECORDING_FORMS
        if rule.code == _ON_WAITS:
            command = name.removesuffix("_waits")
            yield from ((f"{command}_{fault}", each) for fault, each in _enqueued(rule))
            if can_record:
                yield f"recorded_{command}_too_late", _recorded(rule, "INVALID_OPERATION", buffer=FINALIZED)
                yield f"recorded_{command}_handle", _recorded(rule, "INVALID_VALUE", handle="no.command")
                yield f"recorded_{command}_no_points", _recorded(rule, _ON_POINTS, count=1)
                yield f"recorded_{command}_unknown_point", _recorded(rule, _ON_POINTS, count=1, points=(77,))
        elif can_record:
            yield f"recorded_{name}", _recorded(rule, rule.code)


COMMAND_RULES = dict(_of_every_command())
