"""The checks that XML passes before a parser builds anything from it."""

import re
from xml.parsers import expat

from swarm_nx_adapters.formats.source import Source

MAX_DEPTH = 100


def checked_xml(source: Source) -> bytes:
    """The document without its declaration: it is UTF-8 by now, whatever that says."""
    if b"<!ENTITY" in source.data:
        raise source.error("it declares XML entities, which a graph does not need. Remove them.")
    data, depth = re.sub(rb"\A\s*<\?xml[^>]*\?>", b"", source.data), 0

    def enter(*_: object) -> None:
        nonlocal depth
        if (depth := depth + 1) > MAX_DEPTH:
            raise source.error(f"its elements are nested past the limit of {MAX_DEPTH}. Mend it.")

    def leave(_: object) -> None:
        nonlocal depth
        depth -= 1

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = enter, leave
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        raise source.error(f"it is not valid XML: {error}. Export it again.") from None
    return data
