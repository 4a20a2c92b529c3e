"""A table that gives some of a graph's nodes a label."""

import re
from collections.abc import Collection, Hashable

from swarm_nx_adapters.formats.names import clean_name, plain_word
from swarm_nx_adapters.formats.source import FilePath, open_source
from swarm_nx_adapters.formats.table import open_table, without_total

_HEADER_WORD = re.compile("node|vertex|name|label|communit|group|cluster|class|module|type")


def read_node_labels(path: FilePath, nodes: Collection[Hashable]) -> dict[str, str]:
    """From the first two columns."""
    table = without_total(open_table(open_source(path)))
    if table.width < 2:
        raise table.source.error("it has one column. Give each row a node and its label.")
    first = table.head[0].cells
    header = first[0] not in set(nodes) and _HEADER_WORD.search(plain_word("".join(first[:2])))
    labels: dict[str, str] = {}
    for line, node, label in table.read(int(bool(header)))[[0, 1]].map(clean_name).itertuples():
        if label and labels.setdefault(node, label) != label:
            raise table.source.error(f"{node!r} has two labels. Keep one.", line)
    return labels
