"""The terms that are over-represented in groups of genes, or in one list of them."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from swarm_nx.errors import Change, InputError, announce, option
from swarm_nx.options import check
from swarm_nx_adapters.evaluation.names import (
    Names,
    as_gene_list,
    attribute_values,
    towards_terms,
    under_own_names,
)
from swarm_nx_adapters.evaluation.terms import TOP_TERMS, all_annotated, top_terms, usual_background
from swarm_nx_adapters.inputs.annotations import Annotations, as_annotations
from swarm_nx_adapters.inputs.groups import as_groups, check_names_meet
from swarm_nx_adapters.results.base import Result, Tested
from swarm_nx_adapters.results.modules import Term
from swarm_nx_adapters.results.profiles import natural_order
from swarm_nx_adapters.results.summary import first_names

TOP_TERMS_OF_A_LIST = 25
NAMED_IN_A_NOTE = 12
LISTED = "listed"


def enrich(
    groups: Any,
    annotations: Any,
    *,
    background: Iterable[Hashable] | None = None,
    top: int | None = None,
    data: Any = None,
) -> pd.DataFrame:
    """Find the terms that are over-represented in each group, or in one list of genes.

    With N genes in the background, K of them with a term, and a group of n, the p-value of k hits
    is the hypergeometric tail, the sum over i >= k of C(K, i) C(N - K, n - i) / C(N, n).

    Parameters
    ----------
    groups : a result that has groups, another program's groups, or a list of genes
        A list may be a Series, text with commas, or the `pathlib.Path` of a file. Of candidate
        genes, the significant ones are tested. Of biclusters, the rows or the columns are,
        whichever the annotations name.
    annotations : mapping, list of genes, or str
        From genes to terms or from terms to genes, as `read_annotations` gives them. A list of
        genes ranks the groups by how many they hold. Text names a node attribute or a column of
        `data`. Names match in any letter case.
    background : iterable or None
        The genes from which the groups were drawn. None is the nodes or rows of one of our
        results, or else every grouped gene. It is all annotated genes for a single list, and for
        a network that holds under a tenth of them. Only genes with a term count, except where
        the groups are ranked by a list.
    top : int or None
        The most terms for each group. None is 5, or 25 for a single list.
    data : graph, DataFrame or None
        What holds the attribute or column, such as a sample sheet.

    Returns
    -------
    DataFrame
        With ``group``, the fields of `Term`, and the ``members`` that have the term. A group's
        naming term comes first. Ranked by a list, it has the groups that hold two or more, by
        rising p-value. ``fdr`` is Benjamini-Hochberg's over all groups and terms. It and
        ``p_value`` are absent if these terms guided the `bat_modules` run that gave the groups.
        ``.attrs["notes"]`` says what the background was, and ``.attrs["not_found"]`` lists the
        genes of a list that could not be tested. For a bicluster's columns, ``part`` says whether
        the row tests ``"all"`` of them, or those where its pattern is ``"high"`` or ``"low"``.

    See Also
    --------
    describe : What each group is, from the data alone.

    Examples
    --------
    >>> import swarm_nx
    >>> terms = {"a": ["x"], "b": ["x"], "c": ["y"], "d": ["z"]}
    >>> table = swarm_nx.enrich([{"a", "b"}, {"c", "d"}], terms)
    >>> table.term.tolist(), table.p_value.round(3).tolist()
    (['x'], [0.167])
    >>> swarm_nx.enrich(["A", "B"], terms).members.tolist()
    [['A', 'B']]
    """
    top = check("top", top, int | None, at_least=1)
    sides, ours = _sides(groups), isinstance(groups, Result)
    # One group cannot be its own background.
    single = not ours and len(sides[0].sets) == 1
    wanted = Names(name for side in sides for name in side.names)
    if isinstance(annotations, str) and (data is not None or "," not in annotations):
        annotations = attribute_values(data, annotations, wanted)
    elif (genes := _genes_to_rank_by(annotations, wanted)) is not None:
        return _ranked_by_list(_most_named(sides, genes), genes, background)
    known, notes = towards_terms(as_annotations(annotations, []), wanted)
    tested = _most_named(sides, known)
    universe = _universe(tested, background)
    known, respelt = under_own_names(known, dict.fromkeys([*universe, *tested.names]))
    check_names_meet(universe, known, ("the groups", "the annotations"))
    if background is None and single:
        universe = list(dict.fromkeys([*universe, *all_annotated(set(universe), known)]))
    elif background is None and ours and groups.of_a_network:
        universe, excerpt = usual_background(universe, known)
        notes += excerpt
    counted = sum(bool(known.get(name)) for name in universe)
    notes += [
        *respelt,
        f"The background is {counted:,} annotated names.",
        *_strays(tested, universe),
    ]
    guides = set(groups.guiding_terms() if ours else ())
    circular = bool(guides) and not guides.isdisjoint(known.guiding(universe)[1])
    most = top or (TOP_TERMS_OF_A_LIST if single else TOP_TERMS)
    table = _table(tested, top_terms(tested.sets, universe, known, circular, most)[0], known)
    if circular:
        table = table.drop(columns=["p_value", "fdr"])
        remedy = f"search with {option('guide', False)}"
        notes.append(f"These terms guided the search, so they have no p-values; {remedy}.")
    unknown = [name for name in tested.names if not known.get(name)] if single else []
    if single:
        table = table.sort_values("p_value", kind="stable", ignore_index=True)
    table.attrs["notes"] = announce([*notes, *_left_out(unknown, "have no annotation")])
    table.attrs["not_found"] = unknown
    return table


def _sides(groups: Any) -> list[Tested]:
    """What could be tested: for biclusters the rows or the columns, and otherwise one thing."""
    if isinstance(groups, Result):
        return groups.tested_sets()
    genes = as_gene_list(groups)
    if genes and not _are_groups(genes, isinstance(groups, pd.Series)):
        once = {str(gene).strip().casefold(): gene for gene in reversed(genes)}
        return [Tested([set(once.values())], list(once.values())[::-1])]
    sets = as_groups(groups, "groups")
    return [Tested(sets, sorted(set().union(*sets), key=repr))]


def _are_groups(items: list[Hashable], by_node: bool) -> bool:
    """Tuples are groups. So is a label for each node, which is told from a name by its repeats."""
    named = isinstance(items[0], str) and not by_node
    return isinstance(items[0], tuple | range) or (not named and 2 * len(set(items)) <= len(items))


def _genes_to_rank_by(annotations: Any, wanted: Names) -> list[Hashable] | None:
    genes = as_gene_list(annotations)
    # Under numbered nodes, a Series may just as well hold each node's term.
    if genes and isinstance(annotations, pd.Series) and 2 * wanted.count(set(genes)) <= len(genes):
        return None if wanted.count(annotations.index) else genes
    return genes


def _most_named(sides: list[Tested], names: Iterable[Hashable]) -> Tested:
    return max(sides, key=lambda side: Names(side.names).count(names)) if sides[1:] else sides[0]


def _universe(tested: Tested, background: Any) -> list[Hashable]:
    """The background, under the groups' own names."""
    if background is None and not tested.drawn_from:
        raise InputError(f"The result does not say what was searched. Give {option('background')}.")
    if background is None:
        return tested.drawn_from
    if isinstance(background, str) or not isinstance(background, Iterable):
        raise InputError(f"background is {background!r:.60}; pass a list of names.")
    own = Names(tested.names)
    names = dict.fromkeys(each for name in background for each in own.matching(name) or [name])
    check_names_meet(tested.names, names, ("the groups", "the background"))
    return list(names)


def _ranked_by_list(tested: Tested, genes: list[Hashable], background: Any) -> pd.DataFrame:
    universe = _universe(tested, background)
    names = Names(universe)
    matches: dict[Hashable, list[Hashable]] = {}
    for gene in genes:  # A name with commas that is not found whole is itself a list.
        whole = names.matching(gene) or not isinstance(gene, str)
        parts = [gene] if whole else as_gene_list(gene) or []
        matches |= {part: names.matching(part) for part in parts}
    known = Annotations({name: {LISTED} for found in matches.values() for name in found})
    if not known:
        raise InputError(
            f"None of the listed names, such as {first_names(genes, 3) or 'any'}, is among those "
            f"of the groups, such as {first_names(universe, 3)}. List names of that kind."
        )
    terms, _ = top_terms(tested.sets, universe, known, circular=False, everyone=True)
    table = _table(tested, terms, known)
    table = table.sort_values("p_value", kind="stable", ignore_index=True)
    absent = [gene for gene, found in matches.items() if not found]
    notes = [f"The background is {len(universe):,} names.", *_strays(tested, universe)]
    notes += _left_out(absent, "the background lacks")
    notes += _unranked(tested, set(known).difference(*table["members"]))
    table.attrs["notes"], table.attrs["not_found"] = announce(notes), absent
    return table


def _table(tested: Tested, terms: list[list[Term]], known: Annotations) -> pd.DataFrame:
    sets = tested.sets
    names = sorted(set().union(*sets), key=natural_order)
    matrix, ids = known.propagated(names)
    carriers, column = matrix.tocsc().sorted_indices(), {term: j for j, term in enumerate(ids)}

    def members(group: int, term: Term) -> list[Any]:
        start, stop = carriers.indptr[column[term.term] :][:2]
        return [names[i] for i in carriers.indices[start:stop].tolist() if names[i] in sets[group]]

    rows = [(g, *term, members(g, term)) for g, found in enumerate(terms) for term in found]
    table = pd.DataFrame(rows, columns=["group", *Term._fields, "members"])
    if not tested.parts:
        return table
    owners = [tested.parts[number] for number in table["group"]]
    table = table.assign(group=[group for group, _ in owners], part=[part for _, part in owners])
    return table.sort_values(["group", "p_value"], kind="stable", ignore_index=True)


def _strays(tested: Tested, universe: Sequence[Hashable]) -> Iterator[str]:
    if outside := len(set().union(*tested.sets).difference(universe)):
        yield Change(f"Left out {outside:,} members that the background lacks.")


def _left_out(genes: list[Hashable], why: str) -> Iterator[str]:
    if genes:
        names = first_names(genes, NAMED_IN_A_NOTE)
        yield Change(f"Left out {len(genes):,} listed names that {why}: {names}.")


def _unranked(tested: Tested, genes: set[Hashable]) -> Iterator[str]:
    """Where the listed genes are that no row of the table holds."""
    numbers = [group for group, _ in tested.parts] or range(len(tested.sets))
    groups = reversed([*zip(numbers, tested.sets, strict=True)])
    homes = {gene: f"group {number}" for number, own in groups for gene in own & genes}
    said = [f"{gene} ({homes.get(gene, 'no group')})" for gene in sorted(genes, key=natural_order)]
    if said:
        yield f"Other listed names are too scattered to rank: {first_names(said, NAMED_IN_A_NOTE)}."
