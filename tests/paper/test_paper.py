"""The paper's folder stands alone, and is the one copy of the method."""

import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from instances import random_instance, seeds
from places import ROOT

import fairlib as fl
from fairlib import paper

FOLDER = ROOT / "fairlib/paper"
WITH_ONLY_NUMPY = """
import sys

class Blocker:
    def find_spec(self, name, *_):
        if name.split(".")[0] not in {{"numpy", "{package}", *sys.stdlib_module_names}}:
            raise ImportError(f"{{name}} is blocked")

sys.meta_path.insert(0, Blocker())
import doctest
{importing}
results = [doctest.testmod(module) for module in (paper, paper.oracle)]
sys.exit(any(failed or not attempted for failed, attempted in results))
"""


def test_its_example_plays_with_every_other_package_blocked():
    script = WITH_ONLY_NUMPY.format(package="fairlib", importing="from fairlib import paper")
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_copy_of_the_folder_plays_without_the_library(tmp_path):
    start = shutil.copytree(FOLDER, tmp_path / "paper") / "__init__.py"
    start.write_text(start.read_text("utf-8").replace("from fairlib import paper", "import paper"), "utf-8")
    script = WITH_ONLY_NUMPY.format(package="paper", importing="import paper")
    subprocess.run([sys.executable, "-c", script], check=True, cwd=tmp_path)


def test_it_is_short_and_both_its_lists_of_files_are_whole():
    files = {path.name: path.read_text("utf-8") for path in FOLDER.glob("*.py")}
    assert sum(text.count("\n") for text in files.values()) <= 800
    listed = re.findall(r"(?m)^\d\. ``(\S+)``", paper.__doc__)
    assert sorted([*listed, "__init__.py"]) == sorted(files)
    assert listed == re.findall(
        r"\| \[\S+\]\(paper/(\w+\.py)\)", (ROOT / "fairlib/README.md").read_text("utf-8")
    )


@pytest.mark.parametrize("name", ["hedge", "ftpl"])
@given(seed=seeds)
def test_it_plays_the_same_game_as_the_table_does(name, seed):
    X, y, hypotheses, distance, _ = random_instance(seed)
    settings = fl.Settings(batch_size=4, n_rounds=30, penalty=3, learning_rate=0.3, n_draws=20)
    on_table = fl.Game(hypotheses, fl.learners.LEARNERS[name], fl.IID(X, y), settings, seed)
    on_table.play(fl.SimulatedAuditor(distance))

    votes = np.vstack([hypotheses.predict(X), hypotheses.votes(hypotheses.separator)])
    finite = paper.FiniteClass(lambda people: votes[people], len(hypotheses))
    separator = np.arange(len(X), len(votes))
    oracle = paper.ExhaustiveOracle(finite, separator)
    learners_rng = np.random.default_rng(seed).spawn(4)[2]
    online = {
        "hedge": paper.ExponentialWeights(finite, 0.3),
        "ftpl": paper.PerturbedLeader(oracle, len(separator), 0.3, 20, learners_rng),
    }[name]

    def auditor(batch):
        distances = distance.matrix[np.ix_(batch.features, batch.features)]
        return paper.largest_violation(paper.excess(batch.probabilities, distances, 0.2))

    game = paper.FairBatch(paper.Reduction(online, 3))
    error, n_complaints = game.play(zip(on_table.rows, on_table.labels, strict=True), auditor)
    assert (error, n_complaints) == pytest.approx((on_table.history.error.sum(), len(on_table.complaints)))
    np.testing.assert_allclose(game.average_policy.weights, on_table.average_policy.weights)


@given(seed=seeds)
def test_inequality_1_holds_when_anybody_arrives_in_batches_of_any_size(seed):
    rng = np.random.default_rng(seed)
    rules = paper.FiniteClass(lambda income: income[:, None] > [1, 0.3, 0.6], size=3)  # the first is "never"
    hedge = paper.ExponentialWeights(rules, rate=0.5)
    game = paper.FairBatch(paper.Reduction(hedge, penalty=4))
    arrivals = [(income, 1.0 * (income > 0.6)) for income in map(rng.random, rng.integers(1, 9, size=40))]
    gaps, rules_gaps = [], np.zeros(3)

    def strict(batch):
        if verdict := paper.largest_violation(paper.excess(batch.probabilities, 0, tolerance=0.2)):
            gaps.append(np.ptp(batch.probabilities))
            rules_gaps[:] += [1, -1] @ rules.votes(batch.features[list(verdict)])
        return verdict

    error, n_complaints = game.play(arrivals, strict)
    lagrangians = sum(rules.losses(*batch) for batch in arrivals) + 4 * rules_gaps
    np.testing.assert_allclose(-hedge.log_weights / hedge.rate, lagrangians + 4 * n_complaints)
    fake_regret = error + 4 * sum(gaps) - lagrangians.min()
    fair = rules.mix(np.array([0.9, 0, 0.1]))
    regret = error - sum(paper.batch_error(fair.on(income), labels) for income, labels in arrivals)
    assert n_complaints == len(gaps) > 0 and regret + 4 * 0.1 * n_complaints <= fake_regret + 1e-9


@given(seed=seeds)
def test_a_separator_tells_apart_all_that_its_crowd_does(seed):
    votes = np.random.default_rng(seed).random((12, 40)) < 0.2
    separator = paper.find_separator(votes)
    assert np.unique(votes[separator], axis=1).shape[1] == np.unique(votes, axis=1).shape[1]


def test_what_would_go_wrong_in_silence_is_right_or_refused():
    rules, other_rules = (paper.FiniteClass(lambda people: people, 2) for _ in range(2))
    assert rules.losses(np.eye(2), np.array([1, 0], np.uint8)).tolist() == [0, 2]
    with pytest.raises(ValueError, match="one and the same class"):
        rules.mix(np.array([1, 0])).blend(other_rules.mix(np.array([1, 0])), 0.5)
    with pytest.raises(ValueError, match="NaN"):
        paper.largest_violation(np.array([[-1, np.nan], [0.5, -1]]))
