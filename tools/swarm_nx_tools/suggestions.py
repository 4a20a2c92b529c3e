"""The commands that fit a file, each with the options that this file needs."""

import re
import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic import BaseModel

from swarm_nx.errors import Mention
from swarm_nx_tools.request import Caller

if TYPE_CHECKING:
    from swarm_nx_adapters.formats.survey import Survey

_CONTROL = re.compile(r"(?i)control|normal|healthy|untreated|vehicle|mock|wild|\b(ctrl|wt)\b")
_TARGET = re.compile(r"(?i)y|target|response|activity|p?[ie]c50|p?lc50|pk[id]")


class Suggestion(BaseModel):
    command: str
    purpose: str


class Advice(NamedTuple):
    command: str
    arguments: dict[str, Any]
    """Words in capitals are for the user to fill in."""
    purpose: str

    def spelt(self, caller: Caller) -> Suggestion:
        """As a command line, or for the server as a tool and its arguments."""
        words = [self.command]
        for name, value in self.arguments.items():
            if name == "path" and not caller.confined:
                words.append(shlex.quote(f"./{value}" if value.startswith("-") else value))
            else:
                words.append(caller.spell(Mention(name, value)))
        return Suggestion(command=" ".join(words), purpose=self.purpose)


def advise(found: "Survey", path: str) -> list[Advice]:
    if not found.readable:
        return []
    given = {name: value for name, value in vars(found.options).items() if value is not None}
    made = {"network": _for_network, "table": _for_table}.get(found.kind)
    return list(made(found, {"path": path} | given) if made else _for_others(found, path, given))


def _for_network(found: "Survey", read: dict[str, Any]) -> Iterator[Advice]:
    facts, plain = found.facts, read | found.assumed
    signed = facts.get("min_weight", 0) < 0
    if signed:
        yield Advice(
            "communities", plain | {"signed": True}, "communities that negative edges keep apart"
        )
    elif facts.get("declares_sides"):
        yield Advice("communities", plain, "communities of both sides")
    else:
        yield Advice(
            "communities", plain | {"resolution": "auto"}, "disjoint communities, if there are any"
        )
    if found.layers:
        layered = plain | ({"signed": True} if signed else {}) | found.layers
        yield Advice("layers", layered, "communities across layers, or windows of time")
    if signed:
        if not facts["max_weight"] > 0 or not facts["weighted"]:
            return
        plain = plain | {"min_score": 0}
    undirected = plain | ({"directed": False} if facts["directed"] else {})
    yield Advice("sweep", plain, "compare resolutions")
    yield Advice("hierarchy", plain, "communities within communities")
    yield Advice("fuzzy", undirected, "graded or overlapping membership")
    if not facts["directed"]:
        yield Advice("modules", plain, "small dense modules, such as protein complexes")
    if facts["two_sided"] and facts["weighted"]:
        yield Advice(
            "biclusters", read | {"bipartite": True}, "blocks, if the weights are measurements"
        )


def _for_table(found: "Survey", read: dict[str, Any]) -> Iterator[Advice]:
    facts = found.facts
    target = next(filter(_TARGET.fullmatch, found.columns), "COLUMN")
    modelled = read | {"target": target, "output": "model.json"}
    if "structures" in facts:
        from_structures = modelled | {"smiles": facts["structures"]}
        yield Advice("select", from_structures, "predict a column from the structures")
    logged = read | found.assumed | ({"log2": True} if facts["looks_unlogged"] else {})
    whole = {"drop_missing": True} if facts["gaps"] else {}
    if facts["rows"] > 2:
        readable = whole if facts["stray_columns"] else {}  # Clusters take gaps, but no stray text.
        yield Advice("clusters", logged | readable, "groups of similar rows")
    if facts["rows"] - facts["rows_with_gaps"] > 2:
        nearest = {"neighbors": 15} | ({"metric": "correlation"} if facts["columns"] > 9 else {})
        yield Advice("communities", logged | whole | nearest, "cluster the rows as a network")
    if facts["columns"] > 3 and facts["rows"] > 5 and not facts["stray_columns"]:
        yield Advice("biclusters", logged, "rows that agree over some of the columns")
    for name, levels in found.samples.items():
        if control := next(filter(_CONTROL.search, levels), None):
            groups = {"group_by": name, "control": control}
            yield Advice("candidates", read | groups | whole, "genes that stand out in disease")
            break
    else:
        if found.samples or facts["rows"] > 20 * facts["columns"] > 100:
            groups = {"group_by": "FIELD"} if found.samples else {"groups": "FILE"}
            arguments = read | groups | {"control": "GROUP"} | whole
            yield Advice(
                "candidates", arguments, "if rows are genes: those that stand out in disease"
            )
    if facts["columns"] > 2 and facts["rows"] >= 10 and not found.samples:
        if "structures" not in facts:
            yield Advice("select", modelled, "the few columns that predict another")
        yield Advice("predict", read | {"model": "MODEL"}, "apply a model that select saved")


def _for_others(found: "Survey", path: str, given: dict[str, Any]) -> Iterator[Advice]:
    network = {"path": "NETWORK"}
    match found.kind:
        case "groups":
            yield Advice(
                "evaluate",
                {"path": "RESULT", "reference": path} | given,
                "score a result against these groups",
            )
            yield Advice(
                "evaluate",
                {"path": path, "graph": "NETWORK"},
                "if they were found in that network: score them on it",
            )
        case "biclusters":
            yield Advice(
                "evaluate", {"path": path, "matrix": "TABLE"}, "residue, volume and coverage"
            )
        case "annotations":
            yield Advice(
                "modules", network | {"annotations": path}, "guide and name protein modules"
            )
        case "ontology":
            yield Advice(
                "modules", network | {"annotations": "TERMS", "ontology": path}, "name the terms"
            )
        case "aliases":
            yield Advice(
                "modules", network | {"aliases": path}, "show proteins by their usual names"
            )
        case "symbols":
            yield Advice(
                "biclusters", {"path": "TABLE", "symbols": path}, "show probes by their genes"
            )
        case "result":
            yield Advice(
                "result", {"path": path}, "page through it, look up a name, draw or convert it"
            )
            if found.facts["predicts"]:
                yield Advice(
                    "predict", {"path": "TABLE", "model": path}, "apply the model to new rows"
                )
            elif found.facts["has_groups"]:
                yield Advice(
                    "evaluate",
                    {"path": path, "reference": "GROUPS"},
                    "score it against known groups",
                )
