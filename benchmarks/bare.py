"""The baselines: plain pyopencl in one process, with no generation, model, checking or coverage."""

import sys
import time
from typing import Any

import msgspec
import numpy as np
import pyopencl

cl: Any = pyopencl
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
host = np.ones(1 << 20, np.uint8)


def replay(calls: list[tuple[str, list[Any], str | None]]) -> None:
    """Retains are left out, as pyopencl has none; events are kept, or it would wait for each."""
    named: dict[str | None, Any] = {}
    events = []
    for function, args, result in calls:
        if function.startswith("clCreateBuffer"):  # pyopencl takes no properties
            named[result] = cl.Buffer(context, args[-3], args[-2], host[: args[-2]] if args[-1] else None)
        elif function == "clCreateSubBuffer":
            named[result] = named[args[0]].get_sub_region(*args[3], args[1])
        elif function in ("clEnqueueReadBuffer", "clEnqueueWriteBuffer"):
            transfer = cl._cl._enqueue_read_buffer if "Read" in function else cl._cl._enqueue_write_buffer
            events.append(transfer(queue, named[args[1]], host[-args[4] :], args[3], None, args[2]))
        elif function == "clEnqueueCopyBuffer":
            cl._cl._enqueue_copy_buffer(queue, named[args[1]], named[args[2]], args[5], args[3], args[4])
        elif function == "clEnqueueFillBuffer":
            cl._cl._enqueue_fill_buffer(queue, named[args[1]], args[2], args[4], args[5])
        elif function == "clEnqueueMigrateMemObjects":
            cl.enqueue_migrate_mem_objects(queue, [named[name] for name in args[2]], args[3])
        elif function == "clEnqueueMapBuffer":
            mapped = cl.enqueue_map_buffer(
                queue, named[args[1]], args[3], args[4], args[5], np.uint8, is_blocking=args[2]
            )
            named[result] = mapped[0]
        elif function == "clEnqueueUnmapMemObject":
            named[args[2][0]].base.release(queue)
        elif function == "clFinish":
            queue.finish()
        elif function == "clFlush":
            queue.flush()


def write_and_read() -> int:
    """Sizes spread as a campaign's are. Returns the bytes read back."""
    sizes = np.geomspace(1 << 20, 390 << 20, 24).astype(int).tolist()
    for size in sizes:
        data, buffer = np.ones(size, np.uint8), cl.Buffer(context, 0, size)
        cl.enqueue_copy(queue, buffer, data)
        cl.enqueue_copy(queue, np.empty_like(data), buffer)
    return int(sum(sizes))


if __name__ == "__main__":
    given = msgspec.msgpack.decode(sys.stdin.buffer.read())
    began = time.monotonic()
    if sys.argv[1] == "large":
        print(write_and_read() / (time.monotonic() - began))
    else:
        for program in given:
            replay(program)
        print(time.monotonic() - began)
