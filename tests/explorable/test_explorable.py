"""The explorable plays the library's own games, with nothing but NumPy."""

import json
import subprocess
import sys
from itertools import pairwise

import nbformat
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fairlib as fl
from fairlib.classroom import Lesson
from fairlib.course.editions import WIDGET_NOTE
from fairlib.course.runner import course_notebooks, find_notebook
from fairlib.course.screens import PICTURES, SCREENS
from fairlib.evaluation import measure_beta
from fairlib.explorable import Explorable
from fairlib.explorable.cast import FIVE, cast
from fairlib.game import FixedSequence
from fairlib.widgets import explorable

GERMAN = fl.load_dataset("german")


def player(stage):
    screen = Explorable(cast())

    def act(*action):
        answer = json.loads(screen.answer(json.dumps([stage, *action])))
        return answer.get("refusal") or answer["views"][stage]

    return act


def allows(cuts, weights):
    return all(np.dot(cut["direction"], weights) <= cut["limit"] + 1e-9 for cut in cuts)


def test_it_runs_where_there_is_only_numpy():
    script = """
import json, sys
sys.modules.update(dict.fromkeys(["pandas", "scipy", "sklearn", "lazy_loader", "jinja2", "anywidget"]))
from fairlib.explorable import Explorable
print(Explorable(json.load(sys.stdin)).views())"""
    printed = subprocess.check_output([sys.executable, "-c", script], input=json.dumps(cast()), text=True)
    assert json.loads(printed) == json.loads(Explorable(cast()).views())


@pytest.mark.parametrize("pair", [[0, 1], [1, 0]])
def test_a_complaint_by_hand(pair):
    """B has 0.9 and A 0.3. On the labels the three rules err 3, 1 and 2 times."""
    view = player("rules")("judge", pair)
    last = view["last"]
    assert (last["complaint"]["higher"], last["complaint"]["lower"]) == (1, 0)
    assert last["labels"][5:] == [0, 1] and last["weights"] == [1] * 5 + [5, 5]
    assert last["losses"] == [3 + 5, 1 + 10, 2 + 5]
    weights = np.array([0.1, 0.6, 0.3]) * np.exp(-0.15 * np.array([8, 11, 7]))
    assert view["path"][1] == pytest.approx(weights / weights.sum())
    assert view["cuts"] == [{"direction": [0, 1, 0], "limit": pytest.approx(0.5)}]


def test_quiet_rounds_pull_the_policy_back_over_a_cut():
    act = player("rules")
    assert not act("judge", [0, 1])["ruled_out"]
    assert [act("judge", None)["ruled_out"] for _ in range(3)][-1]


def test_a_pair_that_is_fair_at_any_distance_is_refused_and_nothing_changes():
    act = player("rules")
    first = act("start_again")
    assert "up to 10 points" in act("judge", [0, 4])
    assert act("undo") == first


@given(st.lists(st.integers(0, 100), max_size=12))
def test_no_cut_of_a_sound_auditor_takes_a_fair_policy(choices):
    act = player("rules")
    five = cast()["five"]
    view = act("start_again")
    for choice in choices:
        violations = np.argwhere(fl.paper.excess(np.array(view["chances"]), five["distances"], 0.2) > 0)
        view = act("judge", violations[choice % len(violations)].tolist() if len(violations) else None)
    assert allows(view["cuts"], five["best"]) and allows(view["cuts"], [1, 0, 0])


@pytest.mark.parametrize(("penalty", "epsilon"), [(5, 0.1), (12, 0.04), (1, 0.3)])
def test_the_tug_of_war_is_the_librarys_game(penalty, epsilon):
    people = GERMAN.X.loc[FIVE]
    rules = {"age > 25": lambda X: X.age > 25, "months ≤ 12": lambda X: X.months <= 12}
    start = [0.2, 0.5, 0.3]
    settings = fl.Settings(0.1, epsilon, 5, 200, penalty, learning_rate=0.15, start=np.log(start))
    hypotheses = fl.ListedClass.from_rules(rules, people, always=False)
    game = fl.Game(hypotheses, fl.learners.Hedge, FixedSequence(people, GERMAN.y[FIVE], [range(5)]), settings)
    distance = fl.RankDistance(GERMAN.X, ["checking", "months"])
    best = fl.best_fair_policy(game.play(fl.SimulatedAuditor(distance)), distance)

    act = player("tug")
    act("begin", {"penalty": penalty, "epsilon": epsilon, "start": start})
    act("play", 150)
    view = act("play", 150)  # more than are left
    assert view["game"]["complaints"][1:] == game.history.complaint.cumsum().tolist()
    assert view["game"]["regret"][-1] == pytest.approx(best.regret)
    assert view["best"] == pytest.approx(best.policy.weights) and allows(view["fair"], view["best"])
    assert [not allows(view["tolerated"], w) for w in view["path"][:-1]] == game.history.complaint.tolist()


def test_the_learners_differ_and_a_finished_game_stays_for_comparison():
    act = player("tug")
    games = []
    for learner in ["Hedge", "Context-FTPL", "Rehearsing"]:
        act("begin", {"penalty": 9})  # a game that is given up is not kept
        act("play", 3)
        assert act("begin", {"learner": learner, "penalty": 5})["earlier"] == (games[-1] if games else None)
        games.append(act("play", 200)["game"])
    hedge, perturbed, rehearsing = (game["complaints"][-1] for game in games)
    assert games[0]["regret"] != games[1]["regret"] and 5 * rehearsing < min(hedge, perturbed)


def test_the_last_stage_is_chapter_3s_sitting():
    sitting = Lesson().sitting("me", None)
    distance = fl.RankDistance(sitting.X, GERMAN.relevant)
    act = player("applicants")
    view = act("start_again")
    for batch in range(20):
        people, shown = sitting.game.show()
        assert view["chances"] == pytest.approx(shown)
        assert [person["age"] for person in view["people"]] == people.people.age.astype(str).tolist()
        if batch in (2, 6):
            sitting.reminders = not sitting.reminders
            act("switch_reminders")
        verdict = fl.SimulatedAuditor(distance)(people, shown)
        act("judge", None)
        act("undo")
        view = act("judge", verdict and list(map(int, verdict)))
        sitting.judge(verdict)
    errors = {name: score["error"] for name, score in view["scores"].items()}
    assert errors == pytest.approx(sitting.errors().drop("unconstrained").to_dict())
    assert view["mean_move"] == pytest.approx(sitting.mean_move())
    beta = measure_beta(sitting.policy, sitting.X.iloc[sitting.held_out], distance, 0.2).value
    assert view["scores"]["now"]["beta"] == pytest.approx(beta, abs=1e-4)
    assert act("judge", None) == "You have judged every batch."


def test_the_five_are_those_of_chapter_4():
    assert f"rows = {FIVE}" in str(nbformat.read(find_notebook("04"), 4))


def test_the_widget_refuses_a_stage_that_it_lacks():
    with pytest.raises(ValueError, match=r"stage must be one of.*'rules'"):
        explorable("triangle")


def test_each_widget_says_what_stands_for_it_in_a_book_and_a_still_figure_follows_the_new_ones():
    screens = []
    for path in course_notebooks():
        cells = nbformat.read(path, 4).cells
        for cell, following in pairwise(cells):
            tags = [tag[7:] for tag in cell.metadata.get("tags", []) if tag.startswith("screen:")]
            assert len(tags) == (WIDGET_NOTE in str(cell.get("outputs")))
            if set(tags) & {"sliders", "rules", "tug"}:
                assert "image/png" in following.outputs[-1].data
            screens += tags
    assert set(screens) - {"sliders"} == set(SCREENS) == {path.stem for path in PICTURES.iterdir()}
