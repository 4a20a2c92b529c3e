"""Has a resolution merged communities? Try splitting a sample of them, and ask the evidence."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from swarm_nx.kernels.communities.level import pass_work
from swarm_nx.kernels.jit import Indices
from swarm_nx.methods.communities.ascent import Ascent
from swarm_nx.methods.communities.climb import one_cycle
from swarm_nx.methods.communities.evidence import Evidence, Verdict
from swarm_nx.methods.communities.objective import Objective
from swarm_nx.methods.communities.problem import Problem
from swarm_nx.methods.communities.search import OPERATOR_STEPS
from swarm_nx.run import HaltedError, Run, Stream

FINER = 2.0  # times the resolution; a partition that is right implies a little more than its own
# The sample holds this share of the arcs, but no fewer than so many. Every search pays for it.
SAMPLE_SHARE, LEAST_SAMPLE = 1 / 16, 6000
MORE = 0.25  # communities for each one sampled; a full search may merge back a smaller gain


def would_split(
    evidence: Evidence, labels: Indices, verdict: Verdict, resolution: float, run: Run
) -> bool:
    """For a partition by modularity: whether one with clearly more communities has more evidence.

    Only the sample may split, while all communities may merge, so in doubt the answer is no.
    """
    implied = verdict.implied["modularity"] or 0.0
    if implied > FINER * resolution:
        with suppress(HaltedError):
            work = OPERATOR_STEPS * pass_work(evidence.level) / 8
            return run.call(_gains_by_splitting, evidence, labels, verdict, implied, run, work=work)
    return False


def _gains_by_splitting(
    evidence: Evidence, labels: Indices, verdict: Verdict, implied: float, run: Run
) -> bool:
    reading, rng = verdict.reading, run.rng(Stream.ASCENT, 0)
    ascent, labels = Ascent(reading, rng, run), evidence.within_components(labels)
    arcs = np.bincount(labels, np.diff(reading.graph.indptr))
    # Large communities come first more often, as those of nodes drawn at random would.
    order = np.argsort(rng.exponential(size=len(arcs)) / arcs.clip(1e-9), kind="stable")
    budget = max(SAMPLE_SHARE * arcs.sum(), LEAST_SAMPLE)
    sample = order[: np.searchsorted(arcs[order].cumsum(), budget) + 1]
    members = np.flatnonzero(np.isin(labels, sample)).astype(np.uint32)
    whole = Objective.of(reading.graph, "modularity", FINER * float(f"{implied:.3g}"))
    part = replace(whole, level=ascent.bat.induced(whole.level, members))
    part = replace(part, is_undirected_modularity=False).standardised()
    labels[members] = len(arcs) + one_cycle(Problem(part), run)
    finer = ascent.merged(labels)
    again = reading.judge(finer)
    count = int(evidence.whole_where_unfounded(finer.labels, again).max()) + 1
    return again.bits > max(verdict.bits, 0) and count > len(arcs) + MORE * len(sample)
