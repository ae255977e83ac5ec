"""How much of the time a lane may work, and when its chores are due."""

from collections.abc import Callable

from clfuzz.campaign.pipe import ChildConfig
from clfuzz.search.reporter import Clock

# A job has two cores. Small programs can use both, since making and running them overlap. The slow lane's
# first seconds cover the sizes and the kinds of kernel once, which is worth more than any later ones.
_SLOW_DUTY, _FIRST_SECONDS = 0.3, 45
CALM = 2  # sightings that await triage
_LEAST_DUTY = 0.75
# Triage then has a whole core whenever it has work, and the search all that is left.
NICENESS = 5
_NAP, _LONGEST_REST = 0.1, 5.0  # seconds


def duty_of(config: ChildConfig, elapsed_s: float, willing_share: float) -> float:
    """The share of the time in which a lane works."""
    if config.role != "slow" or config.is_only_lane:
        return 1
    # The time of a source that rests goes to triage, and not to the other sources.
    if elapsed_s < _FIRST_SECONDS:
        return max(willing_share, _LEAST_DUTY)
    return _SLOW_DUTY * max(willing_share, _SLOW_DUTY)


def spares_worker(config: ChildConfig, elapsed_s: float, pressing: int) -> bool:
    """A new worker must load the compiler again, so the slow lane leaves shallow bugs to the quick one."""
    return (
        config.role == "slow" and not config.is_only_lane and (elapsed_s < _FIRST_SECONDS or pressing > CALM)
    )


class Pace:
    def __init__(self, clock: Clock) -> None:
        self.duty = 1.0
        self._clock, self._working_since, self._owed = clock, clock(), 0.0

    def rest(self, pause: Callable[[float], None]) -> float:
        """Pause for as long as the work since the last call has made due. Returns the seconds."""
        began = self._clock()
        self._owed = min(self._owed + (began - self._working_since) * (1 / self.duty - 1), _LONGEST_REST)
        while self._owed >= _NAP:
            self._owed -= _NAP
            pause(_NAP)
        self._working_since = self._clock()
        return self._working_since - began


class Chores:
    def __init__(self, clock: Clock, *chores: tuple[float, Callable[[], None]]) -> None:
        """Each comes with the seconds from one time to the next."""
        self._clock, self._chores = clock, chores
        self._due = [0.0] * len(chores)

    def do_what_is_due(self) -> None:
        now = self._clock()
        for index, (period, chore) in enumerate(self._chores):
            if now >= self._due[index]:
                self._due[index] = now + period
                chore()
