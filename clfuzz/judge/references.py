"""The drivers that a launch is tried on. Each is started when it is first needed, and none is a GPU."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property, partial

from msgspec import Struct, structs

from clfuzz.api.data import Bytes
from clfuzz.api.limits import GIB, MIB, Limits
from clfuzz.findings.failure import Outcome
from clfuzz.findings.signature import headline
from clfuzz.judge.listening import with_output
from clfuzz.judge.staging import Stage, Variant, stage
from clfuzz.model.errors import OverBudget, Rejected, Undefined
from clfuzz.ops.own_launch import OwnLaunch
from clfuzz.program.simulate import Case
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options, Target, TargetError
from clfuzz.runner.watch import processor_seconds
from clfuzz.targets import discovery
from clfuzz.worker.protocol import Device

OCLGRIND = "oclgrind"
MOST_REPORTS = 40  # as many as fit what a runner keeps of a worker's words
# By a word of the platform's name, the most dependable first. Versions of one count as one.
_FAMILIES = {"intel": "intel", "pocl": "portable computing", "rusticl": "rusticl", OCLGRIND: "oclgrind"}
_SIMULATOR_SECONDS = 4
_SIMULATOR_SETTINGS = {
    "NUM_THREADS": 1, "MAX_ERRORS": MOST_REPORTS, "MAX_WGSIZE": 8192, "GLOBAL_MEM_SIZE": 3 * GIB,
    "LOCAL_MEM_SIZE": 4 * MIB, "CONSTANT_MEM_SIZE": 64 * MIB,
    # An optimizer drops faulty accesses that are not needed, and makes integers of widths that Oclgrind mishandles.
    "BUILD_OPTIONS": "-cl-opt-disable",
}  # fmt: skip


class Run(Struct):
    by: "Reference"
    variant: Variant
    outputs: dict[int, Bytes]  # by operand
    said: str = ""
    printed: str = ""
    problem: str = ""  # why it did not reach its end
    is_slow: bool = False
    is_unfit: bool = False  # the reference lacks something that the launch needs


class _CutShort(Exception):
    pass


def family_of(device: Device) -> str:
    return next(
        (name for name, word in _FAMILIES.items() if word in device.platform.lower()), device.platform
    )


class Reference:
    def __init__(self, target: Target, runner: Runner, seconds: float) -> None:
        self.name, self.family, self.runner = target.driver, target.driver.partition("-")[0], runner
        self._seconds = seconds

    @cached_property
    def limits(self) -> Limits:
        if self.runner.devices()[0].kind != "CPU":
            raise TargetError("it is no CPU device")
        limits = self.runner.limits()
        return structs.replace(limits, non_uniform_groups=True) if self.family == OCLGRIND else limits

    def run(
        self, launch: OwnLaunch, variant: Variant, *, listening: bool = False, stage: Stage = stage
    ) -> Run:
        try:
            case, outputs = stage(launch, variant, self.limits)
            go = partial(self._run_briefly, case)
            outcome, printed = (
                with_output(self.runner, go) if listening or launch.kernel.prints else (go(), "")
            )
        except (Rejected, TargetError) as problem:
            why = "it lacks a feature" if isinstance(problem, Undefined) else problem
            is_unfit = not isinstance(problem, OverBudget)
            return Run(self, variant, {}, problem=f"{self.name} cannot run it: {why}", is_unfit=is_unfit)
        except _CutShort:
            self.runner.restart()
            said, printed, outputs = self.runner.workers.stderr.take().decode(errors="replace"), "", {}
            outcome = Outcome(
                inconclusive=f"it does not finish in {self._seconds:g} s", stderr=said, hung=True
            )
        run = Run(self, variant, outputs, outcome.stderr, printed, is_slow=outcome.hung)
        if outcome.failure and outcome.failure.function == "clBuildProgram":
            run.problem, run.is_unfit = f"{self.name} cannot build it", True
        elif "OCLGRIND FATAL ERROR" in outcome.stderr:
            run.problem, run.is_unfit = f"{self.name} lacks something that it uses", True
        elif not outcome.passed:
            how = headline(case.ops, outcome.failure) if outcome.failure else outcome.inconclusive
            run.problem = f"{self.name} gives no result: {how}"
        if self.family == OCLGRIND and ("\tKernel:" in run.said or run.is_unfit):
            self.runner.restart()  # it says only so much in one process
        return run

    def _run_briefly(self, case: Case) -> Outcome:
        self.runner.ready()
        workers = self.runner.workers
        allowed, ticks = self._seconds + case.script.work / (256 * MIB), list[float]()

        def watch() -> None:
            ticks.append(processor_seconds(workers.pid))  # which costs more than most runs, so not before
            if b"suppressing further" in workers.stderr.peek(256) or ticks[-1] - ticks[0] > allowed:
                raise _CutShort

        self.runner.on_tick = watch
        try:
            return self.runner.run(case)
        finally:
            self.runner.on_tick = lambda: None


class Panel:
    def __init__(self, stack: ExitStack, options: Options, accused: Device) -> None:
        self.accused = family_of(accused)
        # A launch by itself reads back all that it may write, which the user's program need not.
        self._stack, self._options = stack, Options(2 * options.max_memory, max(options.timeout, 10))
        self._installed = [
            t
            for t in discovery.installed()
            if t.driver == OCLGRIND or t.driver.partition("-")[0] in _FAMILIES
        ]
        self._started: dict[Target, Reference] = {}

    def _start(self, target: Target, seconds: float) -> Reference:
        if target not in self._started:
            self._started[target] = Reference(
                target, self._stack.enter_context(Runner(target, self._options)), seconds
            )
        return self._started[target]

    def simulator(self, *, races: bool = False, quick: bool = False) -> Reference | None:
        """When `quick`, it runs only the first work-group and the last."""
        target = next((target for target in self._installed if target.driver == OCLGRIND), None)
        settings = _SIMULATOR_SETTINGS | {
            name: 1 for name, on in (("DATA_RACES", races), ("QUICK", quick)) if on
        }
        env = tuple((f"OCLGRIND_{name}", str(value)) for name, value in settings.items())
        seconds = _SIMULATOR_SECONDS * self._options.timeout / 10
        return self._start(structs.replace(target, env=env), seconds) if target else None

    def natives(self) -> Iterator[Reference]:
        """Those that are not of the accused driver's family; the newest of each first."""
        for family in (each for each in _FAMILIES if each not in (self.accused, OCLGRIND)):
            for target in sorted(self._installed, key=lambda target: target.driver, reverse=True):
                if target.driver.partition("-")[0] == family and "gpu" not in target.driver:
                    yield self._start(target, self._options.timeout)
