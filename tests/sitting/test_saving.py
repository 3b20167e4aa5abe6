"""Files, as users move, copy, protect and fill them."""

import errno
import json
import os
import shutil
import tempfile
from datetime import datetime
from functools import partial, partialmethod
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from filelock import FileLock
from instances import by_age, short
from screens import seen

import fairlib as fl
from fairlib.course import cli
from fairlib.interview import load_record
from fairlib.tables import results_folder

pytestmark = pytest.mark.versions


def test_the_latest_file_is_the_latest_by_count_and_a_copy_is_none(X, y, tmp_path, monkeypatch):
    class SetBack(datetime):
        @classmethod
        def now(cls, zone):
            return datetime(2001, 1, 1)

    interview = short(X, y, folder=tmp_path)
    interview.answer("fair")
    first = interview.path
    monkeypatch.setattr("fairlib.sitting.file.datetime", SetBack)
    for _ in range(2):
        interview.start_again()
    first.unlink()
    interview.start_again()
    for ending in ("_backup.json", " copy.json", ".old.json"):
        shutil.copy(interview.path, tmp_path / f"{interview.path.stem}{ending}")
    interview.answer("unfair")
    assert short(X, y, folder=tmp_path).path == interview.path and "-004-" in interview.path.name


def test_a_file_that_is_saved_again_keeps_its_mode(X, y, tmp_path):
    interview = short(X, y, folder=tmp_path)

    def save():
        interview.answer("fair")
        interview.model.save(tmp_path / "model")
        with results_folder(tmp_path / "results", {}) as draft:
            (draft / "table").write_text("1")
        return [interview.path, tmp_path / "model", tmp_path / "results/table"]

    for path in save():
        path.chmod(0o600)
    assert {path.stat().st_mode & 0o777 for path in save()} == {0o600}


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_failed_save_names_its_cause_and_no_hidden_file(X, y, tmp_path, monkeypatch, code):
    def refuse(_):
        raise OSError(code, "the cause", ".hidden.part")

    interview = short(X, y, folder=tmp_path)
    monkeypatch.setattr("os.fsync", refuse)
    with pytest.raises(OSError, match=r"^Your answer was not saved in .*: the cause\.$"):
        interview.answer("fair")
    with pytest.raises(OSError, match=r"the cause: .*model\.json'$"):
        interview.model.save(tmp_path / "model.json")
    assert not interview.answers and not list(tmp_path.glob("*.json*"))


def test_a_held_lock_is_named(X, y, tmp_path, monkeypatch):
    with FileLock(tmp_path / ".saving"):
        monkeypatch.setattr(FileLock, "acquire", partialmethod(FileLock.acquire, timeout=0))
        with pytest.raises(OSError, match=r"not saved .* another program holds its lock"):
            short(X, y, folder=tmp_path).answer("fair")


def test_a_file_with_sorted_keys_opens(X, y, tmp_path):
    interview = short(X, y, folder=tmp_path)
    interview.answer("unfair")
    interview.path.write_text(json.dumps(json.loads(interview.path.read_bytes()), sort_keys=True, indent=1))
    again = load_record(interview.path, X, y)
    assert again.answers == interview.answers and str(again.question) == str(interview.question)
    assert fl.sitting.saved_records(tmp_path, "me").kind.tolist() == ["interview"]


@pytest.mark.parametrize("backend", ["pyarrow", "numpy_nullable"])
def test_any_dtypes_gap_is_a_gap(X, y, tmp_path, backend):
    plain = X.assign(old=(X.age > 40).astype(float)).mask(pd.Series(X.index % 7 == 0), axis=0)
    typed = plain.astype({"old": "boolean"}).convert_dtypes(dtype_backend=backend)
    interview = short(typed, y, folder=tmp_path).simulate(lambda *_: (0, 1))
    assert short(plain, y, folder=tmp_path).simulate(lambda *_: (0, 1)).path == interview.path
    assert (interview.model.chances(typed) == interview.model.chances(plain)).all()
    fl.write_report(interview, tmp_path / "report.html")


@pytest.mark.parametrize("begin", [short, partial(fl.Sitting.teach, n_batches=5)])
def test_a_person_never_inherits_a_programs_answers(X, y, tmp_path, begin):
    trial = begin(X, y, folder=tmp_path).simulate(by_age(X), 3)
    kept = trial.path.read_bytes()
    assert begin(X, y, folder=tmp_path).simulate(by_age(X), 0).record.verdicts == trial.record.verdicts
    person = begin(X, y, folder=tmp_path)
    assert not person.record.verdicts
    person.answer("fair") if begin is short else person.judge(None)
    assert begin(X, y, folder=tmp_path).record.verdicts == person.record.verdicts and not person.simulated
    assert trial.path.read_bytes() == kept


def test_a_screen_does_not_go_on_from_a_trial(X, y):
    interview = short(X, y).simulate(by_age(X), 3)
    assert "Before you start" in seen(fl.panel(interview)) and not interview.answers


def test_a_chooser_continues_under_another_python_and_an_edited_one_does_not(X, y, tmp_path, monkeypatch):
    def chooser(pairs, answers, rng):
        return pairs.gap.idxmax(), pairs.gap.max()

    first = short(X, y, folder=tmp_path, questions=chooser)
    first.answer("unfair"), first.answer("fair")
    monkeypatch.setattr("fairlib.interview.plan.code_hash", lambda _: "compiled otherwise")
    assert short(X, y, folder=tmp_path, questions=chooser).answers == first.answers
    assert not short(X, y, folder=tmp_path, questions=chooser, n_checks=4).answers

    def chooser(pairs, answers, rng):
        return 0, pairs.gap[0]

    assert not short(X, y, folder=tmp_path, questions=chooser).answers


@pytest.mark.skipif(
    not hasattr(os, "geteuid") or os.geteuid() != 0, reason="Only root can act as two accounts"
)
def test_two_accounts_can_save_in_a_sticky_folder(X, y):
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o1777)
        short(X, y, folder=folder).answer("fair")
        os.seteuid(65534)
        try:
            second = short(X, y, folder=folder)
            second.answer("unfair"), second.answer("unfair")
            assert len(short(X, y, folder=folder).answers) == 2
        finally:
            os.seteuid(0)
        assert len(short(X, y, folder=folder).answers) == 1


def test_a_save_waits_for_a_reader_as_windows_needs(X, y, tmp_path, monkeypatch):
    refusals = [PermissionError(errno.EACCES, "in use")] * 2

    def replace(source, destination, real=Path.replace):
        if refusals:
            raise refusals.pop()
        return real(source, destination)

    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr("fairlib._utils.storage.PAUSES", [0, 0])
    short(X, y, folder=tmp_path).answer("fair")
    assert len(short(X, y, folder=tmp_path).answers) == 1


def test_results_are_not_drafted_in_a_private_folder(tmp_path):
    (ordinary := tmp_path / "ordinary").mkdir()
    with results_folder(tmp_path / "results", {}) as draft:
        assert draft.parent.stat().st_mode == ordinary.stat().st_mode


def test_the_printed_command_is_quoted_for_windows(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(cli, "sys", SimpleNamespace(platform="win32", executable=r"C:\My Python\python.exe"))
    cli.copy(tmp_path, student=False)
    assert r'"C:\My Python\python.exe" -m jupyterlab' in capsys.readouterr().out
