"""What GraphML and GEXF share: XML that keeps to a grammar, and declared attributes."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from swarm_nx.errors import InputError, option
from swarm_nx_adapters.formats.graphs.records import MAX_DEPTH, Columns, as_columns, typed
from swarm_nx_adapters.formats.source import Source

# By its id, each attribute's name, type and default.
Keys = Mapping[str | None, tuple[str, str, str | None]]


def checked_graph(source: Source, grammar: Mapping[str, str]) -> tuple[Element, Element]:
    """The root and its first graph, with tags that have lost their prefixes.

    `grammar` lists the tags that each tag may hold, and under "" the root. One that it does not
    list may hold anything.
    """

    def refuse_entity(*_: object) -> None:
        raise source.error("it declares XML entities, which a graph does not need. Remove them.")

    parser, builder = expat.ParserCreate(source.encoding), TreeBuilder()
    parser.EntityDeclHandler = refuse_entity
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler, parser.buffer_text = builder.data, True
    document = builder.start("", {})
    allowed = {tag: inner.split() for tag, inner in grammar.items()}
    try:
        parser.Parse(source.data.lstrip(), True)
    except InputError:
        raise
    except (expat.ExpatError, ValueError, LookupError) as error:  # the last two for an encoding
        _check_grammar(document, allowed, source)  # which may be the cause
        raise source.error(
            f"it is not valid XML: {error}. Export it again, or if it declares the wrong encoding, "
            f"give {option('encoding')}."
        ) from None
    _check_grammar(document, allowed, source)
    if not (graphs := document[0].findall("graph")):
        raise source.error("it has no <graph>. Export it again.")
    if graphs[1:]:
        source.change(f"Read only the first of the {len(graphs)} graphs in {source.name}.")
    return document[0], graphs[0]


def _check_grammar(document: Element, allowed: Mapping[str, list[str]], source: Source) -> None:
    for element in document.iter():
        if ":" in element.tag:
            element.tag = element.tag.rpartition(":")[2]
    level = [document]
    for _ in range(MAX_DEPTH):
        strays = ((up, x) for up in level for x in up if x.tag not in allowed[up.tag])
        parent, stray = next(strays, (document, None))
        if stray is not None:
            opening = rb"<(?:[^\s<>]+:)?%b[\s/>]" % re.escape(stray.tag.encode())
            earlier = list(document.iter(stray.tag)).index(stray)
            start = next(islice(re.finditer(opening, source.data), earlier, None), None)
            raise source.error(
                f"cannot read <{stray.tag:.60}> here, only {', '.join(allowed[parent.tag])}. "
                "Remove it.",
                source.data.count(b"\n", 0, start.start()) + 1 if start else None,
            )
        level = [inner for outer in level for inner in outer if inner.tag in allowed]
    if level:
        raise source.error(f"its elements are nested past the limit of {MAX_DEPTH}. Fix it.")


def declared_columns(
    count: int, cells: Iterable[tuple[int, str | None, str | None]], keys: Keys, source: Source
) -> Columns:
    """From the place, key and text of each value. Defaults fill the gaps."""

    def values() -> Iterator[tuple[int, str, Any]]:
        for place, key, text in cells:
            if key not in keys:
                raise source.error(f"no <key> or <attribute> has the id {key!r:.60}. Declare it.")
            if text:
                name, kind, _ = keys[key]
                yield place, name, typed(text, kind)

    defaults = {name: typed(text, kind) for name, kind, text in keys.values() if text and count}
    columns = as_columns(count, chain(((0, name, None) for name in defaults), values()), source)
    for name, default in defaults.items():
        columns[name] = [default if value is None else value for value in columns[name]]
    return columns


def ends_of(edges: Sequence[Element]) -> list[list[str | None]]:
    return [[edge.get(end) for edge in edges] for end in ("source", "target")]
