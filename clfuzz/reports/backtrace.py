"""A failure's frames as lines of text."""

from collections.abc import Iterator, Sequence

from clfuzz.findings.failure import Failure, Frame


def backtrace_rows(failure: Failure, most: int | None = None) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is about the driver's own code. `most` frames of each thread are shown."""
    if failure.threads:
        yield "The thread that makes the calls:", True
    yield from _rows(failure.frames[:most])
    for thread in failure.threads:
        who = "Another thread" if thread.count == 1 else f"{thread.count} other threads"
        yield "", True
        yield f"{who}, {'running' if thread.running else 'waiting'}:", True
        yield from _rows(thread.frames[:most])


def backtrace_text(failure: Failure, most: int | None = None, indent: str = "") -> str:
    return "\n".join(row and indent + row for row, _ in backtrace_rows(failure, most))


def _rows(frames: Sequence[Frame]) -> Iterator[tuple[str, bool]]:
    for depth, frame in enumerate(frames):
        for inlined in frame.source[:-1]:
            yield f"#{depth} {inlined.function} at {inlined.file}:{inlined.line} (inlined)", frame.in_driver
        yield f"#{depth} {frame}", frame.in_driver
