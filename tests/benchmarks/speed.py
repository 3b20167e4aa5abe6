"""Speed and growth. Whatever is compared is timed in turns, in one run."""

import resource
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from reference import reference
from scipy.special import expit

import fairlib as fl
from fairlib import paper
from fairlib.game import Batch, Population
from fairlib.hypotheses.listed import ListedOracle
from fairlib.learners import ContextFTPL, Hedge

Figures = Iterator[tuple[str, float]]
ROUNDS = 5000


def fastest(*jobs: Callable[[], object], repeats: int = 7) -> np.ndarray:
    seconds = np.empty((repeats, len(jobs)))
    for repeat, job in np.ndindex(seconds.shape):
        start = time.perf_counter()
        jobs[job]()
        seconds[repeat, job] = time.perf_counter() - start
    return seconds.min(axis=0)


class OneCallADraw(ListedOracle):
    def leaders(self, noise: np.ndarray) -> fl.Policy:
        weights = [ListedOracle.leaders(self, draw[None]).weights for draw in noise]
        return fl.Policy(self.hypotheses, np.mean(weights, axis=0))


def rounds() -> Figures:
    X, y, distance = reference("compas")
    H, auditor = fl.stumps(X), fl.SimulatedAuditor(distance)
    votes, labels = H.predict(X).astype(float), y.to_numpy(float)
    rate, penalty = fl.Settings(n_rounds=ROUNDS).constants(H)

    places = X[["age", "priors"]].rank(pct=True).mean(axis=1).to_numpy()

    def lean(batch: Batch, p: np.ndarray) -> tuple[int, int] | None:
        """The cheapest auditor, beside which the game's own cost shows most."""
        here = places[batch.rows]
        excess = p[:, None] - p - np.abs(here[:, None] - here)
        worst = int(excess.argmax())
        return divmod(worst, len(p)) if excess.flat[worst] > 0.2 else None

    def bare_hedge(auditor: Callable = auditor) -> None:
        rng, population = np.random.default_rng(0), Population(X)
        losses, total = np.zeros(len(H)), np.zeros(len(H))
        for _ in range(ROUNDS):
            weights = np.exp(-rate * (losses - losses.min()))
            weights /= weights.sum()
            total += weights
            rows = rng.integers(len(X), size=10)
            batch = votes[rows]
            pair = auditor(Batch(population, rows, batch, 0.2, rng), batch @ weights)
            losses += (1 - 2 * labels[rows]) @ batch
            if pair:
                losses += penalty * (batch[pair[0]] - batch[pair[1]])

    def paper_alone() -> None:
        """As in the bare loop, a person comes as a row of votes, and the auditor knows which row."""
        rng, population = np.random.default_rng(0), Population(X)
        rows = None

        def arrivals() -> Iterator[tuple[np.ndarray, np.ndarray]]:
            nonlocal rows
            for _ in range(ROUNDS):
                rows = rng.integers(len(X), size=10)
                yield votes[rows], labels[rows]

        def audit(batch: paper.Batch) -> paper.Verdict:
            return auditor(Batch(population, rows, batch.features, 0.2, rng), batch.probabilities)

        online = paper.ExponentialWeights(paper.FiniteClass(lambda people: people, len(H)), rate)
        paper.FairBatch(paper.Reduction(online, penalty)).play(arrivals(), audit)

    def fit(learner: str, n_rounds: int = ROUNDS, auditor: Callable = auditor) -> Callable[[], object]:
        return lambda: fl.AuditedClassifier(auditor, learner, H, n_rounds=n_rounds).fit(X, y)

    bare, alone, hedge, remembering = fastest(bare_hedge, paper_alone, fit("hedge"), fit("remembering"))
    yield "bare NumPy round, µs", bare / ROUNDS * 1e6
    yield "Hedge round through paper alone ÷ bare", alone / bare
    yield "Hedge round ÷ bare", hedge / bare
    yield "remembering round ÷ bare", remembering / bare

    bare, hedge = fastest(lambda: bare_hedge(lean), fit("hedge", auditor=lean))
    yield "Hedge round ÷ bare, with a lean auditor", hedge / bare

    def ftpl(one_by_one: bool) -> None:
        game = fl.Game(H, ContextFTPL, fl.IID(X, y), fl.Settings())
        if one_by_one:
            game.learner.online.oracle = OneCallADraw(H, H.separator)
        game.play(auditor, 200)

    at_once, one_by_one = fastest(lambda: ftpl(False), lambda: ftpl(True), repeats=3)
    yield "Context-FTPL: a call a draw ÷ all at once", one_by_one / at_once

    growth = []
    for learner in ["hedge", "remembering", "ftpl"]:
        short, long = fastest(fit(learner, 2000), fit(learner, 20_000), repeats=2)
        growth.append(long / 10 / short)
    yield "a round at 20,000 ÷ at 2,000 (worst learner)", max(growth)

    def peak(n_rounds: int) -> int:
        tracemalloc.start()
        fl.AuditedClassifier(auditor, "hedge", scores, n_rounds=n_rounds).fit(X[:200], y[:200])
        peak_bytes = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak_bytes

    scores = fl.scores(X, y)
    yield "memory a round ÷ a row of weights", (peak(20_000) - peak(2000)) / 18_000 / (8 * len(scores))


def comparator() -> Figures:
    X, y, distance = reference("adult")
    X = fl.load_dataset("adult").X.loc[X.index]  # all its columns, for a larger class
    game = fl.Game(fl.scores(X, y), Hedge, fl.IID(X, y), fl.Settings()).play(None)
    yield "best fair policy: hypotheses", len(game.hypotheses)
    yield "best fair policy: seconds", fastest(lambda: fl.best_fair_policy(game, distance), repeats=2)[0]


def fit_and_predict(n_rows: int) -> tuple[float, float]:
    data = fl.load_dataset("adult")
    X = data.X.sample(n_rows, replace=True, random_state=0)
    y = data.y[X.index].to_numpy()
    model = fl.AuditedClassifier(fl.SimulatedAuditor(fl.RankDistance(X, data.relevant)))
    seconds = fastest(lambda: model.fit(X, y).predict_proba(X), repeats=1)[0]
    return seconds, peak_gigabytes()


def peak_gigabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)


def rows(job: Callable[[int], tuple[float, float]] = fit_and_predict) -> Figures:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        (small, _), (large, peak) = fresh.map(job, [100_000, 1_000_000])
    yield "a million rows: seconds", large
    yield "a million rows ÷ 100,000", large / small
    yield "a million rows: peak GB", peak


def median_ms(interview: fl.Interview) -> float:
    """From an answer to the next question, saving included, without a browser."""

    def turn() -> None:
        interview.answer(["unfair", "fair", "fair"][len(interview.answers) % 3])
        assert interview.question

    return 1000 * np.median([fastest(turn, repeats=1)[0] for _ in range(20)])


def answers() -> Figures:
    data, rng = fl.load_dataset("adult"), np.random.default_rng(0)
    long, wide = data.X.sample(1_000_000, replace=True, random_state=0), rng.normal(size=(20_000, 100))
    scores = expit(wide @ rng.normal(size=100) / 4)
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        interview = fl.Interview.teach(long, data.y[long.index].to_numpy(), folder=folder)
        yield "an interview's start at a million rows, seconds", time.perf_counter() - start
        yield "an answer at a million rows, median ms", median_ms(interview)
        yield (
            "an answer at 100 columns, median ms",
            median_ms(fl.Interview.teach(wide, rng.random(20_000) < scores, folder=folder)),
        )
        yield (
            "a repair's answer at 100 columns, median ms",
            median_ms(fl.Interview.repair(scores, wide, folder=folder)),
        )


def scorecard_on(shape: str) -> tuple[float, float, float]:
    data, rng = fl.load_dataset("adult"), np.random.default_rng(0)
    X = data.X.sample(1_000_000 if shape == "long" else 20_000, replace=True, random_state=0)
    y = data.y[X.index].to_numpy()
    if shape == "wide":
        X = rng.normal(size=(20_000, 100))
        y = rng.random(20_000) < expit(X @ rng.normal(size=100) / 4)
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        interview = fl.Interview.scorecard(X, y, folder=folder)
        assert interview.question
        return time.perf_counter() - start, median_ms(interview), peak_gigabytes()


def scorecards() -> Figures:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        usual, long, wide = fresh.map(scorecard_on, ["usual", "long", "wide"])
    for where, (start, answer, _) in {
        "on Adult": usual,
        "at a million rows": long,
        "at 100 columns": wide,
    }.items():
        yield f"a scorecard's start {where}, seconds", start
        yield f"a scorecard's answer {where}, median ms", answer
    yield "a scorecard at a million rows: peak GB", long[2]
