"""The kernels in kernels/, by name."""

from clfuzz.kernels import groups, indirect, linear, pipes
from clfuzz.kernels.base import Kernel
from clfuzz.kernels.geometry import Grid, Probe
from clfuzz.kernels.images import WriteImage, image_kernels
from clfuzz.kernels.stored import ADD_STORED
from clfuzz.model.pixels import DIMENSIONS

GRID = Grid()
PLAIN: tuple[Kernel, ...] = (*(kernel() for kernel in (*linear.KERNELS, *groups.KERNELS)), GRID)
PROBES = (Probe(every_dimension=False), Probe(every_dimension=True))
IMAGE_KERNELS = tuple(image_kernels())
# Small programs have these, so that images too have been through kernels there.
PLAIN_FOR_IMAGES = tuple(k for k in IMAGE_KERNELS if isinstance(k, WriteImage) and k.kind == "ui")
LIBRARY = {
    kernel.name: kernel
    for kernel in (*PLAIN, *PROBES, *IMAGE_KERNELS, *indirect.KERNELS, *pipes.KERNELS, ADD_STORED)
}
# Kernels that are built as one program, which costs little more than building one.
BATCHES: tuple[tuple[Kernel, ...], ...] = (
    (*PLAIN, *PROBES, *indirect.KERNELS, *PLAIN_FOR_IMAGES),
    *(
        tuple(k for k in IMAGE_KERNELS if k.image_type == image_type and k not in PLAIN_FOR_IMAGES)
        for image_type in DIMENSIONS
    ),
)
