"""An ontology in OBO format, such as go-basic.obo."""

import re
from collections import defaultdict
from collections.abc import Iterator

from swarm_nx.errors import option
from swarm_nx_adapters.formats.source import FilePath, Source, open_source
from swarm_nx_adapters.inputs.annotations import Annotations, reached
from swarm_nx_adapters.inputs.headings import plain_word

_TAGS = {"id", "name", "namespace", "alt_id", "is_a", "replaced_by", "relationship", "is_obsolete"}
_STANZAS = "[term]", "[typedef]", "[instance]"
# What may follow a value: modifiers in braces, and a comment.
_TRAILER = re.compile(r"(?:\s\{[\w:/.#-]+=.*\})?\s*(?:(?<!\\)!.*)?$")
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}
_ASPECTS = {
    word: letter
    for letter, words in {
        "P": "p bp process biologicalprocess",
        "F": "f mf function molecularfunction",
        "C": "c cc component cellularcomponent",
    }.items()
    for word in words.split()
}


def aspect_of(text: str) -> str | None:
    return _ASPECTS.get(plain_word(text))


def apply_ontology(annotations: Annotations, path: FilePath) -> None:
    """Add names, aspects and parents, and bring merged or replaced terms up to date."""
    source = open_source(path)
    successors: dict[str, list[str]] = defaultdict(list)
    obsolete = set()
    for tags in _terms(source):
        term = tags["id"][0]
        annotations.names[term] = (tags["name"] or [term])[0]
        if aspect := aspect_of("".join(tags["namespace"])):
            annotations.aspects[term] = aspect
        relations = map(str.split, tags["relationship"])
        wholes = [words[1] for words in relations if words[1:] and words[0] == "part_of"]
        annotations.parents.setdefault(term, []).extend(tags["is_a"] + wholes)
        for old in tags["alt_id"]:
            successors[old].append(term)
        if tags["replaced_by"]:
            successors[term] += tags["replaced_by"]
        if "true" in tags["is_obsolete"]:
            obsolete.add(term)
    _bring_up_to_date(annotations, successors, source)
    used = set().union(*annotations.values())
    for terms, state in (used - annotations.parents.keys(), "not"), (used & obsolete, "obsolete"):
        if terms:
            source.note(
                f"{len(terms):,} terms, such as {min(terms)!r:.40}, are {state} in {source.name}."
            )
    annotations.notes += source.notes


def _terms(source: Source) -> Iterator[dict[str, list[str]]]:
    """The values of each [Term]'s tags."""
    if not re.search(r"(?im)^\s?\[Term\]", source.text):
        raise source.error(
            f"it holds no [Term]. Give {option('ontology')} an OBO file such as go-basic.obo."
        )
    tags: dict[str, list[str]] | None = None
    for number, line in enumerate(map(str.strip, [*source.text.split("\n"), "[Term]"]), 1):
        tag, colon, value = line.partition(":")
        if line.startswith("[") and (stanza := _value(line).lower()) in _STANZAS:
            if tags is not None:
                if len(tags["id"]) != 1:
                    raise source.error("the [Term] above this line needs one id.", number)
                yield tags
            tags = defaultdict(list) if stanza == "[term]" else None
        elif line.startswith("[") or (line and not colon and not line.startswith("!")):
            raise source.error(f"{line!r:.60} is neither a stanza nor `tag: value`.", number)
        elif tags is not None and tag in _TAGS:
            tags[tag].append(_value(value))


def _value(text: str) -> str:
    plain = _TRAILER.sub("", text, count=1) if "!" in text or "{" in text else text
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), plain.strip())


def _bring_up_to_date(
    annotations: Annotations, successors: dict[str, list[str]], source: Source
) -> None:
    """A successor may itself have been merged or replaced."""
    outdated = set().union(*annotations.values()) & successors.keys()
    latest = {term: reached(term, successors) - successors.keys() or {term} for term in outdated}
    for name, terms in annotations.items():
        if not outdated.isdisjoint(terms):
            annotations[name] = (terms - outdated).union(*(latest[t] for t in terms & outdated))
    if outdated:
        source.change(
            f"{len(outdated):,} merged or replaced terms, such as {min(outdated)!r:.40}, became "
            f"their successors in {source.name}."
        )
