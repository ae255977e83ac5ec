"""pyopencl's reduction, scan and sort."""

import numpy as np
import pyopencl
import pyopencl.algorithm
import pyopencl.array

context = pyopencl.create_some_context(interactive=False)
queue = pyopencl.CommandQueue(context)
numbers = np.random.default_rng(1).integers(0, 256, 2000).astype(np.int32)
on_device = pyopencl.array.to_device(queue, numbers)
assert pyopencl.array.sum(on_device).get() == numbers.sum()
assert (pyopencl.array.cumsum(on_device).get() == numbers.cumsum()).all()
sort = pyopencl.algorithm.RadixSort(context, "int *a", key_expr="a[i]", sort_arg_names=["a"])
(in_order,), _ = sort(on_device, key_bits=8)
assert (in_order.get() == np.sort(numbers)).all()
