"""Everything that the API reference lists is explained, and every example runs as it stands."""

import doctest
import inspect
import re
from functools import cached_property
from importlib import import_module

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from places import ROOT

REFERENCE = (ROOT / "book/api.rst").read_text("utf-8")


def documented():
    for path, name in re.findall(r"autoclass:: (\S+)\.(\w+)", REFERENCE):
        yield getattr(import_module(path), name)
    for path, members in re.findall(r"automodule:: (\S+)\n +:members:(.*)", REFERENCE):
        module = import_module(path)
        own = [name for name, thing in vars(module).items() if getattr(thing, "__module__", "") == path]
        public = getattr(module, "__all__", [name for name in own if name[0] != "_"])
        yield from filter(callable, (getattr(module, name) for name in re.findall(r"\w+", members) or public))


def members_of(thing, kinds):
    members = [getattr(member, "__func__", member) for name, member in vars(thing).items() if name[0] != "_"]
    return [member for member in members if isinstance(member, kinds) and member.__doc__]


each_documented = pytest.mark.parametrize("thing", list(documented()), ids=lambda thing: thing.__name__)


@each_documented
def test_it_is_explained_and_names_only_parameters_that_it_has(thing):
    methods = [m for m in members_of(thing, type(documented)) if m.__module__.startswith("fairlib")]
    for each in [thing, *methods]:
        assert each.__doc__ and not each.__doc__.startswith(f"{each.__name__}("), (
            each
        )  # a dataclass's default
        section = re.search(r"Parameters\n-+\n(.*?)(\n\n|$)", inspect.getdoc(each), re.S)
        explained = re.findall(r"\w+", re.sub(r"(?m)^ .*", "", section[1])) if section else []
        assert set(explained) <= set(inspect.signature(each).parameters), each


def has_example(thing):
    return ">>>" in (thing.__doc__ or "")


@pytest.mark.slow
@pytest.mark.parametrize("thing", list(filter(has_example, documented())), ids=lambda thing: thing.__name__)
def test_its_example_runs_by_itself(thing, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(thing), {}, thing.__name__, None, 0)
    options = ["display.float_format", "display.max_colwidth", "display.html.use_mathjax"]
    as_they_are = [part for name in options for part in (name, pd.get_option(name))]
    with plt.rc_context(), pd.option_context(*as_they_are):
        failed, attempted = doctest.DocTestRunner().run(example)
    plt.close("all")
    assert attempted and not failed


def test_no_property_is_taken_for_a_type():
    """Sphinx reads whatever stands before a colon, in a property's first line, as the name of its type."""
    properties = [each for thing in documented() for each in members_of(thing, property | cached_property)]
    assert len(properties) > 30
    assert [each.__doc__ for each in properties if ":" in each.__doc__.splitlines()[0]] == []
