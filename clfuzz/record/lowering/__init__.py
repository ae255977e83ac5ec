"""From an application's calls to the operations of a program, one file a family."""

from clfuzz.model.errors import Rejected
from clfuzz.record.log import Call
from clfuzz.record.lowering import images, kernels, memory, order, shared  # noqa: F401
from clfuzz.record.lowering.scene import LOWERINGS, NOTHING, Act, Scene

_HANDLES = ("item", "context", "queue", "memory", "program", "kernel")


def _unknown(scene: Scene, call: Call) -> Act:
    """An extension's function may change what it is given; one that enqueues, anything."""
    why, name = f"{call.site.function} is not modelled", call.site.function
    if call.function.params:
        return scene.gap(
            call, why, tuple(scene.name(call, each) for each in scene.log.words(call, "objects"))
        )
    given = [handle for handle in map(scene.handles.peek, call.args) if handle and not handle.released]
    for handle in given:
        if handle.noun == "kernel" and name.startswith("clSetKernel"):
            handle.about.doubt = why
    if name.startswith("clEnqueue") or "Free" in name:
        return Act((), why, None)
    return Act((), why, tuple(handle.name for handle in given if handle.noun in ("buffer", "image")))


def lower(scene: Scene, call: Call) -> Act:
    """A call that has failed is lowered as if it had not, and leaves nothing behind. Raises Guilt."""
    scene.handles.begin(call)
    function, params = call.site.function, call.function.params
    if params and params[0] in _HANDLES and function not in ("callback", "clGetDeviceInfo"):
        scene.handles.use(call, call.args[0])
    try:
        if function in LOWERINGS:
            act = LOWERINGS[function](scene, call)
        else:
            act = NOTHING if function.startswith("clGet") or function == "free" else _unknown(scene, call)
    except (Rejected, ValueError, IndexError) as problem:  # such as a NULL for an array
        why = str(problem) if isinstance(problem, Rejected) else f"the arguments of {function} make no sense"
        act = Act((), why, None)
    if scene.first:
        act, scene.first = Act((*scene.first, *act.ops), act.gap, act.touches, act.host), []
    return act
