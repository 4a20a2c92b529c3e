"""Each option is declared once; signatures, docstrings, commands and messages follow from that."""

import pickle
import re
from dataclasses import fields
from inspect import signature

import networkx as nx
import numpy as np
import pytest

import swarm_nx
from swarm_nx_tools.commands import NAMES, command_named, models_of
from swarm_nx_tools.request import Role
from tests.support import call_tool, cli

FUNCTIONS = [f for name in dir(swarm_nx) if hasattr(f := getattr(swarm_nx, name), "declarations")]
# Arguments that are data or Python objects, and so have no place in a declaration.
OBJECTS = {"weight", "seed", "progress", "settings", "initial", "fixed", "annotations", "symbols"}
OBJECTS |= {"folds", "groups", "reference", "graph", "resolutions", "aliases", "layer", "top"}
OBJECTS |= {"update", "ontology"}
READERS = {swarm_nx.read_graph: "communities", swarm_nx.read_matrix: "clusters"}
READERS |= {swarm_nx.read_groups: "evaluate", swarm_nx.read_biclusters: "evaluate"}
READERS |= {swarm_nx.read_annotations: "enrich"}
DECLARED = [(f, each) for f in FUNCTIONS for each in fields(f.declarations)]


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__name__)
def test_a_signature_equals_its_declarations(function):
    optional = {
        name: each
        for name, each in signature(function).parameters.items()
        if each.default is not each.empty and name not in OBJECTS
    }
    declared = {each.name: each for each in fields(function.declarations)}
    assert {n: x.default for n, x in optional.items()} == {
        n: x.default for n, x in declared.items()
    }
    for name, each in declared.items():
        assert optional[name].annotation == each.type or "list[" in str(each.type)
        assert f"\n{name} : " in function.__doc__


def test_every_declared_option_reaches_a_command():
    models = [models_of(command_named(name))[0] for name in NAMES]
    for function in set(FUNCTIONS) - set(READERS):
        [model] = [model for model in models if model.declarations is function.declarations]
        assert {each.name for each in fields(function.declarations)} <= set(model.model_fields)


@pytest.mark.parametrize("reader", READERS, ids=lambda reader: reader.__name__)
def test_a_readers_options_reach_a_command_with_their_help(reader):
    model = models_of(command_named(READERS[reader]))[0]
    for each in fields(reader.declarations):
        if each.name != "text_as_missing":  # The commands drop such rows instead.
            assert model.model_fields[each.name].description == each.metadata["rule"].help


@pytest.mark.parametrize(
    ("function", "declared"),
    [pair for pair in DECLARED if "str" not in str(pair[1].type)],
    ids=lambda each: getattr(each, "__name__", None) or each.name,
)
def test_text_is_no_switch_number_or_choice(function, declared):
    required = {n: None for n, x in signature(function).parameters.items() if x.default is x.empty}
    with pytest.raises(swarm_nx.InputError, match=f"^{declared.name} is 'no'; pass") as raised:
        function(**required, **{declared.name: "no"})
    assert raised.value.options == [declared.name]


def test_the_papers_settings_meet_the_same_checker():
    for wrong in {"colony": "no"}, {"steps": 1.5}, {"fuzzifier": 1}:
        settings = swarm_nx.ChemotaxisSettings(**wrong)
        with pytest.raises(swarm_nx.InputError, match=f"^{next(iter(wrong))} is"):
            swarm_nx.chemotaxis_communities(
                nx.path_graph(4), variant="published", settings=settings
            )


def test_numpys_numbers_are_numbers():
    options = {"resolution": np.float32(1), "max_size": np.int64(2), "seed": np.uint8(0)}
    assert len(swarm_nx.bat_communities(nx.path_graph(4), **options)) == 2


def test_each_interface_spells_an_option_its_own_way(tmp_path):
    with pytest.raises(swarm_nx.InputError, match=r"^n_communities is 99, but") as raised:
        swarm_nx.chemotaxis_communities(nx.karate_club_graph(), 99)
    assert pickle.loads(pickle.dumps(raised.value)).options == ["n_communities"]
    assert "--n-communities is 99" in cli("fuzzy", "example:karate", "--n-communities", 99).stderr
    served = call_tool(tmp_path, "fuzzy", path="example:karate", directed=True)
    assert "with directed=false." in served.content[0].text
    assert "with --no-directed." in cli("fuzzy", "example:karate", "--directed").stderr


def test_a_name_that_looks_like_an_option_stays_as_it_is(tmp_path):
    served = call_tool(tmp_path, "communities", edges=[["--no-header", "seed=", -1]])
    assert "'--no-header', 'seed='" in served.content[0].text


@pytest.mark.parametrize("name", NAMES)
def test_help_lists_every_option_once_with_the_everyday_ones_first(name):
    text, model = cli(name, "--help").output, models_of(command_named(name))[0]
    listed = re.findall(r"(?m)^  --([\w-]+)", text)
    offered = {
        key for key, each in model.model_fields.items() if Role.MCP_ONLY not in each.metadata
    }
    assert {x.replace("-", "_") for x in listed} >= offered - {"path"}
    assert len(listed) == len(set(listed))
    if "resolution" in offered:
        assert listed[0] == "resolution"


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__name__)
def test_the_reference_lists_parameters_in_the_signatures_order(function):
    section = function.__doc__.split("Parameters\n----------\n")[1].split("\n\n")[0]
    listed = re.findall(r"(?m)^\w+", section)
    assert listed == [name for name in signature(function).parameters if name in listed]


def test_a_tool_takes_the_rare_options_that_its_schema_leaves_out(tmp_path):
    assert not call_tool(tmp_path, "communities", path="example:karate", islands=2).is_error
    assert call_tool(tmp_path, "communities", path="example:karate", isles=2).is_error
