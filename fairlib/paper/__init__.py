"""The method of "Metric-Free Individual Fairness in Online Learning" (Bechavod, Jung and Wu, 2020).

Similar people should get similar chances, but nobody can write down what "similar" means. So in each round an
auditor looks at a few people, and may point at one pair who were treated unfairly. That is enough to learn a
policy that is both accurate and fair.

This folder holds the method and nothing else. It needs only NumPy, so you can copy it into a project of your
own. We wrote it from a talk on the paper, and chapter 5 of the course explains it. Read it in this order:

1. ``policy.py``: hypotheses, and the policies that mix them
2. ``auditor.py``: what is unfair, and what a complaint is
3. ``fair_batch.py``: the game, and the average policy that comes out of it
4. ``reduction.py``: a complaint becomes two fake examples
5. ``hedge.py``: a learner for those examples, if the hypotheses can be listed
6. ``oracle.py``: a way to reach hypotheses that cannot be listed
7. ``context_ftpl.py``: the paper's learner, which needs only that

Chapter 5's `Hedge` is our `Reduction` around `ExponentialWeights`, and its `ContextFTPL` is the same around
`PerturbedLeader`. Its `Game` is our `FairBatch` with a table, a log and default constants. The code here
trusts its input, and leaves every constant to you.

Examples
--------
This example uses all of the folder, so come back to it when you have read the seven files.

An applicant is two numbers: an income between 0 and 1, and a district, which is 0 or 1. Both predict who
repays a loan. Each hypothesis lends from some income up, in district 0, in district 1 or in both. One more
never lends.

>>> import numpy as np
>>> from fairlib import paper  # in a copy of the folder: import paper
>>> rng = np.random.default_rng(0)
>>> def applicants(k):
...     income = rng.random(k)
...     district = rng.integers(2, size=k)
...     repays = rng.random(k) < (income + district) / 2
...     return np.column_stack([income, district]), repays.astype(float)
>>> def decide(people):
...     income, district = people[:, [0]], people[:, [1]]
...     enough = income >= np.linspace(0, 0.8, 5)  # a column for each threshold
...     never = np.zeros((len(people), 1))
...     return np.hstack([never, enough, enough & (district == 0), enough & (district == 1)])
>>> hypotheses = paper.FiniteClass(decide, size=1 + 3 * 5)

Our simulated auditor thinks that only the income should matter. The learner is never told so.

>>> def auditor(batch):
...     income = batch.features[:, 0]
...     distances = np.abs(income[:, None] - income)
...     return paper.largest_violation(paper.excess(batch.probabilities, distances, tolerance=0.2))

The learner is the reduction around Context-FTPL, which needs an oracle and a separator.

>>> crowd, _ = applicants(200)
>>> separator = crowd[paper.find_separator(hypotheses.votes(crowd))]
>>> def play(penalty):
...     oracle = paper.ExhaustiveOracle(hypotheses, separator)
...     online = paper.PerturbedLeader(oracle, len(separator), rate=0.05, n_draws=400, rng=rng)
...     game = paper.FairBatch(paper.Reduction(online, penalty))
...     error, n_complaints = game.play((applicants(10) for _ in range(1000)), auditor)
...     twins = np.array([[0.5, 0], [0.5, 1]])  # the same income, in different districts
...     print(f"error {error / 10_000:.2f}, {n_complaints} complaints,", end=" ")
...     print("twins get", game.average_policy.on(twins).round(2))

With a penalty of 0 it ignores the complaints, and learns to go by the district. With a penalty of 20 it errs
more, and gives two people with the same income nearly the same chance.

>>> play(penalty=0)
error 0.26, 996 complaints, twins get [0.01 0.99]
>>> play(penalty=20)
error 0.43, 210 complaints, twins get [0.46 0.5 ]
"""

from .auditor import Complaint, Verdict, complaint_about, excess, largest_violation
from .context_ftpl import PerturbedLeader
from .fair_batch import Batch, FairBatch, Learner, RunningAverage, batch_error
from .hedge import ExponentialWeights, softmax
from .oracle import ExhaustiveOracle, Oracle, find_separator
from .policy import FiniteClass, Policy
from .reduction import OnlineLearner, Reduction, fake_examples

__all__ = [
    "Batch",
    "Complaint",
    "ExhaustiveOracle",
    "ExponentialWeights",
    "FairBatch",
    "FiniteClass",
    "Learner",
    "OnlineLearner",
    "Oracle",
    "PerturbedLeader",
    "Policy",
    "Reduction",
    "RunningAverage",
    "Verdict",
    "batch_error",
    "complaint_about",
    "excess",
    "fake_examples",
    "find_separator",
    "largest_violation",
    "softmax",
]
