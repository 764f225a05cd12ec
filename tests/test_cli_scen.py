import pytest
from cli_support import EXAMPLES, complaint, run, write

MAP = "type octile\nheight 2\nwidth 5\nmap\n...@.\n.@.@.\n"


def scenario(folder, *queries):
    write(folder, MAP, "a.map")
    lines = "".join(f"0\tstale/{query}\n" for query in queries)
    return write(folder, f"version 1\n{lines}", "a.map.scen")


def test_the_example_agrees():
    result = run("scen", EXAMPLES / "yard.map.scen")
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.startswith("4 of 4 queries agree")
    assert "ms a query" in result.stdout


def test_disagreements_are_listed_by_line(tmp_path):
    path = scenario(
        tmp_path, "a.map 5 2 0 0 2 1 3", "a.map 5 2 0 0 2 1 2.41", "a.map 5 2 0 0 4 0 4"
    )
    result = run("scen", path)
    assert result.returncode == 1
    assert result.stdout.splitlines()[:3] == [
        "line 3: published 2.41, found 3",
        "line 4: published 4, found no route",
        "1 of 3 queries agree with the published lengths",
    ]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("b.map 5 2 0 0 2 1 3", "b.map; put it there, or give --map"),
        ("a.map 6 2 0 0 2 1 3", "line 2 is for width 6"),
        ("a.map 5 2 3 0 2 1 3", "line 2 starts on a wall"),
        ("a.map 5 2 0 0", "a.map.scen: line 2 is truncated"),
    ],
)
def test_bad_scenarios(tmp_path, query, cause):
    assert cause in complaint(run("scen", scenario(tmp_path, query)))


def test_water_no_route_and_ends_on_walls(tmp_path):
    queries = ["0 0 1 0 1", "0 0 4 0 0", "2 0 3 1 1.41421", "0 0 2 0 2", "1 0 0 0 0"]
    path = scenario(tmp_path, *(f"a.map 5 2 {query}" for query in queries))
    write(tmp_path, "type octile\nheight 2\nwidth 5\nmap\n..WW.\n.@WW.\n", "a.map")
    assert run("scen", path).stdout.splitlines()[:5] == [
        "line 6: published 0, found 1",
        "3 of 4 queries agree with the published lengths",
        "1 of them is on water",
        "2 of them are published as having no route",
        "1 more is not checked, for an end on a wall",
    ]


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("riverrun", ["1271 of 1271 queries agree", "107 of them are on water", "9 more are not"]),
        ("lak203d", ["340 of 340 queries agree", "10 of them are published as having no route"]),
    ],
)
def test_public_scenarios_with_quirks(public_maps, name, lines):
    result = run("scen", public_maps / "quirks" / f"{name}.map.scen")
    assert result.returncode == 0
    printed = result.stdout.splitlines()[:-1]
    assert all(line.startswith(start) for line, start in zip(printed, lines, strict=True))


def test_the_map_may_be_elsewhere(tmp_path):
    path = scenario(tmp_path, "b.map 5 2 0 0 2 1 3")
    assert run("scen", path, "--map", tmp_path / "a.map").stdout.startswith("1 of 1 ")


def test_a_public_scenario(public_maps):
    result = run("scen", public_maps / "den520d.map.scen")
    assert result.returncode == 0, result.stdout
