"""Judging one program on one driver."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from math import ceil

from msgspec import Struct, structs

from clfuzz.api import constants as cl
from clfuzz.findings.failure import Failure, Outcome
from clfuzz.findings.signature import headline
from clfuzz.judge import building
from clfuzz.judge.comparison import Comparison
from clfuzz.judge.doubts import Doubts
from clfuzz.judge.examination import Bench, Record
from clfuzz.judge.listening import MOST_HEARD, with_output
from clfuzz.judge.oracle import Oracle
from clfuzz.judge.references import Panel
from clfuzz.judge.verdict import Faulty, Verdict, locate, refusal
from clfuzz.minimize.sizing import whole_need
from clfuzz.model.errors import OverBudget, Rejected
from clfuzz.ops.base import Op
from clfuzz.ops.expect import Expect
from clfuzz.ops.pressure import Pressure
from clfuzz.ops.programs import Kernel
from clfuzz.ops.repeat import Repeat
from clfuzz.program.simulate import Case, simulate
from clfuzz.program.text import Program
from clfuzz.reports import explain
from clfuzz.runner.growth import lengthening
from clfuzz.runner.runner import Runner
from clfuzz.targets import probes
from clfuzz.targets.probes import ProbedTarget
from clfuzz.triage.reduce import LEAK_PROOF_SECONDS

_REFUSED_BUILDS = {cl.ERROR["BUILD_PROGRAM_FAILURE"], cl.ERROR["INVALID_BUILD_OPTIONS"]}
_MOST_LENGTHENING = 500
_MOST_PRINTED = 20  # lines that a message quotes


def own_kernels(ops: Sequence[Op]) -> list[tuple[int, Kernel]]:
    return [(index, op) for index, op in enumerate(ops) if isinstance(op, Kernel) and op.source]


class Evidence(Struct):
    case: Case
    outcome: Outcome


def _describe(ops: Sequence[Op], failure: Failure) -> str:
    expected, actual = explain.expected_and_actual(ops, failure)
    said = f"{headline(ops, failure)}\n  expected: {expected}\n  actual:   {actual}"
    return f"{said}\n{explain.by_work_item(failure)}".rstrip()


def _for_longer(ops: Sequence[Op], factor: int) -> list[Op]:
    return [op.but(count=op.count * factor) if isinstance(op, Repeat) and op.leaks else op for op in ops]


def _foreseen_output(case: Case, records: Sequence[Record]) -> str | None:
    texts = [record.printed for record in records]
    if (
        not texts
        or None in texts
        or any(isinstance(op, Repeat) or getattr(op, "code", "") for op in case.ops)
    ):
        return None
    return whole if len(whole := "".join(filter(None, texts))) < MOST_HEARD // 2 else None


class Hearing:
    """After a verdict against the driver, `evidence` is set."""

    def __init__(
        self,
        stack: ExitStack | Panel,
        runner: Runner,
        probed: ProbedTarget,
        program: Program,
        *,
        trusting: bool,
    ) -> None:
        """The references are started on the stack, unless a panel of them is given."""
        self.runner, self.probed, self._program = runner, probed, program
        self._panel = (
            stack if isinstance(stack, Panel) else Panel(stack, probed.options, probed.profile.device)
        )
        self.evidence: Evidence | None = None
        self.oracle: Oracle | None = None
        goes_by_expects = trusting and any(isinstance(op, Expect) for op in program.ops)
        if own_kernels(program.ops) and not goes_by_expects:
            bench = Bench(self._panel, probed.limits, Doubts(), trusting)
            self.oracle = Oracle(bench, max(6 * probed.options.timeout, 60))

    def prepare(self, ops: Sequence[Op]) -> tuple[Case, Comparison]:
        """Raises Rejected."""
        case = simulate(ops, self.probed.limits, self.oracle)
        if self.oracle and all(record.is_brief for record in self.oracle.records):
            case.script.brief_code += sum(len(op.source) for _, op in own_kernels(ops))
        return case, Comparison(case, self.oracle)

    def verdict(self) -> Verdict:
        program = self._program
        try:
            self._require_built()
            case, comparison = self.prepare(program.ops)
        except OverBudget as rejection:
            return refusal(program, whole_need(program.ops, self.probed.limits, rejection))
        except Rejected as rejection:
            return refusal(program, rejection)
        if any("printf" in op.source for _, op in own_kernels(program.ops)):
            outcome, printed = with_output(self.runner, lambda: self.runner.run(case, keep_worker=True))
        else:
            outcome, printed = self.runner.run(case), ""
        remarks = tuple(dict.fromkeys(self._remarks()))
        if outcome.failure and outcome.failure.kind == "leak":
            try:
                case, comparison, outcome = self._prove_leak(program.ops, outcome.seconds - outcome.building)
            except Rejected as rejection:
                said = f"memory grows, but a cache might too, and more rounds cannot be run: {rejection}"
                return Verdict(result="no-verdict", message=said)
            remarks += ("memory grows at first, and levels off in a longer run",) * outcome.passed
        if outcome.passed:
            verdict = self._after_pass(case, comparison, printed)
            return structs.replace(
                verdict,
                remarks=(*comparison.remarks(), *verdict.remarks, *remarks),
                printed=printed,
                compared_bytes=comparison.compared,
            )
        if outcome.failure:
            verdict = self._after_failure(case, outcome, outcome.failure)
        else:
            pressed = any(isinstance(op, Pressure) for op in case.ops)
            why = (
                "memory ran out, as it may, and that is nobody's bug" if pressed else "the run proves nothing"
            )
            verdict = Verdict(result="no-verdict", message=f"{why}: {outcome.inconclusive}")
        return structs.replace(
            verdict, remarks=tuple(each for each in remarks if each not in verdict.message), printed=printed
        )

    def _require_built(self) -> None:
        """A build comes first, since nothing else can be said of a kernel that does not compile."""
        limits = self.probed.limits
        distinct = {(op.source, op.options): (index, op) for index, op in own_kernels(self._program.ops)}
        for index, op in distinct.values() if limits.has_compiler else ():
            outcome = building.build(self.runner, op)
            is_refused = outcome.failure and outcome.code in _REFUSED_BUILDS
            if is_refused and not probes.trouble(self.runner, limits, build=True):
                fault = building.fault_in_source(self._panel, op, limits, outcome)
                if fault:
                    raise Faulty(fault, index)

    def _remarks(self) -> Iterator[str]:
        for record in self.oracle.records if self.oracle else ():
            yield from record.remarks
            yield from (locate(self._program, fault)[1] for fault in record.reservations)
        if own_kernels(self._program.ops) and not self.oracle:
            yield "the kernel itself was not checked"

    def _prove_leak(self, ops: Sequence[Op], took: float) -> tuple[Case, Comparison, Outcome]:
        """With as many rounds as triage takes to tell a leak from a cache or a pool. Raises Rejected."""
        ops = _for_longer(ops, min(ceil(LEAK_PROOF_SECONDS / max(took, 1e-3)), _MOST_LENGTHENING))
        case, comparison = self.prepare(ops)
        outcome = self.runner.run(case)
        if (leak := outcome.failure) and leak.kind == "leak" and (factor := lengthening(leak)) > 1:
            case, comparison = self.prepare(_for_longer(ops, factor))
            outcome = self.runner.run(case)
        return case, comparison, outcome

    def _after_pass(self, case: Case, comparison: Comparison, printed: str) -> Verdict:
        records = self.oracle.records if self.oracle else []
        if mismatch := comparison.mismatch():
            line = self._program.line_of(mismatch[1])
            return self._found_fault() or Verdict(result="no-verdict", message=mismatch[0], line=line)
        if comparison.unknown:
            why, operation = comparison.unknown
            message = f"what is read here could not be compared: {why}\nAn expect line can say what is right."
            return Verdict(result="no-verdict", message=message, line=self._program.line_of(operation))
        remarks, theirs = list(case.script.open_points), _foreseen_output(case, records)
        if theirs and not printed:
            remarks.append(
                "the references print something, and nothing of this driver's reached standard output"
            )
        elif theirs is not None and sorted(theirs.split()) != sorted(printed.split()):
            quoted = "\n".join(theirs.splitlines()[:_MOST_PRINTED])
            advice = "To have that judged, store those values in a buffer and read it."
            return Verdict(result="no-verdict", message=f"on the references it prints:\n{quoted}\n{advice}")
        elif theirs:
            remarks.append("the references print the same")
        message = "the driver did all that the program asks of it"
        if any(isinstance(op, Pressure) for op in case.ops):
            message += "; it may run out of memory at creation or at first use, and that is nobody's bug"
        return Verdict(result="pass", message=message, remarks=tuple(remarks))

    def _found_fault(self) -> Verdict | None:
        faults = self.oracle.scrutinize() if self.oracle else []
        return refusal(self._program, Faulty(faults[0])) if faults and faults[0].rule else None

    def _after_failure(self, case: Case, outcome: Outcome, failure: Failure) -> Verdict:
        what, line = _describe(case.ops, failure), self._program.line_of(failure.operation)
        if failure.function == "clBuildProgram" and failure.code:
            what += f"\n{building.log_of(outcome)}"
        if found := self._found_fault():
            return found
        if why := self.reservation(case):
            return Verdict(
                result="no-verdict", message=f"{what}\nThe driver is not blamed, since {why}", line=line
            )
        if problem := probes.trouble(
            self.runner, self.probed.limits, build=any(op.builds for op in case.ops)
        ):
            return Verdict(result="no-verdict", message=f"a trivial program fails too ({problem})")
        self.evidence = Evidence(case, outcome)
        return Verdict(result="driver-fault", message=what, line=line)

    def reservation(self, case: Case) -> str:
        """Why the driver cannot be blamed for the program that was prepared last."""
        faults = self.oracle.scrutinize() if self.oracle else []
        return next(iter(case.script.open_points), "") or (
            locate(self._program, faults[0])[1] if faults else ""
        )
