"""Each group's most over-represented terms, and the name that they give it."""

from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from swarm_nx.errors import Change, option
from swarm_nx.metrics.enrichment import over_represented
from swarm_nx_adapters.inputs.annotations import COMPONENT, Annotations
from swarm_nx_adapters.inputs.groups import incidence
from swarm_nx_adapters.results.modules import Term

TOP_TERMS = 5
# To name a group, a term must be this unlikely by chance, and reach this share of the members.
NAMING_P = 0.001
NAMING_SHARE = 1 / 4
# A complex is a component. One that fits this well wins; one that fits less may be a mere place.
COMPLEX_FIT = 0.5
COMPONENT_BONUS = 1.1
# Where a name leaves more of the members out, a second term joins it.
MOST_MEMBERS = 0.6
# A network with so few of the annotated proteins was chosen for them, as STRING's exports are.
EXCERPT_SHARE = 0.1
EXCERPT_PROTEINS = 1000


def all_annotated(own: set[Hashable], known: Annotations) -> Sequence[Hashable]:
    """Each protein once, by the kind of name that `own` uses: a file may give it several."""
    return max(known.namings or [list(known)], key=lambda names: len(own.intersection(names)))


def usual_background(
    nodes: Sequence[Hashable], known: Annotations
) -> tuple[list[Hashable], list[str]]:
    """A network's proteins, or for an excerpt all the annotated ones; and a note on that."""
    own = {node for node in nodes if known.get(node)}
    everyone = all_annotated(own, known)
    if len(own) >= min(EXCERPT_PROTEINS, EXCERPT_SHARE * len(everyone)):
        return list(nodes), []
    note = Change(
        f"The network holds {len(own):,} of {len(everyone):,} annotated proteins, so terms are "
        f"tested against all of those. Give enrich {option('background')} for another."
    )
    return list(dict.fromkeys([*nodes, *everyone])), [note]


def top_terms(
    groups: Sequence[set[Any]],
    proteins: Sequence[Hashable],
    annotations: Annotations,
    circular: bool,
    top: int = TOP_TERMS,
    pause: Callable[[], object] = lambda: None,
    everyone: bool = False,
) -> tuple[list[list[Term]], list[str]]:
    """Each group's top terms and its name: the term whose proteins are most nearly its own."""
    matrix, ids = annotations.propagated(proteins)
    members = incidence(groups, proteins)
    found = over_represented(members, matrix, pause, everyone)
    sizes = np.array([len(group) for group in groups], int)[found.group]
    component = np.array([annotations.aspects.get(term) == COMPONENT for term in ids], bool)
    fit = found.hits / (sizes + found.background - found.hits)
    fit = np.where(component[found.term], COMPONENT_BONUS * fit + (fit >= COMPLEX_FIT), fit)
    fit *= (found.p_value <= NAMING_P) & (found.hits >= NAMING_SHARE * sizes)

    def term_at(row: int) -> Term:
        term = ids[found.term[row]]
        tests = (None, None) if circular else (float(found.p_value[row]), float(found.fdr[row]))
        known = annotations.names.get(term, term), annotations.aspects.get(term)
        return Term(term, *known, int(found.hits[row]), int(found.background[row]), *tests)

    def name_of(group: int, rows: np.ndarray) -> str:
        """`rows` are the group's fitting terms, the best first."""
        name = term_at(rows[0]).name
        if found.hits[rows[0]] < MOST_MEMBERS * sizes[rows[0]] and component[found.term[rows[0]]]:
            holders = matrix[members[[group]].indices][:, found.term[rows]].toarray()
            apart = 2 * (holders.T @ holders[:, 0]) < np.minimum(
                found.hits[rows], found.hits[rows[0]]
            )
            if len(others := rows[apart & component[found.term[rows]]]):
                name += f" + {term_at(others[0]).name}"
        return name

    terms, names, fits = [], [], []
    bounds = pairwise(np.searchsorted(found.group, np.arange(len(groups) + 1)))
    for group, (start, stop) in enumerate(bounds):
        fitting = (
            start + np.argsort(-fit[start:stop], kind="stable")[: np.count_nonzero(fit[start:stop])]
        )
        rows = list(dict.fromkeys([*fitting[:1], *range(start, min(stop, start + top))]))[:top]
        terms.append([term_at(row) for row in rows])
        names.append(name_of(group, fitting) if len(fitting) else "")
        fits.append(fit[start:stop].max(initial=0))
    return terms, _told_apart(names, groups, fits)


def _told_apart(names: list[str], groups: Sequence[set[Any]], fits: list[float]) -> list[str]:
    """The best fit keeps a name. Another says what it adds to that one, or that it is a part."""
    told, taken, covered = list(names), set(names), dict[str, set[Any]]()
    for number in sorted(range(len(names)), key=lambda number: -fits[number]):
        name, group = names[number], groups[number]
        if name and name in covered:
            own = group - covered[name]
            detail = f"with {min(map(str, own))}" if own else f"part, {len(group)} proteins"
            if f"{name} ({detail})" in taken:
                detail += f", no. {number}"
            told[number] = f"{name} ({detail})"
            taken.add(told[number])
        covered.setdefault(name, set()).update(group)
    return told
