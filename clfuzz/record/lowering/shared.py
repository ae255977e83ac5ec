"""Memory that is known by its address: SVM and USM."""

from clfuzz.api import constants as cl
from clfuzz.ops.ordering import Marker
from clfuzz.ops.svm import Svm, SvmCopy, SvmFill, SvmFree, SvmMap, SvmQueuedFree, SvmRead, SvmWrite
from clfuzz.ops.usm import Usm, UsmCopy, UsmFill, UsmFree, UsmRead, UsmWrite
from clfuzz.record.log import Call
from clfuzz.record.lowering.memory import new_mapping, pattern_of, unmap, written
from clfuzz.record.lowering.scene import NOTHING, UNKNOWN, Act, Scene, lowers


def allocation_at(scene: Scene, pointer: int) -> tuple[str, int]:
    """Its name, and the pointer's offset."""
    found = ((name, pointer - start) for name, (start, end) in scene.shared.items() if start <= pointer < end)
    return next(found, (UNKNOWN, 0))


@lowers("clSVMAlloc")
def _allocate(scene: Scene, call: Call) -> Act:
    if call.ended and not call.result:
        return NOTHING
    scene.shared[name := scene.handles.new_name("svm")] = call.result, call.result + call["size"]
    return Act((Svm(name, call["size"], bool(call["flags"] & cl.SVM_FINE_GRAIN_BUFFER), call["alignment"]),))


@lowers("clHostMemAllocINTEL", "clDeviceMemAllocINTEL", "clSharedMemAllocINTEL")
def _allocate_unified(scene: Scene, call: Call) -> Act:
    name, kind = scene.handles.new_name("usm"), call.site.function[2:].partition("Mem")[0].lower()
    scene.shared.update({} if call.code else {name: (call.result, call.result + call["size"])})
    return Act((Usm(name, call["size"], kind, call["alignment"]),))


@lowers("clMemFreeINTEL", "clMemBlockingFreeINTEL")
def _free_unified(scene: Scene, call: Call) -> Act:
    name, _ = allocation_at(scene, call["pointer"])
    if call.code or not scene.shared.pop(name, None):
        return NOTHING
    return Act((UsmFree(name, "Blocking" in call.site.function),))


@lowers("clSVMFree")
def _free(scene: Scene, call: Call) -> Act:
    name, _ = allocation_at(scene, call["pointer"])
    return Act((SvmFree(name),)) if scene.shared.pop(name, None) else NOTHING


@lowers("clEnqueueSVMFree")
def _queued_free(scene: Scene, call: Call) -> Act:
    names = tuple(allocation_at(scene, pointer)[0] for pointer in scene.log.words(call, "pointers"))
    for name in () if call.code else names:
        scene.shared.pop(name, None)
    return Act((SvmQueuedFree(names, bool(call["callback"]), **scene.place(call)),))


@lowers("clEnqueueSVMMemcpy", "clEnqueueMemcpyINTEL")
def _copy(scene: Scene, call: Call) -> Act:
    (source, source_offset), (target, offset) = (allocation_at(scene, call[end]) for end in ("from", "to"))
    size, is_svm = call["size"], "SVM" in call.site.function
    if source == target == UNKNOWN:
        return scene.gap(call, "a copy between two blocks of host memory is not modelled", ())
    if source == UNKNOWN:
        write = (SvmWrite if is_svm else UsmWrite)(
            target, offset, size, scene.data(call), **scene.blocking(call)
        )
        return written(scene, call, target, Act((write,), host=(call["from"], call["from"] + size)))
    if target == UNKNOWN:
        read = (SvmRead if is_svm else UsmRead)(source, source_offset, size, **scene.blocking(call))
        return Act((read,), host=(call["to"], call["to"] + size))
    copy = (SvmCopy if is_svm else UsmCopy)(source, target, source_offset, offset, size, **scene.place(call))
    return Act(scene.awaited(call, copy))


@lowers("clEnqueueSVMMemFill", "clEnqueueMemFillINTEL")
def _fill(scene: Scene, call: Call) -> Act:
    name, offset = allocation_at(scene, call["pointer"])
    fill = SvmFill if "SVM" in call.site.function else UsmFill
    return Act((fill(name, pattern_of(scene, call), offset, call["size"], **scene.place(call)),))


@lowers("clEnqueueSVMMap")
def _map(scene: Scene, call: Call) -> Act:
    pointer, size = call["pointer"], call["size"]
    owner, offset = allocation_at(scene, pointer)
    name = new_mapping(scene, call, owner, pointer, size)
    op = SvmMap(name, owner, call["flags"], offset, size, **scene.blocking(call))
    return Act((op,), host=(pointer, pointer + size))


@lowers("clEnqueueSVMUnmap")
def _unmap(scene: Scene, call: Call) -> Act:
    return unmap(scene, call, allocation_at(scene, call["pointer"])[0])


@lowers("clEnqueueSVMMigrateMem", "clEnqueueMigrateMemINTEL", "clEnqueueMemAdviseINTEL")
def _migrate(scene: Scene, call: Call) -> Act:
    pointers = scene.log.words(call, "pointers") or (call.get("pointer"),)
    if call.get("flags") & cl.MIGRATE_UNDEFINED:
        names = tuple(allocation_at(scene, pointer)[0] for pointer in pointers)
        return scene.gap(call, "a migration leaves the contents undefined", names)
    return Act((Marker(**scene.place(call)),))
