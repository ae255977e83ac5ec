"""Invalid calls that name a wrong object, or ask an object other than memory for what there is not."""

from collections.abc import Iterator
from typing import Any

from msgspec import structs

from clfuzz.api import constants as cl
from clfuzz.api.calls import CALLS
from clfuzz.api.steps import CONTEXT, DEVICES, QUEUE
from clfuzz.model.objects import BufferObject, EventObject, KernelObject, Object, SamplerObject, SvmObject
from clfuzz.ops.invalid_rules import MEMORY_RULES, UNKNOWN, Rule, Scene, always, rules

# Of a context that is made for the call.
FOREIGN_QUEUE, FOREIGN_EVENT = "foreign.queue", "foreign.event"
_NEAREST, _CLAMP = cl.GROUPS["filter"]["FILTER_NEAREST"], cl.GROUPS["addressing"]["ADDRESS_CLAMP"]


def _without_its_object(rule: Rule) -> Rule:
    def args(scene: Scene) -> tuple[Any, ...]:
        return None, *rule.args(scene)[1:]

    return structs.replace(rule, code="INVALID_MEM_OBJECT", args=args)


def _of_every_command() -> Iterator[tuple[str, Rule]]:
    """The rules on wait lists have a call of each command that is otherwise valid."""
    for name, rule in MEMORY_RULES.items():
        if rule.code != "INVALID_EVENT_WAIT_LIST":
            continue
        command, operands = name.removesuffix("_waits"), CALLS[rule.function].params[1:-3]
        yield f"{command}_null_event", structs.replace(rule, waits=(0,))
        yield (
            f"{command}_foreign_event",
            structs.replace(rule, code="INVALID_CONTEXT", waits=(FOREIGN_EVENT,)),
        )
        if operands and rule.kind is not SvmObject:
            yield (
                f"{command}_foreign_queue",
                structs.replace(rule, code="INVALID_CONTEXT", queue=FOREIGN_QUEUE),
            )
        if operands[:1] == (("handle", ""),):
            yield f"{command}_no_object", _without_its_object(rule)


def _unknown_question(kind: type[Object], family: str, subject: str = "") -> dict[str, Rule]:
    def args(scene: Scene) -> tuple[Any, ...]:
        return subject or scene.name, UNKNOWN, 64, scene.host, None

    return rules(
        kind, "INVALID_VALUE", always, **{f"{family.lower()}_query_unknown": (f"Get{family}Info", args)}
    )


# fmt: off
RULES: dict[str, Rule] = {
    **MEMORY_RULES,
    **dict(_of_every_command()),
    **_unknown_question(BufferObject, "Device", DEVICES[0]),
    **_unknown_question(BufferObject, "Context", CONTEXT),
    **_unknown_question(BufferObject, "CommandQueue", QUEUE),
    **_unknown_question(EventObject, "Event"),
    **_unknown_question(KernelObject, "Kernel"),
    **_unknown_question(SamplerObject, "Sampler"),
    **rules(
        BufferObject, "INVALID_VALUE", always,
        queue_properties=("CreateCommandQueue", lambda s: (CONTEXT, DEVICES[0], UNKNOWN)),
        no_source=("CreateProgramWithSource", lambda s: (CONTEXT, 0, "")),
    ),
    **rules(
        SamplerObject, "INVALID_VALUE", always,
        sampler_addressing=("CreateSampler", lambda s: (CONTEXT, False, UNKNOWN, _NEAREST)),
        sampler_filter=("CreateSampler", lambda s: (CONTEXT, False, _CLAMP, UNKNOWN)),
    ),
    **rules(
        EventObject, "INVALID_VALUE", always,
        no_callback=("SetEventCallback", lambda s: (s.name, cl.COMPLETE, None, None)),
    ),
    **rules(
        EventObject, "PROFILING_INFO_NOT_AVAILABLE",
        lambda event: not (event.queue and event.queue.properties & cl.PROFILING),
        not_profiled=(
            "GetEventProfilingInfo", lambda s: (s.name, cl.INFO["PROFILING_COMMAND_END"], 8, s.host, None)
        ),
    ),
}
# fmt: on
