"""An ontology in OBO format, such as go-basic.obo."""

import re
from collections import defaultdict

from swarm_nx_adapters.formats.names import plain_word
from swarm_nx_adapters.formats.source import FilePath, open_source
from swarm_nx_adapters.inputs.annotations import Annotations

_TAG = re.compile(r"(?m)^(id|name|namespace|alt_id|is_a|replaced_by|relationship): *(.*\S)")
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
    successors: dict[str, str] = {}
    for stanza in re.split(r"(?m)^(?=\[)", source.text()):
        tags = defaultdict(list)
        for tag, value in _TAG.findall(stanza) if stanza.startswith("[Term]") else ():
            tags[tag].append(value if tag == "name" else value.split())
        if not tags["id"]:
            continue
        term = tags["id"][0][0]
        annotations.names[term] = (tags["name"] or [term])[0]
        if tags["namespace"] and (aspect := aspect_of(tags["namespace"][0][0])):
            annotations.aspects[term] = aspect
        wholes = [
            words[1] for words in tags["relationship"] if words[:-1] and words[0] == "part_of"
        ]
        annotations.parents[term] = [words[0] for words in tags["is_a"]] + wholes
        successors.update((words[0], term) for words in tags["alt_id"])
        successors.update((term, words[0]) for words in tags["replaced_by"])
    if not annotations.parents:
        raise source.error("it holds no [Term]. Give --ontology an OBO file such as go-basic.obo.")
    for name, terms in annotations.items():
        if not successors.keys().isdisjoint(terms):
            annotations[name] = {successors.get(term, term) for term in terms}
    if unknown := set().union(*annotations.values()) - annotations.parents.keys():
        annotations.notes.append(
            f"{len(unknown):,} terms, such as {min(unknown)!r:.40}, are not in {source.name}."
        )
