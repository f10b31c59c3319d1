"""pluggy's own features work, and a broken plugin stops no other."""

import pickle
from pathlib import Path

import pytest

from reportgen.host.bundled import DataFile
from reportgen.host.plugins import Host


def hook(body, options="", name="reportgen_sections", arguments="analysis"):
    lines = "\n".join(f"    {line}" for line in body.splitlines())
    return f"from reportgen import *\n@hookimpl({options})\ndef {name}({arguments}):\n{lines}\n"


def section(title, options=""):
    return hook(f"return Section({title!r})", options)


def reader(body, options=""):
    return hook(body, options, "reportgen_reader", "suffix")


@pytest.fixture
def host_of(saved, tmp_path):
    def load(**plugins):
        for name, source in plugins.items():
            saved(source, f"plugins/{name}.py")
        return Host([tmp_path / "plugins"])

    return load


def titles(host):
    return host.sections(None, "plain", lambda section: section.title)


def blamed(host):
    return {Path(plugin).stem: str(problem) for plugin, problem in host.problems.items()}


def test_sections_come_in_loading_order_unless_they_ask_otherwise(host_of):
    host = host_of(
        a=section("a", "trylast=True"),
        b=section("b"),
        c=section("c", "trylast=True"),
        d=section("d"),
        e=section("e", "tryfirst=True"),
    )
    assert (titles(host), blamed(host)) == (["e", "b", "d", "a", "c"], {})


@pytest.mark.parametrize(
    ("first", "second", "winner"),
    [("", "", "b"), ("tryfirst=True", "", "a"), ("", "trylast=True", "a"), ("trylast=True", "trylast=True", "b")],
)
def test_the_order_of_readers(first, second, winner, host_of):
    host = host_of(a=reader("return lambda path: 'a'", first), b=reader("return lambda path: 'b'", second))
    assert host.read(Path("t.csv")) == winner


def test_wrappers_of_both_styles_change_the_result(host_of):
    host = host_of(
        a=section("a"),
        b=section("b"),
        new=hook("results = yield\nreturn [*results, Section('new')]", "wrapper=True"),
        old=hook("outcome = yield\noutcome.force_result(outcome.get_result()[::-1])", "hookwrapper=True"),
        watching=hook("yield", "hookwrapper=True"),
    )
    assert (titles(host), blamed(host)) == (["b", "a", "new"], {})


def test_a_tryfirst_wrapper_is_outermost(host_of):
    appending = "return [*(yield), Section({!r})]"
    host = host_of(
        a=hook(appending.format("inner"), "wrapper=True"),
        b=hook(appending.format("outer"), "wrapper=True, tryfirst=True"),
    )
    assert titles(host) == ["inner", "outer"]


def test_a_wrapper_changes_a_reader(host_of):
    host = host_of(a=reader("read = yield\nreturn lambda path: ('wrapped', read(path))", "wrapper=True"))
    assert host.read(Path("t.csv")) == ("wrapped", DataFile(Path("t.csv")))


def test_a_wrapper_changes_datasets_which_stay_their_plugins(host_of):
    body = """import dataclasses
offered = [each for result in (yield) for each in (result if isinstance(result, list) else [result])]
return [dataclasses.replace(each, title='Changed') for each in offered if each.name != 'senate']"""
    host = host_of(a=hook(body, "wrapper=True", "reportgen_datasets", ""))
    food = host.named("food")
    assert (food.dataset.title, food.plugin, host.named("senate")) == ("Changed", "bundled food.py", None)


def test_specname_gives_one_plugin_several_implementations(host_of):
    named = 'specname="reportgen_sections"'
    host = host_of(a=hook("return Section('1')", named, "reportgen_one") + hook("yield Section('2')", named, "two"))
    assert (titles(host), blamed(host)) == (["1", "2"], {})


def test_an_unknown_hook_is_allowed_only_if_optional(host_of):
    host = host_of(
        a=section("a") + hook("pass", "optionalhook=True", "reportgen_future"),
        b=section("b") + hook("pass", "", "reportgen_future"),
    )
    assert titles(host) == ["a"] and list(blamed(host)) == ["b"]


BROKEN = {
    "ZeroDivisionError: division by zero (broken.py, line 4)": hook("1 / 0"),
    "Panic": hook("raise type('Panic', (BaseException,), {})()"),
    "line 5": hook("yield Section('lost')\n1 / 0"),
    "KeyError": hook("{}[1]\nyield", "wrapper=True"),
    "IndexError": hook("(yield).clear()\n[][1]", "wrapper=True"),
    "NameError": hook("(yield).force_result([])\nnothing", "hookwrapper=True"),
    "ValueError": hook("(yield).force_exception(ValueError())", "hookwrapper=True"),
    "did not yield": hook("return\nyield", "wrapper=True"),
    "yielded twice": hook("yield\nyield", "wrapper=True"),
    "returned a str": hook("yield\nreturn ['text']", "wrapper=True"),
    "not a generator": hook("pass", "wrapper=True"),
}


@pytest.mark.parametrize("cause", BROKEN)
@pytest.mark.slow
def test_a_broken_implementation_alone_is_blamed_and_left_out(cause, host_of):
    host = host_of(a=section("a"), around=hook("return (yield)", "wrapper=True"), broken=BROKEN[cause], z=section("z"))
    assert titles(host) == ["a", "z"]
    assert list(blamed(host)) == ["broken"] and cause in blamed(host)["broken"]


def test_a_section_that_cannot_be_rendered_is_blamed_on_its_maker(host_of):
    host = host_of(a=section("1"), around=hook("return (yield)", "wrapper=True"), z=section("not a number"))
    assert host.sections(None, "plain", lambda section: int(section.title)) == [1]
    assert list(blamed(host)) == ["z"]


def test_a_pickled_host_loads_its_plugins_again_from_any_folder(saved, tmp_path, monkeypatch):
    saved(section("from a folder"), "plugins/a.py")
    saved(hook("return Dataset('mine', lambda: None)", "", "reportgen_datasets", ""), "mine.py")
    monkeypatch.chdir(tmp_path)
    host = Host(["plugins"])
    host.resolve("mine.py")
    monkeypatch.chdir(tmp_path.parent)
    copy = pickle.loads(pickle.dumps(host))
    assert (copy.plugins, titles(copy), copy.named("mine").plugin) == (host.plugins, ["from a folder"], "mine.py")
