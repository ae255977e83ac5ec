"""What becomes of the signs that something is wrong: a conclusion, which is raised, or a doubt, which is kept."""

from collections import Counter

from msgspec import structs

from clfuzz.api import constants as cl
from clfuzz.judge.verdict import Verdict
from clfuzz.model.errors import Rejected, Undefined
from clfuzz.ops.expect import UNWRITTEN_RULE
from clfuzz.record.court import Conclusion, Court, Guilt
from clfuzz.record.following import Follower
from clfuzz.record.log import Call, Site
from clfuzz.record.lowering.scene import Act
from clfuzz.record.pursuit import Pursuit, Result
from clfuzz.record.readings import Mismatch
from clfuzz.record.summary import Summary
from clfuzz.record.trace import Ending

_STRETCH = 2000  # entries that another driver replays at once
_MOST_PURSUED = 4  # of each kind
_NOT_HERE = "The driver is not here to replay that on; name it with --icd or --device."
_NOT_AGAIN = "No fault was found in it, and a replay of its calls does not fail."
_LACKING = " It lacks the calls that are not modelled."
_RIGHT_AGAIN = (
    "A replay gets them right, so the cause may be a race, or the application's use of host memory."
)


class Suspicions:
    """Its methods raise Conclusion and Guilt."""

    def __init__(self, court: Court, follower: Follower, summary: Summary, ending: Ending) -> None:
        self._follower, self._summary, self._ending = follower, summary, ending
        self._pursuit = court.accused and Pursuit(follower, *court.accused, court.panel, court.progress)
        self._pursued, self._replayed = Counter[str](), 0
        self.doubt: Conclusion | None = None  # the first reason to give no verdict
        self.mistake: Guilt | None = None  # a call that rightly failed, after which nothing was enqueued

    @property
    def has_wrong_bytes(self) -> bool:
        return bool(self._pursued["wrong"])

    @property
    def compared(self) -> int:
        return self._pursuit.compared if self._pursuit and self._replayed else 0

    def note_doubt(self, message: str, site: Site | None) -> None:
        self.doubt = self.doubt or Conclusion(Verdict(result="no-verdict", message=message), site)

    def _may_pursue(self, kind: str) -> bool:
        self._pursued[kind] += 1
        return self._pursued[kind] <= _MOST_PURSUED

    def _weigh(self, result: Result | None, seen: str) -> str:
        """Unless it raises, it gives the reason for a doubt, if there is one."""
        if result is None or result.verdict.result == "pass":
            return ""
        verdict = result.verdict
        if verdict.result == "driver-fault":
            said = verdict.message.partition("\n")[0] if "\n" in seen else verdict.message
            message = f"{seen}\nA program that is cut from the trace fails too: {said}" if seen else said
            raise Conclusion(structs.replace(verdict, message=message), result.site, result.hearing)
        guilt = Guilt(result.site, verdict.message, verdict.rule or "")
        if (
            result.is_exact
            and guilt.is_in_kernel
            and guilt.rule not in (UNWRITTEN_RULE, *self._summary.pardoned)
        ):
            raise guilt
        return f"A program that is cut from the trace gets no verdict: {verdict.message}"

    def after_mismatch(self, site: Site, root: str, mismatch: Mismatch) -> None:
        if mismatch.is_slight and self._ending.status == 0:
            self._summary.slight += 1
            return
        why = ""
        if self._may_pursue("wrong" if mismatch.is_wrong else "doubtful") and self._pursuit:
            why = self._weigh(self._pursuit.wrong_bytes(root, is_certain=mismatch.is_wrong), mismatch.words)
        if mismatch.is_wrong and not why:
            why = _RIGHT_AGAIN if self._pursuit else _NOT_HERE
        self.note_doubt(f"{mismatch.words}\n{why}".strip(), site)

    def after_error(self, call: Call, act: Act) -> None:
        """An application that ends well may have tried a build only to see whether it works."""
        if not (self._pursuit and act.ops) or act.gap or call.code in cl.RESOURCE_ERRORS:
            return
        if (act.is_build and self._ending.status == 0) or not self._may_pursue(call.site.function):
            return
        entry, seen = self._follower.entry(call, act), f"it gave {cl.error_name(call.code)}"
        found = self._pursuit.build(entry) if act.is_build else self._pursuit.refusal(entry, call.code)
        if isinstance(found, Rejected):
            if isinstance(found, Undefined) and found.rule:
                self._summary.explain(call, str(found))
                self.mistake = Guilt(call.site, f"{seen}, and rightly: {found}", found.rule)
        elif found and found.verdict.rule and act.is_build:
            self.mistake = Guilt(call.site, found.verdict.message, found.verdict.rule)
        elif why := self._weigh(found, seen):
            self.note_doubt(f"{seen}\n{why}", call.site)

    def replay(self, *, is_last: bool) -> None:
        """For a driver that has not run the application, once enough entries have come together."""
        start, count = self._replayed, self._follower.history.count
        if not self._pursuit or (count < start + _STRETCH and not is_last):
            return
        self._replayed = count
        if why := self._weigh(self._pursuit.stretch(start), ""):
            self.note_doubt(why, None)
        elif self._pursuit.skipped:
            self.note_doubt("some of its calls could not be replayed on this driver", None)

    def after_bad_end(self, unfinished: Site | None) -> None:
        ending = self._ending
        if self.mistake and not ending.is_abrupt:
            raise self.mistake
        if self._summary.ran_out_of_memory and not ending.is_abrupt:
            return
        place = " in this call" if unfinished else ", outside any OpenCL call" * ending.is_abrupt
        what = f"the application {ending}{place}"
        why = self._weigh(self._pursuit.bad_end(is_abrupt=ending.is_abrupt), what) if self._pursuit else ""
        if why or ending.is_abrupt:
            why = why or (_NOT_AGAIN + _LACKING * bool(self._follower.gaps) if self._pursuit else _NOT_HERE)
            why += " A longer --timeout lets it run on." * ending.hung
            earlier, self.doubt = f"\nBefore that: {self.doubt.verdict.message}" if self.doubt else "", None
            self.note_doubt(f"{what}\n{why}{earlier}", unfinished)
        elif not self._summary.is_complete:
            self.note_doubt(f"{what}, and not all that it did could be judged", None)
