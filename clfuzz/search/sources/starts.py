"""Programs that need a worker which has started in a way of their own."""

from clfuzz.generate import mutation
from clfuzz.generate.builder import Builder
from clfuzz.ops.devices import Context
from clfuzz.ops.draw_launch import draw_plain_launch
from clfuzz.ops.ordering import Queue
from clfuzz.ops.threads import ColdStart
from clfuzz.search.drafts import Drafts, finish
from clfuzz.search.source import Plan, Source
from clfuzz.search.sources.compiles import Compiling

START_SECONDS = 0.2


class ColdStarts(Source):
    name, share = "cold starts", 0.03

    def __init__(self, drafts: Drafts) -> None:
        self._drafts = drafts

    def has_work(self) -> bool:
        return self._drafts.limits.is_cpu

    def next(self) -> Plan | None:
        builder = self._drafts.slow(self._drafts.some_families())
        builder.keep([ColdStart.some(builder.choices)])
        if len(builder.ops) == len(self._drafts.settings):
            return None
        self._drafts.go_on_quickly(builder)
        mutation.extend(builder)
        return finish(builder, START_SECONDS)


class OtherContexts(Compiling):
    """A worker keeps builds only for its first context, so a kernel in another always waits for one."""

    name, share = "other contexts", 0.06

    def begin(self) -> Builder | None:
        builder = self._drafts.slow(self._drafts.some_families() | {"ordering"})
        for draw in (Context.draw, Queue.draw, draw_plain_launch, None, draw_plain_launch):
            builder.draw(draw)
        return builder if builder.compiles else None
