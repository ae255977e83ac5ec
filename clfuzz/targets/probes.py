"""Small programs that tell whether a device works, whether its faults would be noticed, and what it is like."""

import secrets

from msgspec import Struct, structs

from clfuzz.api.limits import Limits
from clfuzz.api.steps import CONTEXT, Check
from clfuzz.model.errors import Rejected
from clfuzz.program import text
from clfuzz.program.simulate import Case, simulate
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options, Target, TargetError
from clfuzz.worker.protocol import Device

_CONTROL = "a = buffer size=64 data=1\nread a"
# The constant is new each time, so that no cache can answer for the compiler.
_BUILD = """k = kernel source="kernel void control(global uint *a) {{ a[0] = {0}; }}"
a = buffer size=4\nset_args k a\nlaunch k\nexpect a uint:{0}"""
_PRINT = """k = kernel code=\"""kernel void control(void) {{ printf("%u\\n", {0}u); }}\"""\nlaunch k"""
_HELD = "a = buffer size=64 data=1\nb = buffer size=64 data=2\nu = user_event\nr = queue\ncopy a b wait=u queue=r\n"
_FLUSH, _OVERTAKE = f"{_HELD}flush r", f"{_HELD}read b"
_PATIENCE = 1.0  # seconds


class Profile(Struct, frozen=True):
    device: Device
    limits: Limits
    notes: tuple[str, ...] = ()


class ProbedTarget(Struct, frozen=True):
    """A target, as findings are made on it."""

    target: Target
    options: Options
    profile: Profile

    @property
    def limits(self) -> Limits:
        return self.profile.limits


def _case(program: str, limits: Limits) -> Case:
    return simulate(text.parse(f"clfuzz 1\n{program}").ops, limits)


def trouble(runner: Runner, limits: Limits, *, build: bool = False) -> str:
    """Why a trivial program, or build, does not pass; empty if it does."""
    program = _BUILD.format(secrets.randbelow(1 << 31)) if build else _CONTROL
    try:
        outcome = runner.run(_case(program, limits))
    except (TargetError, Rejected) as error:
        return str(error)
    if outcome.failure:
        said = outcome.stderr.strip().rpartition("\n")[2][:200]
        how = f"{outcome.failure.signal or outcome.failure.kind} in {outcome.failure.function or 'its check'}"
        return f"{how}: {said}" if said else how
    return outcome.inconclusive


def _prints(runner: Runner, limits: Limits) -> bool:
    """Where a kernel's output goes is the driver's choice."""
    try:
        return runner.run(_case(_PRINT.format(secrets.randbelow(1 << 31)), limits)).passed
    except Rejected:
        return False


def profile(runner: Runner, *, user_events: bool = True) -> Profile:
    """Raises TargetError. How the driver treats held-back work is only probed for `user_events`."""
    devices = runner.devices()
    if runner.target.device >= len(devices):
        raise TargetError(f"{runner.target.driver} has no device {runner.target.device}")
    limits = runner.limits()
    if user_events:
        blocks = [
            runner.run(_case(program, limits), _PATIENCE).inconclusive for program in (_FLUSH, _OVERTAKE)
        ]
        limits = structs.replace(limits, flush_blocks=bool(blocks[0]), waits_block=bool(blocks[1]))
    notes = runner.note, "" if limits.has_threads else "no threads are run, since there is no C compiler `cc`"
    return Profile(devices[runner.target.device], limits, tuple(filter(None, notes)))


def self_test(runner: Runner, *, kernels: bool = True, user_events: bool = True) -> Profile:
    """Show that the device passes a trivial program, and that wrong data and a crash would be noticed."""
    found = profile(runner, user_events=False)
    if problem := trouble(runner, found.limits):
        raise TargetError(
            f"{runner.target.label} fails even a program that makes one buffer and reads it ({problem}), "
            "so there is nothing to search; mend that first"
        )
    wrong, crashing = _case(_CONTROL, found.limits), _case(_CONTROL, found.limits)
    for expectation in wrong.script.expectations:
        expectation.data = ~expectation.data
    crashing.script.steps[:] = [Check((CONTEXT, 1 << 55), 1, 0)]
    for case, kind in ((wrong, "wrong-data"), (crashing, "crash")):
        failure = runner.run(case).failure
        if failure is None or failure.kind != kind:
            raise TargetError(f"the self-test failed: a {kind} failure would not be noticed on this machine")
    if user_events:
        found = profile(runner)
    if not (kernels and found.limits.has_compiler) or _prints(runner, found.limits):
        return found
    found = structs.replace(found, limits=structs.replace(found.limits, prints_elsewhere=True))
    if problem := trouble(runner, found.limits, build=True):
        note = f"no kernels are run, since the driver cannot build a trivial one (PoCL needs `ld`): {problem}"
        return Profile(found.device, structs.replace(found.limits, has_compiler=False), (*found.notes, note))
    return found
