"""The verdict on one process of a trace, call by call."""

from msgspec import structs

from clfuzz.judge.verdict import Fault, Faulty, Verdict
from clfuzz.model.expectation import Expectation
from clfuzz.record import blame
from clfuzz.record.court import Conclusion, Court, Guilt
from clfuzz.record.following import Follower
from clfuzz.record.log import Call, Log, Site, Tag
from clfuzz.record.lowering import lower
from clfuzz.record.lowering.scene import Act, Scene
from clfuzz.record.oracle import TraceOracle
from clfuzz.record.readings import Readings
from clfuzz.record.summary import Summary
from clfuzz.record.suspicions import Suspicions
from clfuzz.record.trace import Ending, Trace
from clfuzz.record.transfers import Transfer, Transfers

_BORDER = 1 / 8  # of a read; fewer bytes may be ones that nobody looks at
_UNPROVEN = "That is with a reference's input, which may not be the application's."


class Inquiry:
    def __init__(self, court: Court, trace: Trace, log: Log, ending: Ending) -> None:
        self._court, self._log, self._ending, self._calls = court, log, ending, trace.about.calls
        self.teller = blame.Teller(trace.about.places.get(log.path.name, {}))
        self._scene = Scene(log, court.options.max_memory // 2)
        self._oracle = TraceOracle(court.panel, court.limits, court.options.timeout, examines=True)
        self._follower = Follower(court.limits, self._oracle, self._scene.origins)
        self._transfers, self._readings = Transfers(self._scene), Readings(self._oracle)
        self._summary = Summary(self.teller, self._follower, self._oracle, self._readings)
        self._suspicions = Suspicions(court, self._follower, self._summary, ending)
        self._causes: dict[Fault, Site] = {}  # the launch that has left a result undefined
        self._threads = set[int]()
        self._unfinished: Site | None = None

    def conclusion(self) -> Conclusion:
        try:
            self._follow_all()
            found = self._suspicions.doubt or Conclusion(
                Verdict(result="pass", message="nothing wrong was found"), None
            )
        except Guilt as guilt:
            found = self._against_the_application(guilt)
        except Conclusion as conclusion:
            found = conclusion
        verdict, compared = found.verdict, self._readings.compared + self._suspicions.compared
        is_cut_short = verdict.result in ("undefined", "driver-fault")
        found.verdict = structs.replace(
            verdict,
            message=verdict.message + self.teller.legend(verdict.message, self._follower.made),
            remarks=self._summary.of_errors() if is_cut_short else self._summary.remarks(compared),
            compared_bytes=compared,
            line=None,
        )
        return found

    def _against_the_application(self, guilt: Guilt) -> Conclusion:
        if self._suspicions.doubt and self._suspicions.has_wrong_bytes and guilt.is_in_kernel:
            return self._suspicions.doubt  # those bytes may be the kernel's input
        others = "".join(f"\n{what} {self.teller.call(site)}." for what, site in guilt.others.items())
        return Conclusion(
            Verdict(result="undefined", message=f"{guilt}{others}", rule=guilt.rule), guilt.site
        )

    def _follow_all(self) -> None:
        court, suspicions = self._court, self._suspicions
        for call in self._log.calls():
            court.progress(f"judging call {min(call.site.number, self._calls)} of {self._calls}")
            self._follow(call)
            if not court.has_run_it:
                suspicions.replay(is_last=False)
        if not court.has_run_it:
            suspicions.replay(is_last=True)
        elif self._ending.status != 0 and not self._log.header.stopped:
            suspicions.after_bad_end(self._unfinished)
        if self._summary.launches and not self._oracle.launches["followed"]:
            suspicions.note_doubt("none of its launches could be followed", None)

    def _follow(self, call: Call) -> None:
        if call.site.function != "free":  # drivers have threads too
            self._threads.add(-1 if call.site.function == "clSetEventCallback" else call.thread)
        if not call.ended:
            self._unfinished = call.site
        act = lower(self._scene, call)
        if not call.code:
            act = self._transfers.begin(call, act, self._follower.history.count)
            self._transfers.require_untouched(call)
            if act.ops or act.gap:
                self._take(call, act)
        elif self._summary.note_error(call) and self._court.has_run_it:
            self._suspicions.after_error(call, act)

    def _take(self, call: Call, act: Act) -> None:
        follower, unproven = self._follower, len(self._oracle.unproven)
        if call.site.function.startswith("clEnqueue"):
            self._suspicions.mistake = None
        if refusal := follower.take(call, act):
            if guilt := blame.guilt_in(follower, call, refusal, is_alone=len(self._threads) == 1):
                raise guilt
            self._transfers.lose(call.site.number)
        if call.site.function in ("clEnqueueNDRangeKernel", "clEnqueueTask"):
            self._summary.launches += 1
            self._causes = {
                each: self._causes.get(each, call.site) for each in self._oracle.bench.doubts.faults
            }
        for fault in self._oracle.unproven[unproven:]:
            self._suspicions.note_doubt(f"{blame.in_kernel(fault, follower.origins)}\n{_UNPROVEN}", call.site)
        for number, expectation in follower.ended():
            if (transfer := self._transfers.end(number)) and expectation and self._court.has_run_it:
                self._after_read(call, transfer, expectation)

    def _after_read(self, call: Call, transfer: Transfer, expectation: Expectation) -> None:
        """Only what the host memory held when the application learnt of the read's end counts."""
        assert expectation.source
        size, follower = expectation.source.region.size, self._follower
        seen = [
            piece for piece in call.tagged(Tag.SEEN) if (piece.other, piece.size) == (transfer.call, size)
        ]
        if not seen or transfer.is_overwritten:
            self._readings.left_out["the trace does not have them"] += size * bool(call.ended)
            return
        packed, root = self._log.data(seen[-1]), follower.history.root_of(transfer.memory)
        try:
            mismatch = self._readings.compare(expectation, packed)
        except Faulty as faulty:
            self._after_undefined_result(transfer.site, faulty.fault, expectation)
            return
        if mismatch:
            self._suspicions.after_mismatch(transfer.site, root, mismatch)
        is_current = follower.last_written.get(root, -1) <= transfer.index
        if is_current and (memory := follower.memory(transfer.memory)):
            self._readings.adopt(
                memory.storage, expectation, packed, all_of_it=bool(mismatch and mismatch.is_wrong)
            )

    def _after_undefined_result(self, reader: Site, fault: Fault, expectation: Expectation) -> None:
        """Real kernels compute borders and padding from junk, and their applications read past that."""
        site, problem = self._causes.get(fault, reader), blame.in_kernel(fault, self._follower.origins)
        if (share := self._readings.share_left_undefined(expectation)) >= _BORDER or self._ending.status != 0:
            raise Guilt(site, problem, fault.rule, {"That result is read by": reader})
        read = f"That is {share:.1%} of what {self.teller.call(reader)} reads"
        self._suspicions.note_doubt(f"{problem}\n{read}, and a trace does not show whether it is used.", site)
