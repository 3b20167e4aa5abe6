"""An interview as typed, plain data, and what follows from that alone. docs/formats.md has the fields."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, NotRequired, Self, TypedDict

from .._utils.classifiers import CUTOFF
from ..game import Settings
from ..learners import gap_limit
from ..models.repair import PlainRepair
from ..models.scorecard import Knots
from ..sitting.file import FORMATS
from ..sitting.record import Record
from ..tables.outcomes import PlainClasses, TwoClasses

NEVER_MATTERS = "never matters"
WRONG_WAY = "wrong way round"


class Answer(TypedDict):
    rows: list[int]
    probabilities: list[float]
    answer: str
    simulated: bool
    check: int | None  # which check it belongs to; None while teaching
    base: NotRequired[int]  # these two are as in `Pair`, and only for people who are made up
    changed: NotRequired[list[str]]
    doubted: NotRequired[bool]  # a complaint so costly that it binds only if it is made again
    repeats: NotRequired[int]  # the position of such a complaint, if this question asked it again
    withdrawn: NotRequired[bool]  # these two are worked out from later entries
    remark: NotRequired[str]


class Checked(TypedDict):
    """One check: the model that it froze, and the stretch of pairs that it has shown."""

    limits: list[Any] | None  # the model's complaints; None once the interview has started again
    weights: list[float]
    start: int
    end: int


class StoredRepair(PlainRepair):
    """What a repair's interview stores."""

    scores: list[float]  # of those who take part


class AskedScorecard(PlainClasses):
    """What a call to `Interview.scorecard` asked for."""

    ignore: list[str]
    monotone: dict[str, int]
    orders: dict[str, list[str]]  # of the ordered categories, which no fingerprint shows
    scores: list[float] | None  # of those who take part


class StoredScorecard(AskedScorecard, total=False):
    """The same, with what was fitted before the first question."""

    cutoff: float
    columns: list[dict[str, Any]]
    anonymous: bool
    believable: bool  # whether the check's twins are; see questions/earlier_twins.py
    knots: list[Knots]
    parts: list[list[list[float]]]
    base: float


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
    """What a complaint demands: that the pair's chances are at most `gap` apart, and what a `remark` adds."""

    pair: Pair
    gap: float
    remark: str | None = None

    def plain(self) -> list[Any]:
        return [self.pair.higher, self.pair.lower, self.gap, *self.pair.changed, *filter(None, [self.remark])]


Limits = tuple[Limit, ...]


@dataclass(frozen=True, kw_only=True)
class InterviewRecord(Record):
    ANSWERED: ClassVar[list[str]] = ["verdicts", "checks"]

    kind: str = "interview"
    format: int = FORMATS["interview"]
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
    repair: StoredRepair | None = None
    scorecard: StoredScorecard | None = None

    @property
    def method(self) -> str:
        """Which kind of interview this is, by the name that a job gives it."""
        return "scorecard" if self.scorecard else "repair" if self.repair else "interview"

    @property
    def settings(self) -> Settings:
        return Settings(self.alpha, self.epsilon, batch_size=2)

    @property
    def classes(self) -> TwoClasses:
        named = self.repair or self.scorecard
        return TwoClasses.from_plain(named) if named else TwoClasses()

    @property
    def cutoff(self) -> float:
        """The chance from which a scorecard says yes. Other models are compared at one half."""
        return self.scorecard["cutoff"] if self.scorecard else CUTOFF

    @property
    def from_scores(self) -> bool:
        return bool(self.repair or (self.scorecard and self.scorecard["scores"]))

    @property
    def answers(self) -> list[Answer]:
        answers = [entry | {"withdrawn": False} for entry in self.verdicts if "answer" in entry]
        for entry in self.verdicts:
            if "withdraws" in entry:
                answers[entry["withdraws"]]["withdrawn"] = True
            elif "remarks_on" in entry:
                answers[entry["remarks_on"]]["remark"] = entry["says"]
        return answers

    def answers_to(self, check: int | None) -> list[Answer]:
        return [answer for answer in self.answers if answer["check"] == check]

    @property
    def limits(self) -> dict[int, Limit]:
        """What each standing complaint demands, by its position in `answers`."""
        limits = {}
        for i, (answer, again) in self._complaints().items():
            confirmed = "unfair" in again or "remark" in answer
            if confirmed or not answer.get("doubted"):
                gap = gap_limit(shown_gap(answer), self.settings)
                limits[i] = Limit(Pair.of(answer), gap, answer.get("remark"))
        return limits

    @property
    def in_doubt(self) -> int | None:
        """The position of the complaint that must be asked again, if any. Two answers of three decide."""
        for i, (answer, again) in self._complaints().items():
            if answer.get("doubted") and "remark" not in answer and again in ([], ["fair"]):
                return i
        return None

    def _complaints(self) -> dict[int, tuple[Answer, list[str]]]:
        """List the complaints that teach and were not withdrawn, with the answers to their repeats."""
        answers = self.answers
        complaints = {}
        for i, answer in enumerate(answers):
            teaches = answer["check"] is None and "repeats" not in answer
            if teaches and answer["answer"] == "unfair" and not answer["withdrawn"]:
                again = [later["answer"] for later in answers[i:] if later.get("repeats") == i]
                complaints[i] = answer, again
        return complaints


def shown_gap(answer: Answer) -> float:
    return answer["probabilities"][0] - answer["probabilities"][1]
