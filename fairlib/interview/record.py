"""An interview as typed, plain data, and what follows from that alone. docs/formats.md has the fields."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, NotRequired, Self, TypedDict

from ..game import Settings
from ..learners import gap_limit
from ..sitting.record import Record


class Answer(TypedDict):
    rows: list[int]
    probabilities: list[float]
    answer: str
    simulated: bool
    check: int | None  # which check it belongs to; None while teaching
    base: NotRequired[int]  # these two are as in `Pair`, and only for people who are made up
    changed: NotRequired[list[str]]
    withdrawn: NotRequired[bool]  # not stored, but worked out from the withdrawals


class Checked(TypedDict):
    """One check: the model that it froze, and the stretch of pairs that it has shown."""

    limits: list[Any] | None  # the model's complaints; None once the interview has started again
    weights: list[float]
    start: int
    end: int


class Pair(NamedTuple):
    """Two people, the favoured first. Without a `base`, they are the rows `higher` and `lower` of X.

    With one, both are that row, except in the `changed` columns, where they have those two rows' values.
    """

    higher: int
    lower: int
    base: int | None = None
    changed: tuple[str, ...] = ()

    @classmethod
    def of(cls, answer: Answer) -> Self:
        return cls(answer["rows"][0], answer["rows"][1], answer.get("base"), tuple(answer.get("changed", ())))

    def plain(self) -> Any:
        made_up = {"base": self.base, "changed": list(self.changed)} if self.changed else {}
        return {"rows": [self.higher, self.lower]} | made_up


class Limit(NamedTuple):
    """What a complaint demands: that the pair's chances are at most `gap` apart."""

    pair: Pair
    gap: float

    def plain(self) -> list[Any]:
        return [self.pair.higher, self.pair.lower, self.gap, *self.pair.changed]


Limits = tuple[Limit, ...]


@dataclass(frozen=True, kw_only=True)
class InterviewRecord(Record):
    kind: str = "interview"
    alpha: float
    epsilon: float
    n_questions: int
    n_checks: int
    n_common: int
    questions: str
    held_out: str
    rows: list[int]
    n_pool: int
    names: list[str] | None
    checks: list[Checked] = field(default_factory=list)
    # Each family stores what it has fitted.
    rules: str | None = None  # a name or a hash, if the class is not "scores"
    error_rates: list[float] | None = None
    repair: dict[str, Any] | None = None

    def blank(self) -> Self:
        return replace(self, verdicts=[], checks=[])

    @property
    def settings(self) -> Settings:
        return Settings(self.alpha, self.epsilon, batch_size=2)

    @property
    def answers(self) -> list[Answer]:
        withdrawn = {entry["withdraws"] for entry in self.verdicts if "withdraws" in entry}
        answers = [entry for entry in self.verdicts if "answer" in entry]
        return [answer | {"withdrawn": i in withdrawn} for i, answer in enumerate(answers)]

    def answers_to(self, check: int | None) -> list[Answer]:
        return [answer for answer in self.answers if answer["check"] == check]

    @property
    def limits(self) -> dict[int, Limit]:
        """Those of the standing complaints, by position in `answers`."""
        settings = self.settings
        return {
            i: Limit(Pair.of(answer), gap_limit(shown_gap(answer), settings))
            for i, answer in enumerate(self.answers)
            if answer["answer"] == "unfair" and answer["check"] is None and not answer["withdrawn"]
        }


def shown_gap(answer: Answer) -> float:
    return answer["probabilities"][0] - answer["probabilities"][1]
