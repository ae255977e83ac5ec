"""What was checked in a trace, and what was not."""

from collections import Counter
from collections.abc import Iterable, Iterator

from clfuzz.api import constants as cl
from clfuzz.record import blame
from clfuzz.record.following import Follower
from clfuzz.record.log import Call, Site
from clfuzz.record.oracle import TraceOracle
from clfuzz.record.readings import Readings

_MOST_OF_A_KIND = 8  # remarks


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'es' if noun.endswith('ch') else 's'}" if count != 1 else f"1 {noun}"


def _few(remarks: Iterable[str]) -> list[str]:
    listed = list(remarks)
    more = len(listed) - _MOST_OF_A_KIND
    return listed[:_MOST_OF_A_KIND] + [f"and {more} more such"] * (more > 0)


class Summary:
    def __init__(
        self, teller: blame.Teller, follower: Follower, oracle: TraceOracle, readings: Readings
    ) -> None:
        self._follower, self._oracle, self._readings = follower, oracle, readings
        self._teller, self._errors = teller, Counter[tuple[str, int]]()
        self._first: dict[tuple[str, int], Site] = {}
        self._reasons: dict[tuple[str, int], str] = {}
        self.launches = 0
        self.slight = 0  # reads that differ as they may

    @property
    def is_complete(self) -> bool:
        """All was followed and checked, and no call failed but for queries."""
        has_refusals = any(not function.startswith("clGet") for function, _ in self._errors)
        return not (has_refusals or self._follower.gaps or self._oracle.lost or self._oracle.unchecked)

    @property
    def pardoned(self) -> set[str]:
        """The rules that kernels have broken, with no harm or no proof."""
        return {fault.rule for fault in (*self._oracle.harmless, *self._oracle.unproven)}

    @property
    def ran_out_of_memory(self) -> bool:
        """CL_OUT_OF_RESOURCES does not count: it is also how some drivers tell of a kernel's fault."""
        return any(code in cl.RESOURCE_ERRORS - {cl.ERROR["OUT_OF_RESOURCES"]} for _, code in self._errors)

    def note_error(self, call: Call) -> bool:
        """Returns whether it is the first of its kind."""
        self._errors[key := (call.site.function, call.code)] += 1
        return self._first.setdefault(key, call.site) is call.site

    def explain(self, call: Call, reason: str) -> None:
        self._reasons[call.site.function, call.code] = reason

    def _of_errors(self) -> Iterator[str]:
        """Queries come last, since applications ask for much that a driver need not have."""
        for key, count in sorted(self._errors.items(), key=lambda item: item[0][0].startswith("clGet")):
            reason = "a driver may run out of memory at creation or at first use, and that is nobody's bug"
            reason = reason if key[1] in cl.RESOURCE_ERRORS else self._reasons.get(key, "")
            said = f"{self._teller.call(self._first[key])} gave {cl.error_name(key[1])}"
            yield said + f", as did {count - 1} more" * (count > 1) + f": {reason}" * bool(reason)

    def _of_results(self, oracle: TraceOracle, compared: int) -> Iterator[str]:
        yield (
            f"{compared} bytes that it read were compared"
            if compared
            else "nothing that it read was compared"
        )
        if self.launches:
            yield (
                f"of {_counted(self.launches, 'launch')}, {oracle.launches['followed']} ran on another "
                f"implementation, and {oracle.launches['examined']} of those were examined for faults"
            )
        if self.slight:
            yield f"{_counted(self.slight, 'read')} differed from the references, by no more than a driver may"

    def of_errors(self) -> tuple[str, ...]:
        return tuple(_few(self._of_errors()))

    def remarks(self, compared: int) -> tuple[str, ...]:
        follower, oracle, readings = self._follower, self._oracle, self._readings
        races = {
            (each.source, each.line): blame.in_kernel(each, follower.origins) for each in oracle.harmless
        }
        left_out = "{} left out, with what that may touch: {}"
        kinds: list[Iterable[str]] = [
            self._of_results(oracle, compared),
            self._of_errors(),
            (f"a race that changes no result: {words.splitlines()[0][:200]}" for words in races.values()),
            (f"the kernel {name} was not checked: {why}" for name, why in oracle.unchecked.items()),
            (f"{_counted(count, 'launch')} not followed: {why}" for why, count in oracle.lost.most_common()),
            (left_out.format(_counted(count, "call"), why) for why, count in follower.gaps.most_common()),
            (f"{count} bytes were not compared: {why}" for why, count in (+readings.left_out).most_common()),
            follower.state.script.open_points,
        ]
        return tuple(remark for kind in kinds for remark in _few(kind))
