"""What ran in a game, and how it went, in words. A fitted estimator displays this."""

import numpy as np

from .._utils.training import last_step
from ..game import Game
from ..hypotheses import ClassifierClass, ListedClass, expected_error
from ..learners import Exploring
from .free_baselines import best_constant, most_accurate

MOST_PEOPLE = 5000  # on whom the errors are measured


def account_of(game: Game) -> str:
    """Name the learner and its class, count the complaints, and compare the error with the cautious one."""
    settings = game.settings
    step = game.rows.size // MOST_PEOPLE + 1
    people = game.features[game.rows.ravel()[::step]]
    labels = game.labels.ravel()[::step]
    accurate = most_accurate(game.hypotheses, people, labels).on(people)
    cautious = settings.tolerance * accurate + (1 - settings.tolerance) * best_constant(labels)
    error = expected_error(game.average_policy.on(people), labels)
    audited = np.any(game.log.columns()["audited"])
    complaints = f"{len(game.complaints):,} of them drew a complaint" if audited else "there was no auditor"
    return (
        f"{_learner(game)} played {game.round:,} rounds of {settings.batch_size:,} people, "
        f"and {complaints}.\n"
        f"It learned over {_hypotheses(game)}.\n"
        f"On the people who arrived, the model's error is {error:.3f}.\n"
        f"The cautious policy, which is fair without any auditor, has {expected_error(cautious, labels):.3f}."
    )


def _learner(game: Game) -> str:
    learner = game.learner
    if isinstance(learner, Exploring):
        return f"{type(learner._learner).__name__}, under one-sided feedback,"
    return type(learner).__name__


def _hypotheses(game: Game) -> str:
    hypotheses = game.hypotheses
    if isinstance(hypotheses, ListedClass):
        return f"a listed class of {len(hypotheses):,} rules"
    oracle = hypotheses.classifier if isinstance(hypotheses, ClassifierClass) else hypotheses
    return f"a class whose oracle is {type(last_step(oracle)[0]).__name__}"
