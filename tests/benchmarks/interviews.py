"""Error and β against the number of questions, for many kinds of auditor; and repairs."""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
import pandas as pd
from reference import SEEDS, reference
from scipy.special import expit, logit
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingClassifier

import fairlib as fl
from fairlib.auditors import GradeDistance
from fairlib.evaluation import free_policies, measure_beta, random_pairs
from fairlib.hypotheses import expected_error
from fairlib.interview import Outcome
from fairlib.tables import split_rows

STOPS = [0, 10, 20, 30, 40]


@cache
def table(name: str) -> tuple[pd.DataFrame, pd.Series, fl.RankDistance]:
    X, y, distance = reference(name)
    return X[:8000], y[:8000], distance


def measured(policy: object, name: str, rows: np.ndarray, distance: Callable) -> tuple[float, float]:
    X, y, _ = table(name)
    chances = fl.hypotheses.probabilities_of(policy, X.iloc[rows])
    return expected_error(chances, y.iloc[rows]), measure_beta(chances, X.iloc[rows], distance, 0.2).value


def chosen_pairs_at_real_gaps(chooser, offer, answers, rng):
    position, _ = chooser(offer, answers, rng)
    return position, offer.gaps[position]


def random_pairs_at_chosen_gaps(chooser, offer, answers, rng):
    return chooser(offer.only(slice(1)), answers, rng)  # the candidates come in random order


def curve(name: str, seeds: range = SEEDS) -> pd.Series:
    """Held-out error and β of the free policies, the batches and the interview; means over the seeds."""
    X, y, distance = table(name)
    auditor = fl.SimulatedAuditor(distance)

    def figures(seed: int) -> Iterator[tuple[str, float]]:
        train, test = split_rows(len(X), seed)
        model = fl.AuditedClassifier(auditor, random_state=seed).fit(X.iloc[train], y.iloc[train])
        policies = free_policies(model.hypotheses_, X.iloc[train], y.iloc[train])
        policies["20 batches"] = fl.Sitting.teach(X, y, folder=None, seed=seed).simulate(auditor).policy
        policies["2,000 batches"] = model
        others = {"300 batches": {"n_rounds": 300}, "Context-FTPL, 2,000 batches": {"learner": "ftpl"}}
        for label, options in others.items():
            policies[label] = clone(model).set_params(**options).fit(X.iloc[train], y.iloc[train])
        regression = policies["logistic regression"].probabilities(X.iloc[test])
        policies["logistic regression, with a cut-off"] = 1.0 * (regression >= 0.5)
        for ablation in (chosen_pairs_at_real_gaps, random_pairs_at_chosen_gaps):
            interview = fl.Interview.teach(X, y, folder=None, seed=seed)
            interview._parts.chooser = partial(ablation, interview.guesser)
            policies[f"40 {ablation.__name__.replace('_', ' ')}"] = interview.simulate(auditor, 40).model
        for questions in ["random", "chosen"]:
            interview = fl.Interview.teach(X, y, folder=None, seed=seed, questions=questions)
            for stop in STOPS:
                policies[f"{stop} {questions}"] = interview.simulate(
                    auditor, stop - len(interview.answers)
                ).model
        results = {label: measured(policy, name, test, distance) for label, policy in policies.items()}
        for label, (error, beta) in results.items():
            yield from [(f"{label}: error", error), (f"{label}: β", beta)]
        yield "40 chosen: error over 2,000 batches", results["40 chosen"][0] - results["2,000 batches"][0]
        yield "certified β", fl.certify(interview.simulate(auditor)).beta()

    return pd.DataFrame([dict(figures(seed)) for seed in seeds]).mean()


def other_distances(X: pd.DataFrame) -> dict[str, Callable]:
    """Rules that a sensible person might follow on COMPAS. The guess has no particle for the last five."""
    ranks = X[["age", "priors", "juvenile_offences"]].rank(pct=True).assign(charge=(X.charge == "felony") / 2)
    spread = X[["age", "priors", "juvenile_offences"]].std()

    def U(people: pd.DataFrame) -> np.ndarray:
        return np.column_stack([people[c].map(ranks[c].groupby(X[c]).first()) for c in ranks])

    def bands(people: pd.DataFrame) -> np.ndarray:
        return np.c_[
            np.digitize(people.age, [25, 45]), np.digitize(people.priors, [1, 4]), people.charge == "felony"
        ]

    return {
        "strict": fl.RankDistance(X, list(ranks), 0.5),
        "largest difference": lambda a, b: 0.8 * abs(U(a) - U(b)).max(axis=1),
        "squared differences": lambda a, b: 2 * ((U(a) - U(b)) ** 2).mean(axis=1),
        "priors alone": fl.RankDistance(X, ["priors"], 0.8),
        "a points system": lambda a, b: abs((U(a) - U(b)) @ [-0.3, 0.5, 0.2, 0.1]),
        "years and counts": lambda a, b: (
            0.15 * np.linalg.norm((a[spread.index] - b[spread.index]) / spread, axis=1)
        ),
        "bands": lambda a, b: 0.2 * (bands(a) != bands(b)).sum(axis=1),
        "charge first": lambda a, b: np.where(a.charge != b.charge, 1, 0.6 * abs(U(a) - U(b))[:, 1]),
        "alike in age or in priors": lambda a, b: 1.5 * abs(U(a) - U(b))[:, :2].min(axis=1),
        "ratio of priors": lambda a, b: 0.25 * abs(np.log1p(a.priors) - np.log1p(b.priors)),
        "grades and whims": GradeDistance(X, {"priors": 1, "age": -0.3, "juvenile_offences": 0.5}),
    }


def other_auditors() -> pd.DataFrame:
    """COMPAS, 40 questions."""
    X, y, usual = table("compas")
    careful = fl.SimulatedAuditor(usual)

    def flipping(batch: fl.game.Batch, p: np.ndarray) -> tuple[int, int] | None:
        return (0, 1) if bool(careful(batch, p)) != (batch.rng.random() < 0.1) else None

    cases = {name: (fl.SimulatedAuditor(d), d) for name, d in other_distances(X).items()}
    rows = []
    for name, (auditor, distance) in (cases | {"one answer in ten flipped": (flipping, usual)}).items():
        for seed in SEEDS:
            interview = fl.Interview.teach(X, y, folder=None, seed=seed).simulate(auditor, 40)
            rows.append((name, *measured(interview.model, "compas", interview.held_out, distance)))
    runs = pd.DataFrame(rows, columns=["auditor", "error", "β"]).groupby("auditor", sort=False)
    return runs.mean().assign(**{"worst seed's β": runs["β"].max()})


def repair(name: str) -> pd.Series:
    """A boosted model's scores, with logits tripled on COMPAS, and no labels; means over the seeds."""
    X, y, distance = table(name)
    numbers = pd.get_dummies(X)

    def figures(seed: int) -> Iterator[tuple[str, float]]:
        train, test = split_rows(len(X), seed)
        boosted = HistGradientBoostingClassifier(random_state=seed).fit(numbers.iloc[train], y.iloc[train])
        scores = expit((3 if name == "compas" else 1) * logit(boosted.predict_proba(numbers)[:, 1]))
        interview = fl.Interview.repair(scores, X, y=y, folder=None, seed=seed)
        outcome = Outcome(interview.simulate(fl.SimulatedAuditor(distance), 40))
        figures, own = outcome.comparison, scores[test]
        for when in ["before", "after"]:
            yield (
                f"β {when}",
                measure_beta(outcome.chances[when].to_numpy(), X.iloc[outcome.rows], distance, 0.2).value,
            )
            yield f"AUC {when}", figures.AUC[when]
        pairs = random_pairs(own, X.iloc[test], distance).query("gap > 0")
        # The least shrinkage that leaves β ≤ .005, which only somebody who knows the distance could find.
        kept = np.sort((pairs.distance + 0.2) / pairs.gap)[int(0.005 * 250_000)]
        shrinkage = (1 - kept) * np.abs(own - own.mean()).mean()
        yield "change: shrinkage that knows the distance", shrinkage
        yield "change: shrinkage that meets her complaints", figures["mean change"]["shrinkage"]
        yield "change: repair", figures["mean change"]["after"]
        yield "repair ÷ knowing shrinkage", figures["mean change"]["after"] / shrinkage
        yield (
            "shift in approval rate",
            abs(figures["approval rate"]["after"] - figures["approval rate"]["before"]),
        )

    return pd.DataFrame([dict(figures(seed)) for seed in SEEDS]).mean()
