"""Layers come in the order of their times, however those are spelt."""

import igraph
import pandas as pd
import pytest

from swarm_nx import InputError, bat_layers
from swarm_nx.errors import Question
from tests.adapters.test_graph_formats import edge, gexf
from tests.support import cli, cli_json

DAYS = ["2023-12-30", "2023-12-31", "2024-01-01"]
MONTHS = ["2023-11-01", "2023-12-01", "2024-01-01"]


def log(times):
    return pd.DataFrame(
        [(*pair, time) for pair in ("ab", "bc") for time in times],
        columns=["source", "target", "time"],
    )


@pytest.mark.parametrize(
    ("times", "layers"),
    [
        (["12/30/23", "12/31/23", "1/1/24"], DAYS),
        (["30.12.23", "31.12.23", "01.01.24"], DAYS),
        (["30 Dec 2023", "31 Dec 2023", "1 Jan 2024"], DAYS),
        (["December 30, 2023", "December 31, 2023", "January 1, 2024"], DAYS),
        (["2023/12/30", "2023/12/31", "2024/01/01"], DAYS),
        (pd.to_datetime(DAYS).tz_localize("UTC"), DAYS),
        (pd.to_datetime(DAYS).date, DAYS),
        (["11/2023", "12/2023", "01/2024"], MONTHS),
        (["Nov 2023", "Dec 2023", "Jan 2024"], MONTHS),
        (["Q3 2023", "Q4 2023", "Q1 2024"], ["2023-07-01", "2023-10-01", "2024-01-01"]),
        (["t=0.25", "t=0.5", "t=1.0"], None),
        (["2023.1", "2023.2", "2023.10"], None),
        (["day 2 of 30", "day 9 of 30", "day 10 of 30"], None),
    ],
)
def test_in_order_whatever_the_order_of_the_rows(times, layers):
    found = bat_layers(log(times[::-1]), effort="fast")
    assert found.layers == (layers or times) and not any("order" in x for x in found.verdicts())


def test_labels_in_a_file_never_merge(write):
    path = write(log(["2023.1", "2023.2", "2023.10"]).to_csv(index=False))
    assert cli_json("layers", path)["n_layers"] == 3


def test_labels_without_an_order_must_each_be_listed_together():
    mixed = log(["spring", "summer", "autumn"])
    with pytest.raises(Question, match="ordered=False") as asked:
        bat_layers(mixed)
    assert len(bat_layers(mixed, **{asked.value.option: asked.value.choices[0]}).layers) == 3
    assert bat_layers(mixed.iloc[[0, 3, 1, 4, 2, 5]]).layers == ["spring", "summer", "autumn"]


@pytest.mark.parametrize(
    "times",
    [
        ["13 Jan 2024", "14 Feb 2024"],
        [1705104000, 1707868800],
        [1705104000000, 1707868800000],
        ["2024-01-31T23:30:00-05:00", "2024-02-29T23:30:00-05:00"],
        pd.to_datetime(["2024-01-31T23:30:00-05:00", "2024-02-29T23:30:00-05:00"]),
    ],
)
def test_windows_follow_the_clock_that_the_times_give(times):
    assert bat_layers(log(times), window="1mo").layers == ["2024-01-01", "2024-02-01"]


def test_several_offsets_become_utc_with_a_note():
    found = bat_layers(log(["2024-01-31T23:30:00-05:00", "2024-02-02T00:00:00Z"]), window="1mo")
    assert found.layers == ["2024-02-01"] and any("UTC" in note for note in found.notes)


def test_unnamed_igraph_layers_are_joined_by_id():
    one, other = (
        igraph.Graph([(0, 1), (2, 3)], vertex_attrs={"id": [*x]}) for x in ("abcd", "cdba")
    )
    assert sorted(map(sorted, bat_layers([one, other]).node_sets())) == [[*"ab"], [*"cd"]]
    other.vs["id"] = [*"aabb"]
    with pytest.raises(InputError, match="same id"):
        bat_layers([one, other])


def test_the_times_of_gexf_are_layers(write):
    def edges(times):
        return gexf("".join(edge(*"ab", more=times.format(year)) for year in (2001, 2002)))

    assert cli_json("layers", write(edges('timestamp="{}"'), "a.gexf"))["n_layers"] == 2
    lasting = write(edges('start="{}" end="2009"'), "a.gexf")
    assert "--layer-column start" in cli("layers", lasting).stderr
    assert cli_json("layers", lasting, "--layer-column", "start")["n_layers"] == 2
