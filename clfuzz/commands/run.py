"""Is it my bug or the driver's? The verdict on one program."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from clfuzz.commands.warm import warm_runner
from clfuzz.judge import keeping
from clfuzz.judge.hearing import Hearing
from clfuzz.judge.verdict import Verdict as Verdict
from clfuzz.ops.base import Op
from clfuzz.program.text import Program
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options, Target
from clfuzz.targets import probes
from clfuzz.targets.probes import ProbedTarget

MINIMIZE_SECONDS = 120


def needs_user_events(ops: Sequence[Op]) -> bool:
    return any(op.holds_work_back for op in ops)


def check(
    program: Program,
    target: Target,
    options: Options,
    *,
    out: Path | None = None,
    trust_kernel: bool = False,
    announce: Callable[[Verdict], None] = lambda verdict: None,
    progress: keeping.Progress = lambda said: None,
) -> Verdict:
    """Once the verdict is announced, a fault of the driver is minimized and saved under `out`. Raises TargetError."""
    with ExitStack() as stack:
        if warm := warm_runner(target, options):
            runner, probed = warm
        else:
            runner = stack.enter_context(Runner(target, options))
            profile = probes.profile(runner, user_events=needs_user_events(program.ops))
            probed = ProbedTarget(target, options, profile)
        hearing = Hearing(stack, runner, probed, program, trusting=trust_kernel)
        try:
            verdict = hearing.verdict()
        except MemoryError:
            message = "clfuzz has run out of memory for the program's data; see `ulimit -v`"
            verdict = Verdict(result="no-verdict", message=message)
        announce(verdict := keeping.signed(verdict, probed))
        return keeping.kept(verdict, out, hearing, MINIMIZE_SECONDS, progress) if out else verdict
