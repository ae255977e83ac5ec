"""What it costs a lane to lose its worker, beyond the program that failed."""

from collections import deque
from statistics import median_low


class Setback:
    """Medians of the latest few times, since the first start and the first build take far longer than any other."""

    def __init__(self) -> None:
        self.starts, self.builds = deque([0.0], maxlen=5), deque([0.0], maxlen=5)

    @property
    def seconds(self) -> float:
        return median_low(self.starts) + median_low(self.builds)
