"""What a trace is judged with, and how the judging ends."""

from collections.abc import Callable
from itertools import product

from msgspec import Struct

from clfuzz.api import constants as cl
from clfuzz.api.extensions import USM
from clfuzz.api.limits import MIB, Limits, formats_key
from clfuzz.judge.hearing import Hearing
from clfuzz.judge.references import Panel
from clfuzz.judge.verdict import Verdict
from clfuzz.model.pixels import DIMENSIONS
from clfuzz.record.log import Site
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options
from clfuzz.targets.probes import ProbedTarget

# For a trace whose driver is not at hand.
ANY_DEVICE = Limits(
    version=30, has_double=True, base_align=1, max_alloc=1 << 40, max_group=8192, max_group_sizes=(8192,) * 3,
    local_memory=4 * MIB, max_constant=64 * MIB, out_of_order=True, non_uniform_groups=True, svm_coarse=True,
    svm_fine=True, usm_kinds=("host", "device", "shared"), extensions={USM.name: USM.least},
    max_image_2d=1 << 16, max_image_3d=1 << 16, max_image_layers=1 << 16, max_image_buffer=1 << 30,
    image_formats={
        formats_key(kind, access): tuple(product(cl.NAMES["order"], cl.NAMES["channel"]))
        for kind, access in product(DIMENSIONS, (cl.READ_WRITE, cl.READ_ONLY, cl.WRITE_ONLY))
    },
)  # fmt: skip


class Court(Struct):
    options: Options
    limits: Limits
    panel: Panel
    accused: tuple[Runner, ProbedTarget] | None  # None where the driver is not at hand
    has_run_it: bool  # the trace is of that driver
    progress: Callable[[str], None]


class Conclusion(Exception):
    """After a verdict against the driver, the `hearing` has the evidence."""

    def __init__(self, verdict: Verdict, site: Site | None, hearing: Hearing | None = None) -> None:
        self.verdict, self.site, self.hearing = verdict, site, hearing


class Guilt(Exception):
    """The application breaks a rule."""

    def __init__(self, site: Site, problem: str, rule: str, others: dict[str, Site] | None = None) -> None:
        super().__init__(problem)
        self.site, self.rule, self.others = site, rule, others or {}  # other calls, by what they did

    @property
    def is_in_kernel(self) -> bool:
        return self.rule.startswith(("C99", "OpenCL C", "Memory Ordering"))
