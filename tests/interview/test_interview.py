import json

import numpy as np
import pandas as pd
import pytest
from instances import answer_all, by_age, loans, rich, short
from scipy.stats import binom
from sklearn.linear_model import LogisticRegression

import fairlib as fl
from fairlib.auditors import GradeDistance, between_rows
from fairlib.evaluation import CheckCertificate, best_policy_within, measure_beta
from fairlib.interview import Outcome
from fairlib.interview.choosers import Guesser, guess
from fairlib.interview.teaching import shown_at


@pytest.mark.slow
def test_chosen_questions_make_compas_fair_where_random_ones_do_not():
    data = fl.load_dataset("compas")
    distance, betas = fl.RankDistance(data.X, data.relevant), {}
    for questions in ("random", "chosen"):
        interview = fl.Interview.teach(data.X, data.y, folder=None, questions=questions)
        model = interview.simulate(fl.SimulatedAuditor(distance)).model
        betas[questions] = measure_beta(model, data.X.iloc[interview.held_out], distance, 0.2).value
    assert betas["chosen"] <= 0.005 and betas["random"] > 0.05
    assert betas["chosen"] < fl.certify(interview).beta() < 0.1
    outcome = Outcome(interview)
    assert outcome.gain()[0] > 0.015 and outcome.cares_about().index[0] in data.relevant
    assert outcome.comparison["guessed β"]["cautious policy"] == 0 < outcome.comparison["guessed β"]["before"]


def test_when_complaints_dry_up_every_second_question_looks_elsewhere(X, y, monkeypatch):
    def by_income_alone(stubborn, differences):
        return np.tile(5 * differences[:, guess.RANKS, 0], (len(stubborn.particles), 1))

    monkeypatch.setattr(guess.Guess, "distances", by_income_alone)
    asked = short(X, y, n_questions=23).simulate(lambda *_: None, 23).answers
    apart = np.ptp(X.income.rank(pct=True).to_numpy()[[answer["rows"] for answer in asked]], axis=1)
    assert apart[3::2].mean() > 3 * apart[4::2].mean()


def test_an_answer_reweights_the_guess(monkeypatch):
    monkeypatch.setattr(guess, "N_MOVES", 0)
    rng, differences = np.random.RandomState(0), np.full((1, 3, 2), 0.4, np.float32)
    prior = guess.Guess.before_any(Guesser.prior(2), 2, rng)
    chance = prior.objects(prior.distances(differences), 0.3).ravel()
    for objected, likelihood in [(True, chance), (False, 1 - chance)]:
        heard = prior.hearing(differences[0], 0.3, objected, rng)
        bayes = np.average(chance, weights=0.02 + 0.96 * likelihood)
        assert heard.objects(heard.distances(differences), 0.3).mean() == pytest.approx(bayes, abs=0.01)
        assert abs(bayes - chance.mean()) > 0.1


def test_what_is_shown_and_to_whom(X, y):
    interview, seen = short(X, y, n_questions=12, n_checks=5), []
    while question := interview.question:
        own = interview.model.predict_proba(X.iloc[question.rows])[:, 1]
        assert np.allclose(own, question.probabilities, atol=1e-5) != question.supposed
        assert 0.2 < np.subtract(*question.probabilities) <= own[0] - own[1] + 1e-5
        assert np.isin(question.rows, interview.held_out if question.checking else interview.training).all()
        seen += question.rows.tolist()
        interview.answer("unfair" if len(seen) % 3 == 0 else "fair")
    assert len(set(seen)) == len(seen) == 34


def test_a_program_is_shown_rows_of_the_table_that_was_passed(X, y):
    def auditor(batch, probabilities):
        pd.testing.assert_frame_equal(batch.people, X.iloc[batch.rows])
        assert (len(probabilities), batch.tolerance) == (2, 0.2)

    X, y = X[::-1], y[::-1]
    assert short(X, y).simulate(auditor).simulated
    with pytest.raises(ValueError, match="out of range"):
        short(X, y).simulate(lambda *_: (0, 2))
    with pytest.raises(ValueError, match="person's verdicts"):
        answer_all(short(X, y), "fair").simulate(auditor)


@pytest.mark.parametrize("seed", range(3))
def test_a_wrong_guess_never_yields_a_constraint_that_a_fair_policy_breaks(X, y, seed, monkeypatch):
    nonsense = np.random.default_rng(seed)
    monkeypatch.setattr(guess.Guess, "distances", lambda g, d: nonsense.random((len(g.particles), len(d))))
    distance = GradeDistance(X, {"age": 1}, seed=seed)
    interview = short(X, y, n_questions=25, seed=seed).simulate(fl.SimulatedAuditor(distance))
    between, (higher, lower, limits) = (
        between_rows(distance, X),
        map(np.array, zip(*interview.complaints.values(), strict=True)),
    )
    assert len(limits) > 2 and (between(higher, lower) + 0.1 <= limits + 1e-12).all()

    # So the policy errs little more than the best fair one: by the prior's cost, over λ.
    policy, train = interview.model.policy, interview.training
    H, (i, j) = policy.hypotheses, train[np.indices((len(train),) * 2).reshape(2, -1)]
    rates = H.losses(H.encode(X.iloc[train]), y.to_numpy(float)[train]) / len(train)
    best = best_policy_within(H, rates, H.encode(X), i, j, between(i, j) + 0.1)
    assert rates @ policy.weights <= rates @ best.weights + np.log(len(H) + 2 * np.exp(9)) / 150
    chances = policy.probabilities(X)
    assert (chances[higher] - chances[lower] <= limits + 1e-5).all()


@pytest.mark.slow
def test_the_certificate_covers_a_model_that_is_really_unfair():
    """Each run has a fresh table from one population. A bound even a fifth too small would miss too often."""
    population, _ = loans(20_000, seed=10**6)
    distance, limits = fl.RankDistance(population, ["age"], scale=0.3), []
    i, j = population[:10_000], population[10_000:]
    truth = (np.abs(np.subtract(*(rich(t).to_numpy() for t in (i, j)))) > distance(i, j) + 0.2).mean()
    for seed in range(40):
        X, _ = loans(1200, seed)
        interview = fl.Interview.repair(
            rich(X), X[["age"]], folder=None, n_questions=0, n_checks=60, seed=seed
        )
        limits.append(fl.certify(interview.simulate(fl.SimulatedAuditor(distance)), delta=0.3).beta())
    misses, if_smaller = (np.sum(truth > share * np.array(limits)) for share in (1, 0.8))
    assert truth > 0.4 and misses <= 0.3 * 40 < if_smaller


@pytest.mark.parametrize(("wide", "objects"), [(0.05, 0.9), (0.3, 0.1), (0.5, 0.5), (1, 0.11)])
def test_the_certificates_exact_chance_of_being_wrong(wide, objects):
    wrong = sum(
        binom.pmf(w, 60, wide) * binom.pmf(o, asked, objects)
        for w in range(61)
        for asked in [min(w, 30)]
        for o in range(asked + 1)
        if CheckCertificate(60, w, asked, o, 0.2).beta() < wide * objects
    )
    assert wrong <= 0.05


@pytest.mark.parametrize("cycle", [["unfair"], ["can't say"], ["fair", "unfair"]])
@pytest.mark.parametrize("alpha", [0, 0.1])
def test_any_answers_end_in_a_valid_policy_and_an_honest_certificate(X, y, cycle, alpha):
    interview = answer_all(fl.Interview.teach(X, y, folder=None, alpha=alpha), *cycle)
    chances, certificate = interview.model.predict_proba(X), fl.certify(interview)
    assert (chances >= 0).all() and np.allclose(chances.sum(axis=1), 1)
    assert all(chances[i, 1] - chances[j, 1] <= limit + 1e-4 for i, j, limit in interview.complaints.values())
    if "fair" not in cycle:
        assert certificate.objections == certificate.asked and certificate.beta() > certificate.wide / 45


def test_it_stops_early_when_no_gap_is_wide(X):
    interview = fl.Interview.repair(X.age / 1000, X, folder=None)
    assert interview.finished and not interview.answers and fl.certify(interview).beta() < 0.11


def test_there_is_no_certificate_before_the_end(X, y):
    with pytest.raises(ValueError, match="not finished"):
        fl.certify(short(X, y).simulate(by_age(X), 7))


def test_withdrawing_is_exact_and_needs_a_check_on_other_people(X, y):
    interview = short(X, y)
    for answer in ["unfair", "fair", "fair", "fair"]:
        interview.answer(answer)
    without = interview.model.predict_proba(X)
    interview.answer("unfair")
    first = fl.certify(answer_all(interview, "fair"))
    assert Outcome(interview).costs()[4] > 0

    interview.withdraw(4)
    assert np.allclose(interview.model.predict_proba(X), without) and not interview.finished
    interview.undo()
    assert fl.certify(interview) == first
    interview.withdraw(4)
    second = fl.certify(answer_all(interview, "fair"))
    rows = [row for answer in interview.answers for row in answer["rows"]]
    assert second.number == 1 and second.beta() > first.beta() and len(set(rows)) == len(rows)
    with pytest.raises(ValueError, match="no standing complaint"):
        interview.withdraw(1)


def test_undoing_a_check_does_not_make_its_people_unseen(X, y):
    interview = answer_all(short(X, y), "fair")
    spent = [answer["rows"] for answer in interview.answers[5:]]
    for _ in range(4):
        interview.undo()
    interview.answer("unfair")
    assert fl.certify(answer_all(interview, "fair")).number == 1
    assert not np.isin([answer["rows"] for answer in interview.answers], spent).any()


@pytest.mark.parametrize("stop", [3, 6, 8])
def test_running_the_cell_again_continues_without_fitting(X, y, tmp_path, monkeypatch, stop):
    first = short(X, y, folder=tmp_path)
    for turn in range(stop):
        first.answer("fair" if turn % 2 else "unfair")
    monkeypatch.delattr(LogisticRegression, "fit")
    for again in (short(X, y, folder=tmp_path), fl.Interview.load(first.path, X.assign(extra=1), y)):
        assert again.answers == first.answers and str(again.question) == str(first.question)
        assert (again.model.predict_proba(X) == first.model.predict_proba(X)).all()


def test_the_model_replays_from_what_was_shown_and_not_from_the_guess(X, y, tmp_path, monkeypatch):
    first = short(X, y, folder=tmp_path).simulate(by_age(X))
    monkeypatch.setattr(guess, "N_PARTICLES", 300)
    assert fl.certify(fl.Interview.load(first.path, X, y)) == fl.certify(first)


def test_a_stale_tab_and_a_failed_save_change_nothing(X, y, tmp_path, monkeypatch):
    interview, stale = (short(X, y, folder=tmp_path) for _ in range(2))
    interview.answer("unfair")
    saved, question = interview.path.read_bytes(), interview.question
    with pytest.raises(ValueError, match="another tab"):
        stale.answer("fair")
    monkeypatch.setattr("os.fsync", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        interview.answer("fair")
    assert interview.path.read_bytes() == saved and interview.question is question and not stale.answers


def test_a_wrong_file_or_table_is_named(X, y, tmp_path):
    path = short(X, y, folder=tmp_path).simulate(by_age(X), 1).path
    assert json.loads(path.read_bytes())["format"] == 3
    for load, cause in [
        (lambda: fl.Interview.load(path, X.assign(age=1), y), "differ: age"),
        (lambda: fl.Interview.load(path, X), "same y"),
        (lambda: fl.Sitting.load(path, X, y), "not a saved sitting"),
        (lambda: short(X[:10], y[:10]), "at least 20 people"),
        (lambda: short(X, 0 * y), "both 0 and 1"),
        (lambda: short(X, y, n_checks=0), "n_checks"),
        (lambda: short(X, y).answer("yes"), "answer must be one of"),
    ]:
        with pytest.raises(ValueError, match=cause):
            load()


def test_a_wide_table_with_gaps_and_repeated_people(X, y):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 97))).add_prefix("c")
    wide = X.join(noise).mask(np.random.default_rng(1).random((300, 100)) < 0.05)
    interview = short(wide, y, ids=X.index // 3 + 1000).simulate(by_age(wide))
    assert not set(interview.training // 3) & set(interview.held_out // 3)
    row = interview.answers[0]["rows"][0]
    assert fl.certify(interview).pairs == 15 and interview.name(row) == f"Person {row // 3 + 1000}"


def test_common_questions_do_not_depend_on_the_answers(X, y):
    lax, strict = (answer_all(short(X, y, n_common=3), answer).answers for answer in ("fair", "unfair"))
    same = [
        (a["rows"], a["probabilities"]) == (b["rows"], b["probabilities"])
        for a, b in zip(lax, strict, strict=False)
    ]
    assert same[:5] == [True] * 3 + [False] * 2


def test_no_auditor_can_complain_of_the_cautious_policy(X, y):
    policies = fl.evaluation.free_policies(fl.scores(X, y), X, y, 0.25)
    errors = [np.abs(policy.probabilities(X) - y).mean() for policy in policies.values()]
    assert np.ptp(policies["cautious policy"].probabilities(X)) == pytest.approx(0.25)
    assert errors[0] == min(y.mean(), 1 - y.mean()) > errors[1] > errors[2]


def test_the_grading_auditor_is_coarse_and_fixed_for_each_person(X):
    distance = GradeDistance(X, {"income": 1, "age": -0.5})
    apart = distance(X, X[::-1])
    assert set(apart) == {0, 0.25, 0.5, 0.75, 1} and (distance(X[:9], X[::-1][:9]) == apart[:9]).all()
    twins = X.assign(town="Oslo")
    assert distance(X, twins).any() and not GradeDistance(X, {"income": 1}, noise=0)(X, twins).any()


def test_a_withdrawn_answer_and_cant_say_teach_the_guess_nothing(X, y):
    interview = short(X, y)
    for answer in ("unfair", "can't say"):
        interview.answer(answer)
    interview.withdraw(0)
    assert interview.guesser.guess(interview.answers) is interview.guesser.guess([])


def test_held_out_labels_play_no_part(X, y):
    interview = short(X, y)
    flipped = y.mask(X.index.isin(interview.held_out), 1 - y)
    assert (short(X, flipped).model.chances(X) == interview.model.chances(X)).all()


def test_rounding_never_widens_a_gap():
    assert shown_at(np.array([0.704, 0.4]), 0.303).tolist() == [0.704, 0.4]
    assert shown_at(np.array([0.9, 0.1]), 0.303).tolist() == pytest.approx([0.65, 0.34], abs=0.011)
