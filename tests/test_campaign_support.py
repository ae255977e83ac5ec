"""What the tests of campaigns share: a campaign in the background, and a look at its processes."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

PATIENCE = float(os.environ.get("TEST_PATIENCE", 600))  # seconds; only a failing test waits so long
QUICK = ("--only", "buffers", "--no-seeds", "--jobs", "1")


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return value


def status_in(out):
    path = out / "corpus/campaign/status.json"
    return json.loads(path.read_text()) if path.exists() else {"programs": 0, "blocks_hit": 0}


def log_in(out, event):
    path = out / "corpus/campaign/log.jsonl"
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [entry for entry in map(json.loads, lines) if entry["event"] == event]


def findings_in(out):
    return [json.loads(path.read_text()) for path in sorted(out.glob("crashes/[!.]*/finding.json"))]


class Campaign:
    """`clfuzz fuzz` in the background. A variable marks its processes, so that orphans can be found."""

    def __init__(self, out, *args, env=None, prefix=()):
        self.out, self._mark = out, f"{os.getpid()}-{time.monotonic_ns()}"
        notes = out.parent / self._mark
        self.temp, self._stdout, self._stderr = notes / "tmp", notes / "stdout", notes / "stderr"
        self.temp.mkdir(parents=True)
        command = [*prefix, sys.executable, "-P", "-m", "clfuzz", "fuzz", "--out", out, *args]
        with self._stdout.open("w") as stdout, self._stderr.open("w") as stderr:
            self.process = subprocess.Popen(
                command,
                env=os.environ | {"TEST_CAMPAIGN": self._mark, "TMPDIR": str(self.temp)} | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
            )

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()

    @property
    def stdout(self):
        return self._stdout.read_text()

    @property
    def stderr(self):
        return self._stderr.read_text()

    def wait_for(self, condition, what):
        def look():
            ended = self.process.poll() is not None
            value = condition()
            assert value or not ended, f"it ended before {what}:\n{self.stderr}"
            return value

        return wait_for(look, what)

    def runs_more_programs(self, count=50):
        wanted = status_in(self.out)["programs"] + count
        self.wait_for(lambda: status_in(self.out)["programs"] >= wanted, "more programs")

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(PATIENCE)

    def processes(self):
        """The parent and the command line of each, by its id."""
        found = {}
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if f"TEST_CAMPAIGN={self._mark}\0".encode() in (folder / "environ").read_bytes():
                    parent = int((folder / "stat").read_text().rpartition(")")[2].split()[1])
                    found[int(folder.name)] = parent, (folder / "cmdline").read_text()
        return found

    def find(self, role):
        """A job or triage process, or a job's zygote or worker."""
        processes = self.processes()
        if role in ("zygote", "worker"):
            above = self.find("job" if role == "zygote" else "zygote")
            return next((pid for pid, (parent, _) in processes.items() if parent == above), None)
        for pid, (parent, command) in processes.items():
            if parent == self.process.pid and command.endswith(f"\0{role}\0"):
                return pid
        return None

    def kill(self, role):
        def attempt():
            with suppress(ProcessLookupError):
                if pid := self.find(role):
                    os.kill(pid, signal.SIGKILL)
                    return True
            return False

        self.wait_for(attempt, f"a {role} to kill")

    def assert_nothing_is_left(self):
        wait_for(lambda: not self.processes(), "its processes to end")
        assert list(self.temp.iterdir()) == []


def with_startup_code(folder, source):
    """The variables that make every Python process run `source` first."""
    (folder / "startup").mkdir(exist_ok=True)
    (folder / "startup/sitecustomize.py").write_text(source)
    return {"PYTHONPATH": str(folder / "startup")}


def edit_record(folder, change):
    record = json.loads((folder / "finding.json").read_text())
    change(record, record["drivers"][record["driver"]])
    (folder / "finding.json").write_text(json.dumps(record))
