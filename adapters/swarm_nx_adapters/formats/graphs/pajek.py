"""Pajek. Parsed here because neither host library keeps files that mix arcs with edges whole."""

import re
from collections.abc import Iterator

from swarm_nx.errors import InputError
from swarm_nx_adapters.formats.graphs.raw import (
    GraphOptions,
    RawGraph,
    first_unique,
    numbered_nodes,
)
from swarm_nx_adapters.formats.source import Source

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_LINK_SECTIONS = "*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix"


def parse(source: Source, options: GraphOptions) -> RawGraph:
    labels: list[str] = []
    links: list[tuple[int, int, float, int, bool]] = []
    section, row = "", 0
    for number, line in enumerate(source.text().split("\n"), 1):
        words = [a or b for a, b in _WORD.findall(line)] if '"' in line else line.split()
        if not words or words[0].startswith("%"):
            continue
        try:
            if words[0].startswith("*"):
                if labels and words[0].lower() not in _LINK_SECTIONS:
                    break  # In a project file, partitions and further networks follow.
                section, row = words[0].lower(), 0
                if section == "*vertices":
                    labels = numbered_nodes(int(words[1]), source, number)
            elif section == "*vertices":
                labels[_vertex(words[0], labels)] = words[1] if len(words) > 1 else words[0]
            elif section in _LINK_SECTIONS:
                row += 1
                one_way = not section.startswith("*edges")
                for u, v, weight in _links(section, words, row):
                    links.append((_vertex(u, labels), _vertex(v, labels), weight, number, one_way))
            else:
                raise ValueError
        except InputError:
            raise
        except (ValueError, IndexError):
            raise source.error(
                f"{line.strip()!r:.60} is not valid Pajek. After `*Vertices N`, lines hold vertex "
                "numbers from 1 to N, and then a label or a weight.",
                number,
            ) from None
    if not section:
        raise source.error("it has no `*Vertices N` line, so it is not Pajek.")
    directed = any(one_way for *_, one_way in links)
    if directed and options.directed is not False:
        links += [(v, u, w, line, True) for u, v, w, line, arc in links if not arc and u != v]
    sources, targets, weights, lines = ([link[part] for link in links] for part in range(4))
    names = first_unique(labels, range(1, len(labels) + 1))
    weighted = any(weight != 1 for weight in weights)
    return RawGraph(
        names, sources, targets, weights if weighted else None, directed=directed, lines=lines
    )


def _vertex(word: str, labels: list[str]) -> int:
    if not 1 <= int(word) <= len(labels):
        raise ValueError
    return int(word) - 1


def _links(section: str, words: list[str], row: int) -> Iterator[tuple[str, str, float]]:
    if section == "*matrix":
        cells = enumerate(map(float, words), 1)
        yield from ((str(row), str(column), weight) for column, weight in cells if weight != 0)
    elif section.endswith("list"):
        yield from ((words[0], other, 1.0) for other in words[1:])
    else:
        # Drawing options, such as `c Blue`, may stand where the weight would.
        drawn = len(words) > 3 and words[2].isalpha() and len(words[2]) <= 2
        yield words[0], words[1], float(words[2]) if len(words) > 2 and not drawn else 1.0
