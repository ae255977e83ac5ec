"""The verdict on one process of a trace."""

from collections import Counter
from collections.abc import Callable

from msgspec import Struct, structs

from clfuzz.api import constants as cl
from clfuzz.api.limits import Limits
from clfuzz.judge.hearing import Hearing
from clfuzz.judge.references import Panel
from clfuzz.judge.verdict import Fault, Faulty, Verdict
from clfuzz.model.errors import Rejected, Undefined
from clfuzz.model.expectation import Expectation
from clfuzz.ops.expect import UNWRITTEN_RULE
from clfuzz.ops.programs import Kernel
from clfuzz.record import blame
from clfuzz.record.following import Follower
from clfuzz.record.handles import Guilt
from clfuzz.record.log import Call, Log, Site, Tag
from clfuzz.record.lowering import lower
from clfuzz.record.lowering.scene import Act, Scene
from clfuzz.record.oracle import TraceOracle
from clfuzz.record.pursuit import Pursuit, Result
from clfuzz.record.summary import Summary
from clfuzz.record.trace import Ending, Trace
from clfuzz.record.transfers import Mismatch, Pending, Readings, Transfer
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options
from clfuzz.targets.probes import ProbedTarget

_STRETCH = 2000  # entries that another driver replays at once
_BORDER = 1 / 8  # of a read; fewer bytes may be ones that nobody looks at
_MOST_PURSUED = 4  # suspicions of each kind
_NOT_HERE = "The driver is not here to replay that on; name it with --icd or --device."
_NOT_AGAIN = "No fault was found in it, and a replay of its calls does not fail."
_RIGHT_AGAIN = (
    "A replay gets them right, so the cause may be a race, or the application's use of host memory."
)
_KERNEL_RULES = ("C99", "OpenCL C", "Memory Ordering")


class Court(Struct):
    """What a trace is judged with."""

    options: Options
    limits: Limits
    panel: Panel
    accused: tuple[Runner, ProbedTarget] | None  # None where the driver is not at hand
    has_run_it: bool  # the trace is of that driver
    progress: Callable[[str], None]


class Conclusion(Exception):
    def __init__(self, verdict: Verdict, site: Site | None, hearing: Hearing | None = None) -> None:
        self.verdict, self.site, self.hearing = verdict, site, hearing


class Inquiry:
    def __init__(self, court: Court, trace: Trace, log: Log, ending: Ending) -> None:
        self._court, self._log, self._ending, self._calls = court, log, ending, trace.about.calls
        self.teller = blame.Teller(trace.about.places.get(log.path.name, {}))
        self._scene = Scene(log, court.options.max_memory // 2)
        self._oracle = TraceOracle(court.panel, court.limits, court.options.timeout, examines=True)
        self._follower = Follower(court.limits, self._oracle, self._scene.origins)
        self._pursuit = court.accused and Pursuit(self._follower, *court.accused, court.panel, court.progress)
        self._pending, self._readings = Pending(), Readings(self._oracle)
        self._transfers: dict[int, Transfer] = {}  # by the number of their call
        self._causes: dict[Fault, Site] = {}  # the launch that has left a result undefined
        self._threads, self._pursued = set[int](), Counter[str]()
        self._doubt: Conclusion | None = None  # the first reason to give no verdict
        self._mistake: Conclusion | None = None  # an invalid call, after which nothing was enqueued
        self._unfinished: Site | None = None
        self._replayed = 0
        self.summary = Summary(self.teller)

    def conclusion(self) -> Conclusion:
        try:
            for call in self._log.calls():
                self._court.progress(f"judging call {call.site.number} of {self._calls}")
                self._follow(call)
            self._after_last_call()
        except Guilt as guilt:
            found = self._guilty(guilt)
        except Conclusion as conclusion:
            found = conclusion
        else:
            found = self._doubt or Conclusion(Verdict(result="pass", message="nothing wrong was found"), None)
        compared = self._readings.compared + (
            self._pursuit.compared if self._pursuit and not self._court.has_run_it else 0
        )
        remarks = self.summary.remarks(self._follower, self._oracle, self._readings, compared)
        if found.verdict.result in (
            "undefined",
            "driver-fault",
        ):  # then the rest of the trace was not looked at
            remarks = self.summary.of_errors()
        message = found.verdict.message + self.teller.legend(found.verdict.message, self._follower.made)
        found.verdict = structs.replace(
            found.verdict, message=message, remarks=remarks, compared_bytes=compared, line=None
        )
        return found

    def _guilty(self, guilt: Guilt) -> Conclusion:
        others = "".join(f"\n{what} {self.teller.call(site)}." for what, site in guilt.others.items())
        if self._doubt and self._pursued["wrong"] and guilt.rule.startswith(_KERNEL_RULES):
            return self._doubt  # its input may be the wrong bytes
        return Conclusion(
            Verdict(result="undefined", message=f"{guilt}{others}", rule=guilt.rule), guilt.site
        )

    def _doubtful(self, message: str, site: Site | None) -> None:
        self._doubt = self._doubt or Conclusion(Verdict(result="no-verdict", message=message), site)

    def _follow(self, call: Call) -> None:
        self._threads.add(call.thread if call.site.function != "callback" else -1)
        self._pending.require_untouched(call)
        act = lower(self._scene, call)
        if not call.ended:
            self._unfinished = call.site
        if call.code:
            self._after_error(call, act)
        elif act.ops or act.gap:
            self._take(call, act)
        if not self._court.has_run_it and self._follower.history.count >= self._replayed + _STRETCH:
            self._replay()

    def _take(self, call: Call, act: Act) -> None:
        follower, unproven = self._follower, len(self._oracle.unproven)
        if call.site.function.startswith("clEnqueue"):
            self._mistake = None
        if act.host:
            act = self._begin_transfer(call, act, act.host)
        refusal = follower.take(call, act)
        is_alone = len(self._threads) == 1
        if refusal and (guilt := blame.guilt_in(follower, call, refusal, is_alone=is_alone)):
            raise guilt
        if "kernel" in call.function.params:
            self.summary.launches += 1
            self._causes = {
                fault: self._causes.get(fault, call.site) for fault in self._oracle.bench.doubts.faults
            }
        for fault in self._oracle.unproven[unproven:]:
            words = blame.in_kernel(fault, follower.origins)
            self._doubtful(
                f"{words}\nThat is with a reference's input, which may not be the application's.", call.site
            )
        if refusal and (transfer := self._transfers.pop(call.site.number, None)):
            self._pending.remove(transfer)
        for number, expectation in follower.ended():
            if transfer := self._transfers.pop(number, None):
                self._pending.remove(transfer)
                if expectation and self._court.has_run_it:
                    self._after_read(call, transfer, expectation)

    def _begin_transfer(self, call: Call, act: Act, host: tuple[int, int]) -> Act:
        op, history, scene = act.ops[-1], self._follower.history, self._scene
        name = next(getattr(op, field) for field in ("buffer", "image", "svm") if hasattr(op, field))
        is_write = hasattr(op, "data")
        transfer = Transfer(call.id, call.site, host, name, is_write, history.count)
        handle = scene.handles.by_name.get(name)
        transfer.is_excused = bool(handle and handle.has_callback)  # which may tell of its end
        self._transfers[call.site.number] = transfer
        if self._pending.add(transfer, scene.lent.values(), blocks=bool(call["blocking"])):
            return act
        return Act(act.ops, "a write takes its data from a read that is still pending", (name,))

    def _after_read(self, call: Call, transfer: Transfer, expectation: Expectation) -> None:
        assert expectation.source
        size, follower = expectation.source.region.size, self._follower
        seen = [
            piece for piece in call.tagged(Tag.SEEN) if (piece.other, piece.size) == (transfer.call, size)
        ]
        if not seen:
            self._readings.left_out["the trace does not have them"] += size * bool(call.ended)
            return
        packed, root = self._log.data(seen[-1]), follower.history.root_of(transfer.memory)
        try:
            mismatch = self._readings.compare(expectation, packed)
        except Faulty as faulty:
            self._after_undefined_result(
                transfer.site, faulty.fault, self._readings.share_left_undefined(expectation)
            )
            return
        if mismatch:
            self._after_mismatch(transfer.site, root, mismatch)
        if (memory := follower.memory(transfer.memory)) and follower.last_written.get(
            root, -1
        ) <= transfer.index:
            self._readings.adopt(
                memory.storage, expectation, packed, all_of_it=bool(mismatch and mismatch.is_wrong)
            )

    def _after_undefined_result(self, reader: Site, fault: Fault, share: float) -> None:
        """Real kernels compute borders and padding from junk, and their applications read past that."""
        site, problem = self._causes.get(fault, reader), blame.in_kernel(fault, self._follower.origins)
        if share >= _BORDER or self._ending.status != 0:
            raise Guilt(site, problem, fault.rule, {"That result is read by": reader})
        read = f"That is {share:.1%} of what {self.teller.call(reader)} reads"
        self._doubtful(f"{problem}\n{read}, and a trace does not show whether the application uses it.", site)

    def _may_pursue(self, kind: str) -> bool:
        self._pursued[kind] += 1
        return self._pursued[kind] <= _MOST_PURSUED

    def _after_mismatch(self, site: Site, root: str, mismatch: Mismatch) -> None:
        if mismatch.is_slight and self._ending.status == 0:
            self.summary.slight += 1
            return
        may_pursue, why = self._may_pursue("wrong" if mismatch.is_wrong else "doubtful"), ""
        if self._pursuit and may_pursue:
            why = self._weigh(self._pursuit.wrong_bytes(root, is_certain=mismatch.is_wrong), mismatch.words)
        if mismatch.is_wrong and not why:
            why = _RIGHT_AGAIN if self._pursuit else _NOT_HERE
        self._doubtful(f"{mismatch.words}\n{why}".strip(), site)

    def _weigh(self, result: Result | None, seen: str) -> str:
        """Raises a conclusion, or gives the reason why there is none."""
        if result is None or result.verdict.result == "pass":
            return ""
        verdict = result.verdict
        if verdict.result == "driver-fault":
            said = verdict.message.partition("\n")[0] if "\n" in seen else verdict.message
            message = f"{seen}\nA program that is cut from the trace fails too: {said}" if seen else said
            raise Conclusion(structs.replace(verdict, message=message), result.site, result.hearing)
        rule = verdict.rule or ""
        if (
            result.is_exact
            and rule.startswith(_KERNEL_RULES)
            and rule != UNWRITTEN_RULE
            and not self._oracle.harmless
        ):
            raise Guilt(result.site, verdict.message, rule)
        return f"A program that is cut from the trace gets no verdict: {verdict.message}"

    def _after_error(self, call: Call, act: Act) -> None:
        is_first, error = self.summary.note_error(call), cl.error_name(call.code)
        is_build = len(act.ops) == 1 and isinstance(act.ops[0], Kernel)
        if (
            not (self._pursuit and self._court.has_run_it and act.ops)
            or act.gap
            or call.code in cl.RESOURCE_ERRORS
        ):
            return
        if (
            not is_first
            or (is_build and self._ending.status == 0)
            or not self._may_pursue(call.site.function)
        ):
            return
        entry = self._follower.entry(call, act.ops)
        found = self._pursuit.build(entry) if is_build else self._pursuit.refusal(entry, call.code)
        if isinstance(found, Rejected):
            if isinstance(found, Undefined) and found.rule:
                self.summary.explain(call, str(found))
                self._mistake = self._guilty(
                    Guilt(call.site, f"it gave {error}, and rightly: {found}", found.rule)
                )
        elif found and found.verdict.result == "undefined" and is_build:
            self._mistake = Conclusion(found.verdict, call.site)
        elif why := self._weigh(found, f"it gave {error}"):
            self._doubtful(f"it gave {error}\n{why}", call.site)

    def _replay(self) -> None:
        start, self._replayed = self._replayed, self._follower.history.count
        if self._pursuit and (why := self._weigh(self._pursuit.stretch(start), "")):
            self._doubtful(why, None)
        elif self._pursuit and self._pursuit.skipped:
            self._doubtful("some of its calls could not be replayed on this driver", None)

    def _after_last_call(self) -> None:
        if not self._court.has_run_it:
            self._replay()
        elif self._ending.status != 0 and not self._log.header.stopped:
            self._after_bad_end(self._ending, self._unfinished)
        if self.summary.launches and not self._oracle.launches["followed"]:
            self._doubtful("none of its launches could be followed", None)

    def _after_bad_end(self, ending: Ending, site: Site | None) -> None:
        if self._mistake and not ending.is_abrupt:
            raise self._mistake
        if self.summary.ran_out_of_memory and not ending.is_abrupt:
            return
        place = " in this call" if site else ", outside any OpenCL call" * ending.is_abrupt
        what = f"the application {ending}{place}"
        why = self._weigh(self._pursuit.bad_end(is_abrupt=ending.is_abrupt), what) if self._pursuit else ""
        if why or ending.is_abrupt:
            why = why or (_NOT_AGAIN if self._pursuit else _NOT_HERE)
            earlier = f"\nBefore that: {self._doubt.verdict.message}" if self._doubt else ""
            self._doubt = None
            self._doubtful(
                f"{what}\n{why}{' A longer --timeout lets it run on.' * ending.hung}{earlier}", site
            )
        elif self._follower.gaps or self._oracle.lost or self._oracle.unchecked or self.summary.has_refusals:
            self._doubtful(f"{what}, and not all that it did could be judged", None)
