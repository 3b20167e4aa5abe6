"""The explorable's people, rules and constants, as plain data. The library works them out beforehand."""

from functools import cache
from typing import Any

import numpy as np

from .._utils.wording import plain_facts, plain_name
from ..auditors import RankDistance, distance_matrix
from ..evaluation import best_fair_policy
from ..game import FixedSequence, Game, Settings
from ..hypotheses import ListedClass
from ..learners import Rehearsing
from ..sitting import Sitting
from ..tables import load_dataset

FIVE = [10, 23, 1, 5, 39]  # chapter 4's rows of German Credit
COLUMNS = ["checking", "months", "amount", "history", "savings", "employed", "housing", "age"]  # chapter 3's


@cache
def cast() -> dict[str, Any]:
    """Work out all that `Explorable` needs, in a form that JSON can hold."""
    german = load_dataset("german")
    return {"five": _five(german), "german": _sitting(german)}


def _five(german: Any) -> dict[str, Any]:
    people = german.X.loc[FIVE, ["checking", "months", "age"]]
    rules = {"age > 25": lambda X: X.age > 25, "months ≤ 12": lambda X: X.months <= 12}
    hypotheses = ListedClass.from_rules(rules, people, always=False)
    distance = RankDistance(german.X, ["checking", "months"])
    # The rate is twice the chapter's, so that one round moves the policy far enough to see.
    settings = Settings(batch_size=5, penalty=5, learning_rate=0.15)
    game = Game(hypotheses, Rehearsing, FixedSequence(people, german.y[FIVE], [range(5)]), settings)
    plain = _plain(game, german)
    return plain | {
        "start": [0.1, 0.6, 0.3],
        "rules": hypotheses.names,
        "distances": distance_matrix(distance, people).tolist(),
        "best": best_fair_policy(game.play(None, 1), distance).policy.weights.tolist(),
    }


def _sitting(german: Any) -> dict[str, Any]:
    X = german.X[COLUMNS]
    sitting = Sitting.teach(X, german.y, learner="rehearsing", folder=None)
    plain = _plain(sitting.game, german)
    rivals = sitting.held_out_chances()[["cautious policy", "constant"]]
    distance = RankDistance(X, german.relevant)
    return plain | {
        "start": sitting.game.settings.starting_log_weights(sitting.game.hypotheses).tolist(),
        "batches": sitting.game.play(None, sitting.n_batches).rows.tolist(),  # no verdict changes who comes
        "held_out": sitting.held_out.tolist(),
        "distances": distance_matrix(distance, X.iloc[sitting.held_out]).round(6).tolist(),
        "rivals": rivals.to_dict("list"),
    }


def _plain(game: Any, german: Any) -> dict[str, Any]:
    """Describe a game with the rehearsing learner."""
    people = game.arrivals.X
    online = game.learner.reduction.online
    named = {column: plain_name(column, german.words) for column in people}
    return {
        "people": [
            {named[column]: value for column, value in facts.items()}
            for facts in plain_facts(people, german.words)
        ],
        "labels": german.y[people.index].tolist(),
        "votes": game.hypotheses.predict(people).tolist(),
        "separator": game.hypotheses.votes(game.hypotheses.separator).tolist(),
        "alpha": game.settings.alpha,
        "epsilon": game.settings.epsilon,
        "rate": online.rate,
        "penalty": game.learner.penalty,
        "margin": game.learner.margin,
        "n_draws": online.shape[0],
        "noise": np.random.default_rng(online.rng.bit_generator.seed_seq).bit_generator.state,
    }
