"""Search the layers at one coupling, and choose the coupling by the evidence."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import inf, log
from typing import NamedTuple

import numpy as np

from swarm_nx.kernels.communities.contract import connected_pieces
from swarm_nx.kernels.jit import Indices
from swarm_nx.methods.communities.annealing import COOLING_LOUDNESS, COOLING_SWEEPS, LARGE_GAIN
from swarm_nx.methods.communities.bat import Bat, Tuning, by_score
from swarm_nx.methods.communities.prepare import prepare
from swarm_nx.methods.communities.problem import Problem
from swarm_nx.methods.communities.search import ANY_GAIN, OPERATOR_STEPS, search
from swarm_nx.methods.communities.wide import carried
from swarm_nx.methods.layers.evidence import LayerEvidence, has_evidence
from swarm_nx.methods.layers.network import LayeredNetwork
from swarm_nx.run import HaltedError, Run, Stream

# Uncoupled layers are searched with this, which only breaks ties, so that their ids still persist.
FAINT_COUPLING = 1e-7
USUAL_COUPLING = 1.0  # where the evidence cannot choose
# The first are all tried, since the evidence can have two peaks; then the best one's neighbours.
FIRST_COUPLINGS = USUAL_COUPLING, 3.0, 0.3, 10.0, 0.1
COUPLINGS = 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0, 30.0
MOST_COOLINGS = 4  # of a trial; faint communities show only after several, and clear ones need one
TRIALS_SHARE = 0.6  # of the progress shown


class Found(NamedTuple):
    labels: Indices
    """For each copy."""
    coupling: float
    modularity: float | None
    evidence: float | None


class Trial(NamedTuple):
    coupling: float
    labels: Indices
    bits: float
    redundancy: float


def search_layers(
    network: LayeredNetwork,
    coupling: float | None,
    resolution: float,
    starts: list[Indices],
    run: Run,
) -> Found:
    """Without a `coupling`, at the one whose quick partition has the most evidence."""
    done, trial = 0.0, None
    recurring = len(network.node_of) > int(network.node_of.max(initial=0)) + 1
    if coupling is None and recurring and has_evidence(network):
        done = TRIALS_SHARE
        with run.stage(0.0, done, scored=False):
            trial = _best_trial(network, resolution, run)
        coupling = trial.coupling
        if run.out_of_time():
            starts = starts or [trial.labels]
    coupling = USUAL_COUPLING if coupling is None else coupling
    goal = network.objective(coupling or FAINT_COUPLING, resolution)
    with run.stage(done, 1.0):
        if coupling == inf and len(network.node_of):
            labels = _search_tied(Problem(goal), network.node_of, starts, run)
        else:
            labels = search(Problem(goal, bundles=network.node_of), run, starts)
    # Where communities are faint, the trials may have reached more than a fresh search does.
    if trial and (goal.evaluate(trial.labels) or 0.0) > (goal.evaluate(labels) or 0.0) + ANY_GAIN:
        labels = trial.labels
    if not coupling:
        goal = network.objective(coupling, resolution)
    modularity, bits = goal.evaluate(labels, run.team), None
    del goal  # It and the evidence each hold a copy of the graph.
    if has_evidence(network):
        evidence = LayerEvidence(network)
        bits = evidence.bits(labels, evidence.redundancy(labels))
    return Found(labels, coupling, modularity, bits)


def _search_tied(problem: Problem, node_of: Indices, starts: list[Indices], run: Run) -> Indices:
    """With one label for all the copies of a node."""
    objective = problem.objective
    bat = Bat(len(node_of), Tuning(objective.penalty, 0.0), run.rng(Stream.LEADER), run.halt)
    level = bat.contracted(objective.level, node_of, int(np.max(node_of)) + 1)
    starts = [carried(level, node_of, start) for start in starts]
    return search(Problem(replace(objective, level=level)), run, starts).take(node_of)


def _best_trial(network: LayeredNetwork, resolution: float, run: Run) -> Trial:
    evidence = LayerEvidence(network)

    def attempt(coupling: float) -> Trial:
        start = max(trials, key=_merit).labels if trials else None
        labels = _quick_partition(network, coupling, resolution, start, run)
        # The first trial's serves for all, so that all weigh the edges alike.
        redundancy = trials[0].redundancy if trials else evidence.redundancy(labels)
        return Trial(coupling, labels, evidence.bits(labels, redundancy), redundancy)

    trials: list[Trial] = []
    work = OPERATOR_STEPS * 2 * (len(network.edges.sources) + network.edges.n_nodes)
    with suppress(HaltedError):
        for coupling in _couplings_to_try(trials):
            if trials and run.out_of_time():
                break
            trials.append(run.call(attempt, coupling, work=work))
            run.report(len(trials) / (len(FIRST_COUPLINGS) + 3))
    return max(trials, key=_merit)


def _couplings_to_try(trials: list[Trial]) -> Iterator[float]:
    """It reads `trials` as they grow, and ends once the best has been compared on both sides."""
    yield from FIRST_COUPLINGS
    while True:
        place = COUPLINGS.index(max(trials, key=_merit).coupling)
        beside = set(COUPLINGS[max(place - 1, 0) : place + 2])
        if not (untried := beside - {trial.coupling for trial in trials}):
            return
        yield min(untried)


def _merit(trial: Trial) -> tuple[float, float]:
    """Of couplings that are equally good, the one nearest the usual."""
    return round(trial.bits, 3), -abs(log(trial.coupling / USUAL_COUPLING))


def _quick_partition(
    network: LayeredNetwork, coupling: float, resolution: float, start: Indices | None, run: Run
) -> Indices:
    """The best of a cycle from single copies and one from `start` or whole nodes, annealed."""
    goal = network.objective(coupling, resolution).standardised()
    bat, level, _, _ = prepare(Problem(goal), [], run)
    if start is None:
        other = bat.scout_bundles(level, network.node_of)
    else:
        other = bat.climb(level, bat.evaluate(level, start))
    best = max(bat.lead(level), other, key=by_score)
    for _ in range(MOST_COOLINGS):
        cooled = bat.climb(level, best, COOLING_LOUDNESS, COOLING_SWEEPS)
        gain, best = cooled.score - best.score, max(best, cooled, key=by_score)
        if gain < LARGE_GAIN * goal.total_weight:
            break
    return connected_pieces(level, best.labels)
