"""A driver, a clock and a campaign that are none, so that the search can be tested exactly and at once."""

from clfuzz.api.limits import Limits
from clfuzz.findings.failure import Difference, Failure, Outcome
from clfuzz.findings.grouping import patterns_of
from clfuzz.findings.pattern import pattern_text
from clfuzz.findings.record import Finding, Seen
from clfuzz.findings.signature import identity, site
from clfuzz.program import text
from clfuzz.program.simulate import simulate
from clfuzz.triage.causes import Cause

LIMITS = Limits(out_of_order=True, svm_coarse=True, version=20)


def ops_of(lines):
    return list(text.parse("clfuzz 1\n" + lines.replace(";", "\n")).ops)


def case_of(lines):
    return simulate(ops_of(lines), LIMITS)


def crash_in(function, **fields):
    return Failure(**{"kind": "crash", "operation": 0, "function": function, "signal": "SIGSEGV"} | fields)


def leak_in(case, gain, pool):
    """The outcome on a driver that gains so many bytes each round, until it has filled a pool."""
    rounds = max((getattr(op, "count", 0) for op in case.ops), default=0)
    if not 0 < gain * rounds <= pool:
        return Outcome()
    actual = gain.to_bytes(8, "little").hex()
    growth = Difference("leak", "the bytes gained each round", 0, 8, 0, 0, 1, 0, "00" * 8, actual)
    return Outcome(
        Failure(kind="leak", operation=len(case.ops) - 1, round=rounds - 1, difference=growth), seconds=3
    )


def finding_of(name, lines, failure, **fields):
    """A finding whose minimized program is `lines`."""
    ops = ops_of(lines)
    seen = Seen(key="", library="", build="", sites=[site(failure)])
    return Finding(
        id=name, kind=failure.kind, title=name, driver="fake", operations=len(ops), runs=5, reproduced=5,
        failure=failure, identity=identity(ops), drivers={"fake": seen}, patterns=[pattern_text(ops)],
        **fields,
    )  # fmt: skip


def cause_of(name, lines, failure, **fields):
    finding = finding_of(name, lines, failure, **fields)
    return Cause(finding, "fake", patterns_of(finding))


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


class Reporter:
    elapsed_s = 0.0

    def __init__(self):
        self.notices, self.events = [], []

    def notice(self, message):
        self.notices.append(message)

    def log(self, name, **fields):
        self.events.append((name, fields))

    def patiently(self, write):
        return write()


class Runner:
    """`fault` gives a case's failure, if it has one. Time passes only here."""

    is_slow = False  # it leaves time for all that can be done meanwhile

    def __init__(self, clock, fault=lambda case: None, cost=lambda case: 0.001):
        self.clock, self.fault, self.cost = clock, fault, cost
        self.served, self.batches, self.ran = 0, [], []

    def add_batch(self, sources, options=""):
        pass

    def drop_batch(self, source):
        return False

    def submit(self, cases, may_compile):
        self.batches.append(cases)

    def collect(self, meanwhile):
        while self.is_slow and meanwhile and meanwhile():
            pass
        outcomes = []
        for case in self.batches[-1]:
            self.ran.append(case)
            self.clock.now += self.cost(case)
            outcomes.append(Outcome(self.fault(case), seconds=self.cost(case)))
            self.served = self.served + 1 if outcomes[-1].passed else 0
            if not self.served:
                break
        return outcomes


# The fields of `Limits` for a device that has every extension.
EXTENSIONS = {
    "extensions": {
        "cl_intel_unified_shared_memory": (1, 1, 0),
        "cl_ext_buffer_device_address": (1, 0, 2),
        "cl_khr_command_buffer": (0, 9, 6),
        "cl_khr_command_buffer_mutable_dispatch": (0, 9, 3),
    },
    "usm_kinds": ("host", "device", "shared"),
    "max_pipe_packet": 1024,
    "recording_properties": 3,
    "simultaneous_use": True,
    "mutable_fields": 31,
    "has_threads": True,
    "has_spirv": True,
    "compute_units": 4,
    "max_parts": 4,
    "partitions": (0x1086, 0x1087),
    "variables": ("POCL_DEVICES", "POCL_WORK_GROUP_METHOD"),
    "c_features": ("program_scope_global_variables",),
}
