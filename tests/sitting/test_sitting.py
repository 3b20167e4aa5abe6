import json

import numpy as np
import pytest
from places import FIXTURES
from sklearn.linear_model import LogisticRegression

import fairlib as fl


def widest(sitting):
    _, shown = sitting.game.show()
    return int(shown.argmax()), int(shown.argmin())


@pytest.fixture
def sitting(X, y, tmp_path):
    sitting = fl.Sitting.teach(X, y, folder=tmp_path, n_batches=4)
    assert not list(tmp_path.iterdir())
    sitting.judge(widest(sitting))
    return sitting


@pytest.mark.parametrize("learner", fl.learners.LEARNERS)
def test_running_the_cell_again_continues(X, y, tmp_path, learner):
    first = fl.Sitting.teach(X, y, folder=tmp_path, learner=learner)
    for verdict in (widest, lambda _: None, widest):
        first.judge(verdict(first))
    saved = first.path.read_bytes()
    again = fl.Sitting.teach(X, y, folder=tmp_path, learner=learner)
    assert again.game.history.equals(first.game.history)
    assert (again.policy.weights == first.policy.weights).all()
    assert again.path == first.path and first.path.read_bytes() == saved
    assert not fl.Sitting.teach(X, y, folder=tmp_path, learner=learner, auditor="other").verdicts


def test_batches_depend_only_on_seed_and_round(X, y):
    auditor = fl.SimulatedAuditor(fl.RankDistance(X, ["age"]))
    strict = fl.Sitting.teach(X, y, folder=None, learner="ftpl").simulate(auditor)
    lax = fl.Sitting.teach(X, y, folder=None, hypotheses="stumps").simulate(lambda *_: None)
    assert (strict.game.rows == lax.game.rows).all()
    assert not np.isin(strict.game.rows, strict.held_out).any()


def test_undo_restores_policy_batch_and_file(sitting, X, y):
    weights, rows = sitting.policy.weights, sitting.game.show()[0].rows
    sitting.judge(widest(sitting))
    sitting.undo()
    assert (sitting.policy.weights == weights).all() and (sitting.game.show()[0].rows == rows).all()
    assert len(fl.Sitting.load(sitting.path, X, y).verdicts) == 1


def test_a_complaint_is_mended_and_reported(sitting):
    before, after = sitting.mending.before, sitting.mending.after
    assert after[0] - after[1] == pytest.approx(before[0] - before[1] - 0.1)
    assert sitting.unmet()[["now", "at the start", "constant"]].tolist() == [0, 1, 0]


def rehearsing(X, y, folder, **options):
    return fl.Sitting.teach(X, y, folder=folder, learner="rehearsing", **options)


def test_with_reminders_every_complaint_narrows_its_gap_and_stays_met(X, y):
    sitting = rehearsing(X, y, None)
    for _ in range(6):
        earlier = sitting.game.learner.rehearsals
        sitting.judge(widest(sitting))
        _, before, after, _, filed, _ = sitting.mending
        assert after[0] - after[1] <= before[0] - before[1] - 0.1 * 7 / 8 + 1e-9
        assert 1 <= filed <= 1 + sitting.game.learner.rehearsals - earlier
        assert sitting.unmet()["now"] == 0


def test_the_switch_is_saved_with_each_verdict_and_survives_an_undo(X, y, tmp_path):
    sitting = rehearsing(X, y, tmp_path)
    sitting.judge(widest(sitting))
    assert sitting.mending.filed > 1
    sitting.reminders = False
    sitting.undo()
    sitting.judge(widest(sitting))
    assert sitting.mending.filed == 1 and sitting.unmet()["now"] == 1
    assert not rehearsing(X, y, tmp_path).reminders

    sitting.reminders = True
    sitting.judge(None)
    assert sitting.unmet()["now"] == 0  # the complaint was kept in the meantime
    again = rehearsing(X, y, tmp_path)
    assert again.reminders and (again.policy.weights == sitting.policy.weights).all()


def test_a_trial_with_reminders_is_not_taken_for_one_without(X, y, tmp_path):
    rehearsing(X, y, tmp_path, n_batches=3).simulate(lambda *_: None)
    without = rehearsing(X, y, tmp_path, n_batches=3)
    without.reminders = False
    with pytest.warns(UserWarning, match="starts afresh"):
        without.simulate(lambda *_: None)
    assert not any(entry["reminders"] for entry in without.verdicts)


def test_only_the_rehearsing_learner_has_a_switch(sitting):
    with pytest.raises(ValueError, match="rehearsing"):
        sitting.reminders = True


def test_any_learner_continues_a_persons_sitting_and_no_programs(sitting, X, y, tmp_path):
    assert rehearsing(X, y, tmp_path, n_batches=4, any_learner=True).path == sitting.path
    assert rehearsing(X, y, tmp_path, n_batches=4).learner == "rehearsing"
    fl.Sitting.teach(X, y, folder=tmp_path, n_batches=2).simulate(lambda *_: None)
    assert rehearsing(X, y, tmp_path, n_batches=2, any_learner=True).learner == "rehearsing"


def test_a_gap_too_small_is_explained_and_not_counted(sitting):
    _, shown = sitting.game.show()
    order = shown.argsort()
    nearest = np.diff(shown[order]).argmin()
    with pytest.raises(ValueError, match="Nothing to mend"):
        sitting.judge(order[nearest : nearest + 2])
    assert len(sitting.verdicts) == sitting.game.round == 1


def test_starting_again_keeps_the_old_file(sitting, X, y, tmp_path):
    old, saved = sitting.path, sitting.path.read_bytes()
    sitting.start_again("hedge")
    sitting.judge(None)
    assert old.read_bytes() == saved and sitting.path != old
    assert fl.Sitting.teach(X, y, folder=tmp_path, n_batches=4).learner == "hedge"


def test_a_stale_tab_is_refused(sitting, X, y):
    stale = fl.Sitting.load(sitting.path, X, y)
    sitting.judge(None)
    saved = sitting.path.read_bytes()
    for action in (lambda: stale.judge(widest(stale)), stale.undo):
        with pytest.raises(ValueError, match="another tab"):
            action()
    assert sitting.path.read_bytes() == saved and stale.game.round == 1


def test_of_two_tabs_opened_before_any_verdict_the_second_is_refused(X, y, tmp_path):
    first, second = (fl.Sitting.teach(X, y, folder=tmp_path) for _ in range(2))
    first.judge(None)
    with pytest.raises(ValueError, match="another tab"):
        second.judge(None)
    assert list(tmp_path.glob("*.json")) == [first.path]


def test_a_sitting_stays_in_its_folder_when_the_process_moves(X, y, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sitting = fl.Sitting.teach(X, y)
    sitting.judge(None)
    monkeypatch.chdir("sittings")
    sitting.judge(None)
    assert len(fl.Sitting.teach(X, y, folder=tmp_path / "sittings").verdicts) == 2


def test_a_failed_save_changes_nothing(sitting, monkeypatch):
    def full_disk(_):
        raise OSError("No space left on device")

    saved = sitting.path.read_bytes()
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError):
        sitting.judge(None)
    assert sitting.path.read_bytes() == saved and sitting.game.round == len(sitting.verdicts) == 1


def test_a_persons_sitting_is_never_padded(sitting):
    with pytest.raises(ValueError, match="person's verdicts"):
        sitting.simulate(lambda *_: None)
    assert not sitting.simulated


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:500], "truncated"),
        (lambda text: text.replace('"format": 2', '"format": 3'), "newer format 3"),
        (lambda text: text.replace('"seed": 0', '"seed": 1'), "damaged or edited"),
        (lambda text: "[]", "not a saved sitting"),
    ],
)
def test_a_bad_file_is_named_and_left_alone(sitting, X, y, damage, cause):
    sitting.path.write_text(damaged := damage(sitting.path.read_text()))
    with pytest.raises(ValueError, match=cause):
        fl.Sitting.teach(X, y, folder=sitting.path.parent, n_batches=4)
    assert sitting.path.read_text() == damaged


def test_different_data_is_refused_but_other_dtypes_are_not(sitting, X, y):
    for other, labels, cause in [
        (X[1:], y[1:], "300 rows"),
        (X.assign(age=X.age + 1), y, "differ: age"),
        (X, 1 - y, "labels"),
    ]:
        with pytest.raises(ValueError, match=f"different data.*{cause}"):
            fl.Sitting.load(sitting.path, other, labels)
    same = X.astype({"age": float, "town": "category"}).iloc[:, ::-1]
    assert (fl.Sitting.load(sitting.path, same, y == 1).policy.weights == sitting.policy.weights).all()


def test_a_person_can_check_a_frozen_model(X, y, tmp_path):
    X = X[["income", "age"]]
    model = LogisticRegression().fit(X, y)
    sitting = fl.Sitting.check(model, X, folder=tmp_path, n_batches=2)
    sitting.judge(widest(sitting))
    sitting = fl.Sitting.load(sitting.path, X)
    batch, shown = sitting.game.show()
    np.testing.assert_allclose(shown, model.predict_proba(batch.people)[:, 1])
    sitting.judge(None)
    assert fl.certify(sitting).beta() == pytest.approx(1 - (1 - 0.95**0.5) ** 0.2)


def test_format_1_resumes_without_fitting_anything(monkeypatch, tmp_path):
    monkeypatch.delattr(LogisticRegression, "fit")
    data, path = fl.load_dataset("german"), tmp_path / "sitting.json"
    path.write_bytes((FIXTURES / "sitting-format-1.json").read_bytes())
    recorded = json.loads(path.read_bytes())["verdicts"]
    sitting = fl.Sitting.load(path, data.X, data.y)
    assert sitting.simulated and sitting.game.rows.tolist() == [verdict["rows"] for verdict in recorded]
    sitting.undo()
    np.testing.assert_allclose(sitting.game.show()[1], recorded[-1]["probabilities"])
    sitting.judge(recorded[-1]["pair"])
    assert sitting.game.round == len(recorded) == 6


def test_what_a_sitting_cannot_take_is_refused_by_name(X, y):
    for labels, options, cause in [
        (y, {"hypotheses": fl.stumps(X)}, "hypotheses, which a sitting builds"),
        (y, {"learner": fl.learners.Hedge}, "stores by name"),
        (0 * y, {}, "both 0 and 1"),
        (0 * y, {"hypotheses": "stumps"}, "both 0 and 1"),
    ]:
        with pytest.raises(ValueError, match=cause):
            fl.Sitting.teach(X, labels, folder=None, **options)
