"""One run of a launch on one reference. It is cheap enough for every launch of an application, and blames nobody."""

from functools import cached_property

from msgspec import structs

from clfuzz.api.limits import KIB
from clfuzz.judge import variations
from clfuzz.judge.doubts import Doubt
from clfuzz.judge.examination import Bench, Record
from clfuzz.judge.prediction import Prediction
from clfuzz.judge.references import OCLGRIND, Reference, Run
from clfuzz.judge.staging import Restaging, Variant
from clfuzz.judge.variations import Dependence
from clfuzz.kernels.own.kernel import OwnKernel
from clfuzz.ops.own_launch import OwnLaunch, Result

_MARGIN = 4 * KIB  # every reference can start a sub-buffer there
_UNWRITTEN = Doubt("unknown", "they may come from bytes that were never written")
_GROUPS = "the size of the work-groups was left to the driver"


class Glances:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._stage = bench, Restaging()
        self._failed = dict[tuple[str, str, str, Reference], str]()
        self.problem = "no other driver is installed to compare with"  # of the last that gave nothing
        self.is_suspect = False  # that one crashed a reference, or wrote outside a buffer
        self.overrun = ""

    @cached_property
    def _references(self) -> list[Reference]:
        panel = self._bench.panel
        return [*panel.natives(), *filter(None, [panel.simulator() if panel.accused != OCLGRIND else None])]

    def distrust(self, kernel: OwnKernel, reference: Reference) -> None:
        self._failed[kernel.source, kernel.options, kernel.name, reference] = (
            f"{reference.name} gets it wrong"
        )

    def at(self, launch: OwnLaunch) -> Record | None:
        self.is_suspect, self.overrun = False, ""
        contents = tuple(variations.zeroed(each, self._bench.doubts) for each in launch.operands)
        local, kernel = variations.group_sizes(launch, self._bench.limits)[0], launch.kernel
        variant = Variant(kernel.source, kernel.options, local, contents, (1,) * len(contents), _MARGIN)
        for reference in self._references:
            key = kernel.source, kernel.options, kernel.name, reference
            if key in self._failed:
                self.problem = self._failed[key]
                continue
            run = reference.run(launch, variant, stage=self._stage)
            self.overrun = "" if run.problem else next(variations.overwritten(launch, run), "")
            if not (problem := run.problem or self.overrun):
                plain = structs.replace(variant, guards=())
                outputs = variations.inside_margins(launch, run)
                return Record(self._results(launch, structs.replace(run, variant=plain, outputs=outputs)))
            self.problem = self._failed[key] = problem
            if not run.is_unfit:
                self.is_suspect = True
                break
        return None

    def _results(self, launch: OwnLaunch, run: Run) -> list[Result | None]:
        doubts = self._bench.doubts
        prediction = Prediction(launch, doubts, run, [run])
        if launch.kernel.freedom.uses_groups and not launch.geometry.local:
            prediction.weaken(_GROUPS)
        # Without a look for races, there is no telling why a second run differs.
        found, untouched = variations.on_blanks(launch, run, doubts)
        prediction.note(
            [Dependence(_UNWRITTEN, each.masks) if each.doubt.fault else each for each in found], untouched
        )
        return prediction.results(nudging=False)
