"""Any list of sets as GMT, and the names that a format can hold."""

import re
from collections.abc import Iterable
from typing import Any

from swarm_nx.errors import InputError
from swarm_nx_adapters.inputs.names import clean_name
from swarm_nx_adapters.results.base import Groups, Result

NOT_XML = "\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"


def joined_names(names: Iterable[Any]) -> str:
    return "|".join(_members(names, "|", "A list of members"))


def to_gmt(result: Result) -> str:
    groups = as_groups(result)
    word, names = groups.group_word[0], groups.group_names()
    sets = groups.node_sets()
    for member in map(str, set().union(*sets)):
        if not member or clean_name(member) != member:
            raise InputError(f"GMT cannot hold the name {member!r:.60} as it is. Write .tsv.")
    rows = (
        [f"{word}_{number}", " ".join(name.split()) or "na", *_members(group, "\0\t\r\n", "GMT")]
        for number, (group, name) in enumerate(zip(sets, names, strict=True))
    )
    return "".join("\t".join(row) + "\n" for row in rows)


def as_groups(result: Result) -> Groups:
    if not isinstance(result, Groups):
        raise InputError("This result is not a list of sets. Write it as a table or .json.")
    return result


def _members(group: Iterable[Any], forbidden: str, where: str) -> list[str]:
    return sorted(checked_name(member, forbidden, where) for member in group)


def checked_name(name: Any, forbidden: str, where: str) -> str:
    if found := re.search(f"[{forbidden}]", str(name)):
        raise InputError(f"{where} cannot hold the {found[0]!r} in {name!r:.60}. Write .json.")
    return str(name)
