"""What a person reads during an interview, and at its end."""

import math
import re

import numpy as np
import pandas as pd
import pytest
from instances import answer_all
from screens import download, page, press, seen, words_of

import fairlib as fl
from fairlib.classroom import Lesson
from fairlib.interview import Outcome

pytestmark = pytest.mark.versions
LESSON = Lesson()
JARGON = "[α-ωΑ-Ω]|logistic|lottery|fresh|polic|log-loss|AUC|confidence|certif"


@pytest.fixture(autouse=True)
def no_double_clicks(monkeypatch):
    monkeypatch.setattr("fairlib.widgets.screen.DOUBLE_CLICK", 0)


@pytest.fixture
def screen(X, y, tmp_path):
    interview = fl.Interview.teach(X, y, folder=tmp_path, n_questions=3, n_checks=2)
    return fl.panel(interview, words={"age": "years lived"})


def answered(interview, answer):
    while interview.question:
        interview.answer(answer)
    return interview


def test_a_whole_interview(screen):
    assert all(words in seen(screen) for words in ["up to 5 questions", "up to 20 points", "Start"])
    assert "Question 1" not in seen(screen)
    press(screen, "Start")
    assert all(words in seen(screen) for words in ["Question 1 of 3", "Suppose", "years lived", "≠"])
    high, low = map(int, re.findall(r"(\d+)%", seen(screen))[:2])
    press(screen, "Unfair")
    assert f"{high - low} points apart. The model now keeps them within {high - low - 10}" in seen(screen)
    press(screen, "Can't say")
    press(screen, "Fair")
    assert "Check 1 of 2" in seen(screen) and "Suppose" not in seen(screen)
    press(screen, "Fair")
    press(screen, "Fair")
    assert "Withdraw" not in seen(screen)
    press(screen, "Change my answers")
    press(screen, "Withdraw the first")
    assert not screen.interview.complaints and "Check 1 of 2" in seen(screen)
    press(screen, "Undo")
    assert screen.interview.finished and screen.interview.complaints


def test_a_lone_complaint_costs_what_the_whole_interview_did():
    interview = LESSON.scorecard("A", None)
    while interview.question.pair.changed != ("education",):
        interview.answer("fair")
    interview.answer("unfair")
    interview.follow_up("never matters")
    screen = fl.panel(answered(interview, "fair"))
    press(screen, "Change my answers")
    before, now = re.search(r"made (\d+) in 100 before, and makes (\d+) in 100 now", seen(screen)).groups()
    assert f"would make {before} wrong decisions in 100, and not {now}" in seen(screen)


def test_a_twin_is_one_person_and_one_change_with_two_follow_ups():
    interview = LESSON.scorecard("A", None)
    screen = fl.panel(interview, words=LESSON.words)
    press(screen, "Start")
    while interview.question.pair.changed != ("sex",):
        press(screen, "Fair")
    person, reach = interview.X.iloc[interview.question.pair.base], interview.model.reach()["sex"]
    other = {"male": "female", "female": "male"}[person.sex]
    assert re.search(rf"Person \d+ +\d+% sex {person.sex} A made-up twin \d+% sex {other} ", seen(screen))
    assert f"the same: age {person.age} race" in seen(screen) and "never matter" not in seen(screen)

    press(screen, "Unfair")
    assert "Sex should never matter It favoured the wrong one" in seen(screen)
    press(screen, "Sex should never matter")
    assert f"{math.ceil(100 * reach)} points apart. Now it counts for nothing" in seen(screen)
    assert interview.model.reach()["sex"] == 0 and "never matter" not in seen(screen)
    press(screen, "Undo")
    press(screen, "It favoured the wrong one")
    assert interview.answers[-1]["remark"] == "wrong way round"


KINDS = {
    "scorecard": lambda X, y, own: fl.Interview.scorecard(X, y, folder=None, n_questions=8, n_checks=3),
    "scorecard of scores": lambda X, y, own: fl.Interview.scorecard(
        X, scores=own, folder=None, n_questions=8, n_checks=3
    ),
    "teach": lambda X, y, own: fl.Interview.teach(X, y, folder=None, n_questions=8, n_checks=3),
    "repair": lambda X, y, own: fl.Interview.repair(own, X, y=y, folder=None, n_questions=8, n_checks=3),
    "repair, no labels": lambda X, y, own: fl.Interview.repair(
        own, X, folder=None, n_questions=8, n_checks=3
    ),
}


@pytest.mark.parametrize("answer", ["fair", "unfair"])
@pytest.mark.parametrize("kind", KINDS)
def test_every_ending_says_what_changed_what_it_cost_and_how_sure(X, y, kind, answer):
    own = X.income.rank(pct=True).fillna(0.5).to_numpy()
    interview = answered(KINDS[kind](X, y, own), answer)
    screen = fl.panel(interview)
    words = seen(screen)
    assert re.search("answers change.*did that cost.*How sure", words) and not re.search(JARGON, words)
    copied = kind == "scorecard of scores"
    assert ("the model is as it was" in words) == (answer == "fair" and not copied)

    rows, scorecard = Outcome(interview).rows, "scorecard" in kind
    chances = interview.model.chances(
        X.iloc[rows], **({} if kind == "teach" or scorecard else {"scores": own[rows]})
    )
    truth = own[rows] if interview.labels is None else np.asarray(y)[rows]
    wrong = (chances >= 0.5) != (truth >= 0.5) if scorecard else abs(chances - truth)
    before, now = map(int, re.search(r"made (\d+) in 100.*? makes (\d+)", words).groups())
    assert (
        now == round(100 * wrong.mean())
        and f"{'The original model' if copied else 'Before the answers'} {before}% Now {now}%" in words
    )
    assert {1: f"{now - before} more", 0: "No change", -1: f"{before - now} fewer"}[
        np.sign(now - before)
    ] in words
    yes = np.mean(chances >= 0.5 if scorecard else chances)
    how_many = {0: "nobody", 1: "everybody"}.get(yes, round(100 * yes))
    assert f"now says yes to {how_many}" in words
    if kind.startswith(("repair", "scorecard of")):
        at_first = np.mean(own[rows] >= 0.5 if scorecard else own[rows])
        assert f"original model said yes to {round(100 * at_first)} people in 100" in words
    assert download(screen, "the report")[1].startswith(b"<!doctype html>")
    assert f"at most {math.ceil(100 * fl.certify(interview).beta())} unfair" in words
    safe = int(re.search(r"same chance for all (\d+)%", words)[1])
    assert ("no more accurate" in words) == (now >= safe)
    if checked := [given for given in interview.answers if given["check"] is not None]:
        assert f"called {len(checked) if answer == 'fair' else 'none'} fair" in words


def test_a_scorecards_ending_leads_with_each_columns_reach():
    interview = LESSON.scorecard("A", None)
    before = (100 * interview.model.reach()).map(math.ceil)
    while interview.question:
        about_race = interview.question.pair.changed == ("race",)
        interview.answer("unfair" if about_race else "fair")
        if interview.follow_ups:
            interview.follow_up("never matters")
    words = seen(fl.panel(interview))
    assert "Race now counts for nothing" in words and f"before now race {before['race']} 0 " in words


def silencing(interview, *columns):
    """Answer at the screen that these columns never matter. Returns it, and all that it said on the way."""
    screen = fl.panel(interview)
    said = ""
    while interview.question:
        changed = interview.question.pair.changed
        press(screen, "Unfair" if len(changed) == 1 and changed[0] in columns else "Fair")
        if interview.follow_ups:
            press(screen, "should never matter")
            said += seen(screen)
    return screen, said


@pytest.fixture(scope="module")
def without_sex_and_race(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("fairlib.widgets.screen.DOUBLE_CLICK", 0)
        return silencing(LESSON.scorecard("Ann Miller", tmp_path_factory.mktemp("class")), "sex", "race")


def test_a_columns_reach_before_is_one_number(without_sex_and_race):
    screen, said = without_sex_and_race
    for column in ("sex", "race"):
        before = re.search(rf" {column} (\d+) 0 ", seen(screen))[1]
        assert f"a difference in {column} could put two people {before} points apart" in said


def test_groups_still_fare_differently_when_their_column_is_silenced(without_sex_and_race):
    screen, _ = without_sex_and_race
    people = LESSON.census[0].iloc[screen.interview.held_out]
    yes = people.assign(yes=100 * screen.interview.model.predict(people)).groupby("sex").yes.mean().round()
    assert yes.male > yes.female + 5
    assert (
        f"{yes.male:.0f} people in 100 whose sex is male, and to {yes.female:.0f} people in 100 whose sex is "
        "female." in seen(screen)
    )
    assert "still fare differently. That is because they also differ in other details" in seen(screen)
    assert "whose race is Black" in seen(screen) and "whose age" not in seen(screen)


def test_the_ending_gives_the_report_which_names_nobody_and_the_record(without_sex_and_race, tmp_path):
    screen, _ = without_sex_and_race
    assert "base64" not in page(screen)  # nothing is made until it is asked for
    path = screen.interview.path
    assert download(screen, "the record to hand in") == (path.name, path.read_bytes())
    name, content = download(screen, "the report to keep")
    (tmp_path / name).write_bytes(content)
    report = words_of(tmp_path / name)
    assert "sex: female" in report and "Groups still fare differently" in report
    assert not re.search(r"Miller|Person \d", report)


def test_a_model_that_lends_to_nobody_is_seen_for_what_it_is():
    interview = LESSON.scorecard("A", None)
    people = LESSON.census[0].iloc[interview.held_out]
    before = round(100 * interview.model.predict(people).mean())
    words = seen(fl.panel(answered(interview, "unfair")))
    assert not interview.model.predict(people).any()
    assert f"now says yes to nobody. Before the answers, it said yes to {before} people in 100" in words
    assert "is of no use" in words and "fare" not in words


def test_groups_of_numbers_and_groups_that_fare_alike():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"income": rng.normal(size=900), "coin": rng.choice(["heads", "tails"], 900)})
    X["age"] = 40 + 10 * X.income + rng.normal(size=900)
    y = X.income + rng.normal(size=900) > 0

    def ending(ignore):
        interview = fl.Interview.scorecard(X, y, ignore=ignore, folder=None, n_questions=1, n_checks=1)
        return seen(fl.panel(answered(interview, "fair")))

    words = ending("age")
    middle = re.search(r"still fare differently.* whose age is over ([\d.]+),.* is up to \1\.", words)[1]
    assert abs(float(middle) - X.age.median()) < 1 and float(middle) not in set(X.age)
    assert re.search("fare much alike.*whose coin is", ending("coin"))


def test_a_withdrawal_warns_when_pairs_run_out_and_the_figure_says_why():
    interview = LESSON.interview("A", None, n_questions=4, n_checks=50)
    for _ in range(4):
        interview.answer("unfair")
    warnings, endings = [], []
    while interview.complaints:
        screen = fl.panel(answered(interview, "fair"))
        endings.append((fl.certify(interview).pairs, seen(screen)))
        press(screen, "Change my answers")
        warnings.append(seen(screen))
        press(screen, "Withdraw the first")
    assert endings[0][0] == 150 and "earlier checks" not in endings[0][1]
    for warning, (left, ending) in zip(warnings, endings[1:], strict=False):
        assert left < 100 and (f"Only {left} of 150" if left else "would stay unchecked") in warning
        assert "earlier checks took" in ending


def test_german_is_shown_in_plain_words_and_one_unit():
    shown = "".join(seen(fl.panel(Lesson(s).sitting("A", None), words=LESSON.words)) for s in range(3))
    assert "lives rent-free" in shown and "0–200 marks" in shown and not re.search("DM|critical", shown)


def test_a_stale_screen_answers_nothing(screen):
    twin = fl.panel(screen.interview)
    press(screen, "Fair")
    press(twin, "Unfair")
    assert len(screen.interview.answers) == 1 and "moved on elsewhere" in page(twin)


def test_a_record_changed_elsewhere_says_to_run_the_cell_again(screen, X, y):
    press(screen, "Fair")
    fl.Interview.load(screen.interview.path, X, y).answer("fair")
    press(screen, "Fair")
    assert "Run the cell again" in seen(screen) and "Reload" not in seen(screen)


@pytest.mark.parametrize("begin", [fl.Interview.teach, fl.Interview.scorecard])
def test_text_stays_text_in_an_interview(X, y, begin):
    attack = "<img src=x onerror=alert(1)> $x$"
    X = X.assign(town=X.town + attack).rename(columns={"income": attack})
    interview = begin(X, y, folder=None, ids=[f"{attack}{i}" for i in X.index], n_questions=6, n_checks=1)
    screen, pages = fl.panel(interview, outcome=attack), []
    while not interview.finished:
        pages.append(page(screen))
        press(screen, "Unfair")
    press(screen, "Change my answers")
    for html in [*pages, page(screen)]:
        assert "&lt;img" in html and "<img" not in html and "$x$" not in html


@pytest.mark.parametrize("disputed", ["sex", "education", None])
def test_the_lessons_ending_always_shows_sex_and_race(tmp_path, disputed):
    interview = LESSON.scorecard("A", tmp_path)
    while interview.question:
        objects = interview.question.pair.changed == (disputed,) and not interview.complaints
        interview.answer("unfair" if objects else "fair")
        if disputed == "education" and interview.follow_ups:
            interview.follow_up("never matters")
    words = seen(fl.panel(LESSON.open(interview.path)))
    assert re.findall(r"whose (\w+) is", words)[:4:2] == ["sex", "race"]
    assert "Groups still fare differently" in words and "much alike" not in words
    assert ("whose education is" in words) == (disputed == "education")


@pytest.mark.parametrize("begin", [LESSON.scorecard, LESSON.interview])
def test_the_costliest_complaints_are_only_those_that_cost(begin):
    interview = answer_all(begin("A", None), "unfair", "unfair", "fair")
    outcome = Outcome(interview)
    now = outcome.mistakes(outcome.chances["after"]).mean()
    without = {position: outcome.mistakes_without(position) for position in interview.complaints}
    screen = fl.panel(interview)
    press(screen, "Change my answers")
    costly = [position for position in without if without[position] < now - 1e-6]
    assert set(screen._costliest) <= set(costly) < set(without)
    assert bool(screen._costliest) == bool(costly) != ("No one complaint" in seen(screen))
