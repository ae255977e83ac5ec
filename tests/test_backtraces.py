"""Crashes, aborts and hangs name their source lines."""

import subprocess
from pathlib import Path

import msgspec
import pytest

from clfuzz.coverage.blocks import Elf
from clfuzz.coverage.source_lines import lines_at
from clfuzz.findings.failure import Failure, Frame, Source, Thread
from clfuzz.program import text
from clfuzz.program.simulate import simulate
from clfuzz.reports.backtrace import backtrace_text
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options

FAULTS = Path(__file__).parent / "planted/faults.c"
INLINING = """static inline __attribute__((always_inline)) void store(volatile int *p) {
    *p = 1;
}
void outer(volatile int *p) {
    store(p);
}
"""


def failure_of(target, program):
    with Runner(target, Options(timeout=0.3)) as runner:
        ops = text.parse("clfuzz 1\n" + program.replace(";", "\n")).ops
        return runner.run(simulate(ops, runner.limits())).failure


def statement_of(failure):
    """The line of source that the driver's topmost frame names."""
    source = next(frame for frame in failure.frames if frame.in_driver).source[-1]
    assert source.file.endswith("planted/faults.c") and not source.file.startswith("/")
    return FAULTS.read_text().splitlines()[source.line - 1].strip()


def test_a_segfault_names_its_line(planted):
    failure = failure_of(
        planted("crash").target, "a = buffer size=4096; fill a pattern=0x01 offset=2048 size=8"
    )
    assert statement_of(failure) == "SEGFAULT();"


@pytest.mark.parametrize("before", ["", "k = kernel add;"], ids=["at once", "after a build"])
def test_an_abort_has_a_backtrace_although_llvm_takes_the_signal(planted, before):
    failure = failure_of(planted("flaky").target, f"{before} a = buffer size=64; repeat 400; migrate a; end")
    assert (failure.signal, failure.own_thread, statement_of(failure)) == ("SIGABRT", False, "abort();")


def test_a_hang_has_the_backtrace_of_every_thread(planted):
    failure = failure_of(planted("hang").target, "a = buffer size=4096; b = buffer size=4096; copy a b")
    assert (failure.kind, statement_of(failure)) == ("hang", "sleep(1);")
    assert failure.threads and not any(thread.running for thread in failure.threads)
    assert all(any("pocl" in frame.module for frame in thread.frames) for thread in failure.threads)


@pytest.mark.parametrize("apart", [False, True], ids=["within", "in a file of its own"])
def test_debug_information_gives_inlined_functions_too(tmp_path, apart):
    (tmp_path / ".git").mkdir()
    (tmp_path / "a.c").write_text(INLINING)
    commands = ["cc -g -O2 -fcf-protection=none -shared -fPIC a.c -o a.so"]
    commands += ["objcopy --only-keep-debug a.so a.dbg", "objcopy -g --add-gnu-debuglink=a.dbg a.so"] * apart
    subprocess.run(" && ".join(commands), shell=True, cwd=tmp_path, check=True)
    elf = Elf(tmp_path / "a.so")
    start = next(int(each["start"]) for i, each in enumerate(elf.functions) if elf.name(i) == b"outer")
    assert lines_at(tmp_path / "a.so", [start, 0]) == [[("store", "a.c", 2), ("outer", "a.c", 5)], []]


def test_a_frame_that_was_stored_without_its_source_is_the_same_frame():
    stored = msgspec.json.decode(
        '{"module": "a.so", "offset": 16, "function": "f", "in_driver": true}', type=Frame
    )
    frame = Frame("a.so", 16, "f", True, (Source("g", "b.h", 2), Source("f", "a.c", 5)))
    assert stored == frame and len({stored, frame}) == 1
    hang = Failure(kind="hang", operation=0, frames=(frame,), threads=(Thread((stored,), 3),))
    assert backtrace_text(hang).splitlines() == [
        "The thread that makes the calls:",
        "#0 g at b.h:2 (inlined)",
        "#0 f at a.c:5 (a.so+0x10)",
        "",
        "3 other threads, waiting:",
        "#0 f (a.so+0x10)",
    ]
