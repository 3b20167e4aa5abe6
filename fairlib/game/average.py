"""The average policy of a learner whose every policy holds new fitted classifiers."""

from ..paper import Policy, RunningAverage

MOST_AVERAGED = 150  # rounds, where each adds fitted classifiers that every prediction must ask


class SpacedAverage(RunningAverage):
    """The mean of every `step`-th policy. When those become too many, every other one goes."""

    def __init__(self, placeholder: Policy, step: int) -> None:
        super().__init__(placeholder)
        self._step = step
        self._rounds = 0
        self._kept: list[Policy] = []

    def add(self, policy: Policy) -> None:
        if self._rounds % self._step == 0:
            self._kept.append(policy)
            super().add(policy)
        self._rounds += 1
        if self.count > MOST_AVERAGED:
            self._step *= 2
            self._kept = self._kept[::2]
            super().__init__(self._kept[0])
            for each in self._kept:
                super().add(each)
