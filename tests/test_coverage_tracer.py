import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from clfuzz import files
from clfuzz.coverage import tracer
from clfuzz.coverage.breakpoints import Breakpoints, belongs_to_driver
from clfuzz.coverage.frontier import Frontier
from clfuzz.coverage.saved import merge_coverage, read_coverage
from clfuzz.coverage.symbols import function_coverage
from clfuzz.coverage.tracer import HitLog

pytestmark = pytest.mark.skipif(
    bool(tracer.unavailable()) or not shutil.which("cc"), reason="needs x86-64 Linux, iced-x86 and cc"
)

DRIVER = r"""
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int sign(int x) { if (x < 0) return -1; return x > 0; }

#define TEN(x) x x x x x x x x x x
static pthread_barrier_t barrier;
static void *race(void *sum) {
    TEN(TEN(pthread_barrier_wait(&barrier); if (sum) ++*(int *)sum;))
    return 0;
}
int threads(int n) {
    pthread_t ids[n];
    int sums[n], total = 0;
    pthread_barrier_init(&barrier, 0, n);
    for (int i = 0; i < n; i++) { sums[i] = 0; pthread_create(&ids[i], 0, race, &sums[i]); }
    for (int i = 0; i < n; i++) { pthread_join(ids[i], 0); total += sums[i]; }
    return total;
}

int only_in_child(int x) { return x + 1; }
static int exit_code(pid_t pid) { int s; waitpid(pid, &s, 0); return WIFEXITED(s) ? WEXITSTATUS(s) : -1; }
int forks(int x) { pid_t pid = fork(); if (!pid) _exit(only_in_child(x)); return exit_code(pid); }
int vforks(int x) { pid_t pid = vfork(); if (!pid) _exit(only_in_child(x)); return exit_code(pid); }
int spawns(int x) { return system("grep -q 'TracerPid:.0$' /proc/self/status"); }
int leaves_a_fork(int x) { pid_t pid = fork(); if (!pid) for (;;) pause(); return pid; }

int traps(int x) { __asm__("int3"); return 0; }
int traps_in_two_bytes(int x) { __asm__(".byte 0xcd, 3"); return 0; }
int raises(int number) { return raise(number); }
int exits(int code) { _exit(code); }
"""

# Forks one worker, which calls `library function argument` for each line that it reads.
ZYGOTE = """
import ctypes, os, resource, sys
from clfuzz.coverage import tracer

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
if pid := os.fork():
    print(tracer.seize(pid) or pid, flush=True)
    print("ended", os.waitstatus_to_exitcode(tracer.follow(pid, tracer.HitLog(int(sys.argv[1])))))
else:
    for line in sys.stdin:
        library, function, argument = line.rsplit(None, 2)
        print(ctypes.CDLL(library)[function](int(argument)), flush=True)
"""


class Worker:
    def __init__(self, driver, log):
        self.driver = driver
        self.zygote = subprocess.Popen(
            [sys.executable, "-c", ZYGOTE, str(log.fd)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=[log.fd],
            text=True,
        )

    def send(self, function, argument=0, library=None):
        print(library or self.driver, function, argument, file=self.zygote.stdin, flush=True)

    def reply(self):
        return self.zygote.stdout.readline().strip()

    def call(self, *request, **options):
        self.send(*request, **options)
        return self.reply()


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    library = tmp_path_factory.mktemp("driver") / "libvendor.so"
    command = ["cc", "-shared", "-fPIC", "-pthread", "-O0", "-x", "c", "-", "-o", library]
    subprocess.run(command, input=DRIVER, text=True, check=True)
    return library


@pytest.fixture
def log():
    log = HitLog.create()
    yield log
    log.close()


@pytest.fixture
def coverage(driver, log, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "cache_folder", lambda: tmp_path / "cache")
    coverage = Breakpoints(driver, log)
    yield coverage
    coverage.close()


@pytest.fixture
def start(driver, log):
    workers = []

    def start(coverage):
        workers.append(worker := Worker(driver, log))
        if not (reply := worker.reply()).isdigit():
            pytest.skip(reply)
        worker.pid = int(reply)
        coverage.attach(worker.pid)
        worker.call("abs")  # loads the driver and runs none of it
        coverage.arm_new_modules()
        assert coverage.problem is None
        return worker

    yield start
    for worker in workers:
        worker.zygote.kill()
        worker.zygote.communicate()


def test_a_block_can_be_reported_once_more_by_a_later_worker(coverage, start):
    start(coverage).call("sign", -1)
    negative = coverage.drain()
    coverage.report_again(list(negative))
    start(coverage).call("sign", -1)
    assert coverage.drain() == negative
    start(coverage).call("sign", -1)
    assert coverage.drain() == {}


def test_reporting_a_block_again_needs_no_new_worker(coverage, start):
    worker = start(coverage)
    worker.call("sign", -1)
    negative = coverage.drain()
    coverage.report_again(list(negative))
    assert worker.call("sign", -1) == "-1"
    assert coverage.drain() == negative


def test_a_block_is_reported_the_first_time_only(coverage, start):
    worker = start(coverage)
    assert coverage.drain() == {}
    assert worker.call("sign", 5) == "1"
    first = coverage.drain()
    worker.call("sign", 5)
    assert first and coverage.drain() == {}
    assert worker.call("sign", -5) == "-1"
    assert len(coverage.drain()) == 1
    assert {name: hit for name, (hit, _) in coverage.counts().items()} == {"libvendor.so": len(first) + 1}


def test_a_rearmed_block_is_reported_again(coverage, start):
    worker = start(coverage)
    worker.call("sign", 5)
    keys = coverage.drain()
    coverage.rearm(keys)
    worker.call("sign", 5)
    assert coverage.drain() == keys


def test_a_new_worker_is_armed_only_where_no_earlier_one_has_been(coverage, start):
    start(coverage).call("sign", 5)
    worker = start(coverage)
    worker.call("sign", 5)
    assert coverage.drain() == {}
    worker.call("sign", -5)
    assert len(coverage.drain()) == 1


def test_a_library_that_is_loaded_later_is_armed_too(coverage, start, driver, tmp_path):
    plugin = tmp_path / "libvendor-device.so"
    plugin.write_bytes(driver.read_bytes() + b"\0")
    worker = start(coverage)
    worker.call("sign", 5)
    keys = coverage.drain()
    worker.call("abs", library=plugin)
    coverage.arm_new_modules()
    assert worker.call("sign", 5, library=plugin) == "1"
    assert len({coverage.name(key) for key in keys | coverage.drain()}) == 2 * len(keys)


def test_threads_that_race_to_a_breakpoint_all_go_on_and_log_it_once(coverage, start, log):
    assert start(coverage).call("threads", 8) == "800"
    assert len(coverage.drain()) == log.count > 200


@pytest.mark.parametrize("how", ["forks", "vforks"])
def test_a_child_survives_the_breakpoints_it_inherits_and_adds_no_coverage(coverage, start, tmp_path, how):
    assert start(coverage).call(how, 6) == "7"
    coverage.drain()
    coverage.save(tmp_path)
    hits = {name: hit for name, hit, _ in function_coverage(*read_coverage(tmp_path))}
    assert hits[how] and not hits["only_in_child"]


def test_a_spawned_program_is_not_traced(coverage, start):
    assert start(coverage).call("spawns") == "0"


def test_a_fork_does_not_outlive_the_worker(coverage, start):
    worker = start(coverage)
    fork = int(worker.call("leaves_a_fork"))
    while "State:\tS" not in Path(f"/proc/{fork}/status").read_text():  # asleep, so the tracer has met it
        time.sleep(0.001)
    assert worker.call("exits", 3) == "ended 3"
    assert not tracer.status_field(fork, "VmSize")


@pytest.mark.parametrize(
    ("function", "number"),
    [
        ("traps", signal.SIGTRAP),
        ("traps_in_two_bytes", signal.SIGTRAP),
        ("raises", signal.SIGTRAP),
        ("raises", signal.SIGSEGV),
    ],
)
def test_the_drivers_own_signals_reach_it(coverage, start, function, number):
    assert start(coverage).call(function, int(number)) == f"ended {-number}"


def test_a_stopped_worker_stays_stopped_until_it_is_continued(coverage, start, log):
    worker = start(coverage)
    os.kill(worker.pid, signal.SIGSTOP)
    worker.send("sign", 5)
    time.sleep(0.1)
    assert log.count == 0
    os.kill(worker.pid, signal.SIGCONT)
    assert worker.reply() == "1"


def test_a_worker_killed_among_breakpoints_upsets_nobody(coverage, start, log):
    worker = start(coverage)
    worker.send("threads", 32)
    while log.count < 20 and worker.zygote.poll() is None:
        time.sleep(0.001)
    os.kill(worker.pid, signal.SIGKILL)
    assert worker.zygote.stdout.read().endswith("ended -9\n")
    coverage.rearm(coverage.drain())
    coverage.arm_new_modules()
    coverage.attach(worker.pid)
    coverage.arm_new_modules()
    assert coverage.problem is None


def test_a_process_that_is_not_traced_is_never_armed(coverage):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        coverage.attach(process.pid)
    assert coverage.problem == "the worker is not being traced"


def test_a_refused_seize_says_why(coverage, start):
    assert "ptrace_scope" in tracer.seize(start(coverage).pid)


def test_jobs_add_up_their_coverage_and_a_later_one_resumes_from_it(coverage, start, driver, log, tmp_path):
    names = set()
    for argument in (5, -5):
        job = Breakpoints(driver, log)
        start(job).call("sign", argument)
        names.update(job.name(key) for key in job.drain())
        job.save(tmp_path / "a")
        job.close()
    (tmp_path / "a" / "0123456789ab.seen").write_bytes(b"damaged")
    merge_coverage(tmp_path / "a", tmp_path / "b", print)
    (module,) = read_coverage(tmp_path / "b")
    assert (module.name, module.path, module.hit) == (driver.name, driver, len(names))

    coverage.load(tmp_path / "b")
    start(coverage).call("sign", -5)
    assert coverage.drain() == {}
    assert coverage.counts() == {driver.name: (module.hit, module.total)}


@pytest.mark.parametrize("has_program", [False, True])
def test_what_another_job_has_reached_is_reported_until_the_corpus_has_it(
    driver, log, start, coverage, tmp_path, has_program
):
    start(coverage).call("sign", 5)
    coverage.close()
    other = Breakpoints(driver, log)
    start(other).call("only_in_child", 1)
    names = {other.name(key) for key in other.drain()}
    other.save(tmp_path)
    other.close()

    coverage.catch_up(tmp_path)
    coverage.settle(names if has_program else ())
    start(coverage).call("only_in_child", 1)
    assert names and {coverage.name(key) for key in coverage.drain()} == (set() if has_program else names)


def test_the_log_wraps_round_and_is_shared(log, monkeypatch):
    monkeypatch.setattr(HitLog, "CAPACITY", 4)
    writer = HitLog(os.dup(log.fd), position=lambda: 7)
    for address in range(10, 16):
        writer.append(address)
    writer.close()
    assert log.between(0, log.count) == [(12, 7), (13, 7), (14, 7), (15, 7)]


OWN = """libpocl-devices-pthread.so liboclgrind-21.10.so pipe_radeonsi.so libcuda.so.550.54 libigdgmm.so.12
    libhsa-runtime64.so.1 libmali.so libnvidia-opencl.so.550.54 libOpenCL_adreno.so"""
GENERAL = """libc.so.6 libstdc++.so.6.0.30 ld-linux-x86-64.so.2 libLLVM-15.so.1 libcommon_clang.so libz.so.1
    libnvidia-ptxjitcompiler.so.550 libtbbmalloc.so.2 libOpenCL-a5a9c2e2.so.1 libasan.so.8 libxml2.so.2
    libpython3.11.so.1.0 python3.11 _cl.cpython-311-x86_64-linux-gnu.so libdrm_amdgpu.so.1 libX11.so.6"""


def test_a_drivers_own_modules_are_told_from_general_purpose_ones(driver, tmp_path):
    names = OWN.split() + GENERAL.split()
    assert [name for name in names if belongs_to_driver(Path("/lib", name), driver)] == OWN.split()
    assert not belongs_to_driver(shutil.copy(driver, tmp_path / "kernel.so"), driver)
    assert belongs_to_driver(Path("/lib/libOpenCL.so.1.2"), Path("libOpenCL.so.1"))


def test_a_block_leaves_the_frontier_once_its_branch_has_gone_both_ways(coverage, start):
    worker, frontier = start(coverage), Frontier(coverage)
    worker.call("only_in_child")
    coverage.arm_new_modules()
    coverage.drain()
    worker.call("sign", 1)
    entry, *others = coverage.drain()
    assert frontier.has(entry) and not any(map(frontier.has, others))
    worker.call("sign", -1)
    coverage.drain()
    assert not frontier.has_any([coverage.name(entry)])
    assert frontier.has_any(["another-build:1"])
