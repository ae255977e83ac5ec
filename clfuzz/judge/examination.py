"""All the runs of one launch on the references, and what follows from them."""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec import Struct, structs

from clfuzz.api.limits import Limits
from clfuzz.judge import rewriting, variations
from clfuzz.judge.audit import Audit, audit
from clfuzz.judge.doubts import PADDING, Doubt, Doubts
from clfuzz.judge.prediction import Prediction
from clfuzz.judge.references import OCLGRIND, Panel, Reference, Run
from clfuzz.judge.staging import Variant
from clfuzz.judge.variations import Dependence
from clfuzz.judge.verdict import Fault, Faulty
from clfuzz.model.errors import Unsupported
from clfuzz.ops.own_launch import OwnLaunch, Result

_GROUPS_RULE = "Executing Kernels: without a local size, the driver chooses the work-groups"
_GO_ON = (
    "Look for an endless loop, or allow more with --timeout and --max-memory; --trust-kernel runs it anyway."
)


class Record(Struct):
    """What is known of one launch."""

    results: Sequence[Result | None] = ()
    remarks: list[str] = []
    reservations: list[Fault] = []  # why no driver can be blamed for a program that has it
    printed: str | None = None  # where references agree on it
    unscrutinized: tuple[OwnLaunch, Run] | None = (
        None  # Oclgrind's run, until its arithmetic has been checked
    )
    is_brief: bool = False  # even Oclgrind ran all of it
    is_declined: bool = False  # nothing is known of its results


class Bench(Struct):
    """What all launches of a program are examined with."""

    panel: Panel
    limits: Limits  # of the driver under test
    doubts: Doubts
    trusting: bool  # what Oclgrind finds, or cannot check, counts for nothing
    gives_up_early: bool = False  # on a launch that no driver could be blamed for
    pardons: Callable[[OwnLaunch, Variant, Fault], bool] | None = None  # such a fault is only a reservation


def _shown(sides: Sequence[int]) -> str:
    return ",".join(map(str, sides))


class Examination:
    """Its methods raise Rejected."""

    def __init__(self, bench: Bench, launch: OwnLaunch) -> None:
        self._bench, self._launch, self._kernel, self._record = bench, launch, launch.kernel, Record()
        self._is_sure = launch.is_whole  # else a fault may come of what had to be made up
        self.unchecked = ""  # why Oclgrind could run nothing of it
        self.outvoted: list[Reference] = []
        self.faults: list[Fault] = []  # all that Oclgrind has found, though only one is raised

    def declined(self, why: str) -> Record:
        self._reserve(why)
        self._record.is_declined = True
        launch, number = self._launch, self._bench.doubts.number(Doubt("unknown", why))
        self._record.results = [
            Result(
                np.zeros_like(each.data),
                np.full_like(each.data, number),
                np.ones(len(each.data), np.bool_),
                None,
            )
            if launch.writes(each)
            else None
            for each in launch.operands
        ]
        return self._record

    def carried_out(self) -> Record:
        launch, kernel, record = self._launch, self._kernel, self._record
        if kernel.has_variables:
            return self.declined(f"{kernel.name} has program-scope variables, which clfuzz does not follow")
        local, *other_groups = variations.group_sizes(launch, self._bench.limits)
        variant = Variant(kernel.source, kernel.options, local, self._contents())
        found = self._audit(variant)
        regrouped = {each: self._audit(structs.replace(variant, local=each)) for each in other_groups}
        if not (found.run or self._bench.trusting):
            self.unchecked = found.limit
            self._reserve(f"the kernel itself was not checked: {found.limit}")
        votes, failures = self._votes(variant, found)
        problems = [found.limit] * bool(self._bench.panel.simulator() and (found.is_sample or not found.run))
        problems += (run.problem for run in failures)
        whole = found.run if found.run and not found.is_sample else None
        if not (base := next(iter(votes), whole)):  # Oclgrind's is the first, unless it is the accused
            if (found.has_failed or not all(run.is_unfit for run in failures)) and not self._bench.trusting:
                raise Unsupported(
                    f"{kernel.name} was not run on this driver, since {'; '.join(problems)}\n{_GO_ON}"
                )
            return self.declined("; ".join(problems) or "no other driver is installed to compare with")
        if not whole and (fault := variations.beyond_bounds(launch, base)):
            self._accuse(fault, variant)
        if len(votes) < 2:
            lack = "; ".join(problems) or "no other is installed (`make drivers` installs some)"
            self._reserve(f"two independent implementations are needed, but {lack}")
        record.results, record.is_brief = self._predict(base, votes, found, regrouped), bool(whole)
        if found.run and not self._bench.trusting:
            record.unscrutinized = launch, structs.replace(found.run, outputs={})
        self._note_votes(votes)
        return record

    def _reserve(self, fault: Fault | str) -> None:
        fault = Fault(fault, "", self._kernel.source) if isinstance(fault, str) else fault
        if self._bench.gives_up_early:
            raise Unsupported(fault.problem)
        self._record.reservations.append(structs.replace(fault, rule=""))

    def _accuse(self, fault: Fault, variant: Variant) -> None:
        if self._bench.trusting:
            return
        pardons = self._bench.pardons
        if fault.rule and self._is_sure and not (pardons and pardons(self._launch, variant, fault)):
            raise Faulty(fault)
        self._reserve(fault)

    def _contents(self) -> tuple["np.ndarray", ...]:
        launch, doubts = self._launch, self._bench.doubts
        for operand in filter(launch.reads, launch.operands):
            for doubt, _ in variations.blanks_of(operand, doubts):
                self._is_sure &= doubt in (None, PADDING) or bool(doubt and doubt.fault)
        return tuple(variations.zeroed(operand, doubts) for operand in launch.operands)

    def _audit(self, variant: Variant) -> Audit:
        found, advice = audit(self._bench.panel, self._launch, variant), ""
        if not self._launch.geometry.local and self._kernel.freedom.uses_groups:
            advice = (
                f"That is in groups of {_shown(variant.local)}, which the driver may choose: give local=. "
            )
        self.faults = found.faults
        for fault in found.faults:
            self._accuse(structs.replace(fault, advice=(advice + fault.advice).strip()), variant)
        if found.run and not found.faults:
            limit = f", but {found.limit}" * bool(found.limit)
            self._record.remarks.append(f"Oclgrind finds no fault in {self._kernel.name}{limit}")
        return found

    def _votes(self, variant: Variant, found: Audit) -> tuple[list[Run], list[Run]]:
        """One run of each of two families, and of a third where the two differ; and those that gave no result."""
        launch, panel, failures = self._launch, self._bench.panel, list[Run]()
        votes = [found.run] if found.run and not found.is_sample and panel.accused != OCLGRIND else []
        for reference in panel.natives():
            is_settled = (
                len(votes) > 1 and not Prediction(launch, self._bench.doubts, votes[0], votes).is_disputed
            )
            if is_settled or any(run.is_slow for run in failures):  # some would end a long loop early
                break
            # Where a version crashes, an older one may not.
            spoken = (*votes, *(run for run in failures if run.is_unfit))
            if all(run.by.family != reference.family for run in spoken):
                run = reference.run(launch, variant)
                (failures if run.problem else votes).append(run)
        return votes, failures

    def _predict(
        self, base: Run, votes: Sequence[Run], found: Audit, regrouped: dict[tuple[int, ...], Audit]
    ) -> list[Result | None]:
        launch, kernel = self._launch, self._kernel
        prediction = Prediction(launch, self._bench.doubts, base, votes)
        outvoted = [run.by for run in votes if any(mask.any() for mask in prediction.differing(run).values())]
        self.outvoted = outvoted * (len(votes) - len(outvoted) > 1)
        prediction.note(*variations.on_blanks(launch, base, self._bench.doubts))
        # The stores that put junk into variables would count as races, so this Oclgrind looks for none.
        simulator = self._bench.panel.simulator(quick=found.is_sample)
        if found.run and simulator and not self._bench.trusting and rewriting.unset_variables(launch):
            plain = structs.replace(found.run, by=simulator)
            prediction.note(variations.on_unset_variables(launch, plain, prediction.telling()))
        for local, each in regrouped.items():
            is_at_hand = each.run and not each.is_sample and base.by.family == OCLGRIND
            run = (
                each.run
                if each.run and is_at_hand
                else base.by.run(launch, structs.replace(base.variant, local=local))
            )
            self._compare_groups(prediction, base, run)
        for warning in kernel.warnings:
            self._accuse(Fault(f"clang warns: {warning.text}", "", kernel.source, warning.line), base.variant)
        if "restrict" in kernel.source and any(
            launch.writes(each) and each.params[1:] for each in launch.operands
        ):
            self._reserve("one buffer is behind two parameters, which `restrict` may forbid")
        for reservation in self._record.reservations:
            prediction.weaken(reservation.problem)
        return prediction.results()

    def _compare_groups(self, prediction: Prediction, base: Run, run: Run) -> None:
        kernel, sizes = self._kernel, f"{_shown(base.variant.local)} and of {_shown(run.variant.local)}"
        if run.problem:
            prediction.weaken(f"in other work-groups, {run.problem}")
            return
        problem = f"the result of {kernel.name} differs between work-groups of {sizes}"
        fault = Fault(problem, _GROUPS_RULE, kernel.source, advice="Give the launch a local=.")
        doubt = (
            Doubt("varying", kernel.freedom.order) if kernel.freedom.order else Doubt("fault", fault=fault)
        )
        prediction.note([Dependence(doubt, prediction.differing(run))])

    def _note_votes(self, votes: Sequence[Run]) -> None:
        record, names = self._record, " and ".join(run.by.name for run in votes)
        record.remarks += [f"{self._kernel.name} was run on {names} for comparison"] * bool(votes)
        texts = {tuple(sorted(run.printed.splitlines())) for run in votes}  # work-items print in any order
        if len(votes) > 1 and len(texts) == 1 and not (self._kernel.freedom.choice and votes[0].printed):
            record.printed = votes[0].printed
