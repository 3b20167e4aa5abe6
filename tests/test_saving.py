"""Files, as users move, copy, protect and fill them."""

import errno
import json
import shutil
from datetime import datetime
from functools import partialmethod

import pandas as pd
import pytest
from filelock import FileLock
from instances import short

import fairlib as fl
from fairlib.interview import load_record
from fairlib.tables import results_folder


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
    assert short(plain, y, folder=tmp_path).answers == interview.answers
    assert (interview.model.chances(typed) == interview.model.chances(plain)).all()
    fl.write_report(interview, tmp_path / "report.html")
