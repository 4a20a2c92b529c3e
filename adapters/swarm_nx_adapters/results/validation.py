"""A model and its validation in sentences and tables, as its summary gives them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from swarm_nx.errors import Message, option
from swarm_nx.methods.selection.classes import class_accuracy
from swarm_nx.methods.selection.model import accuracy
from swarm_nx_adapters.results.origin import cut_short
from swarm_nx_adapters.results.predictions import ON_LOG_SCALE, in_words
from swarm_nx_adapters.results.profiles import Columns
from swarm_nx_adapters.results.summary import Table, as_text

if TYPE_CHECKING:
    from swarm_nx_adapters.results.selection import Selection

FEW_IN_CLASS = 10  # with fewer, one compound moves the sensitivity by over a tenth
CHANCE = 0.05
HIGH_VIF = 10  # the usual bound for reading a coefficient by itself
LARGE_RESIDUAL = 3  # deviations, as a Williams plot marks them
SHOWN_FEATURES, SHOWN_OUTLIERS = 30, 5
SHORT_EQUATION = 8  # terms, beyond which the table of coefficients is easier to read
_VALIDATIONS = {
    "ensemble": "each of {} searches was tested on rows that it had not seen",
    "nested": "the whole selection was repeated without each of {} folds",
}


def doubts(found: "Selection") -> Iterator[str]:
    figure, interval, chance = found.q2, found.q2_interval, 0.0
    if found.coding:
        figure, interval, chance = found.auc, found.auc_interval, 0.5
    if figure is None:
        yield "No fold was validated, so the model's accuracy is unknown."
    elif figure <= chance:
        yield f"The model predicts no better than {'chance' if found.coding else 'the mean'}."
    elif (interval and interval[0] <= chance) or _shuffles_match(found):
        yield "Nothing shown beyond chance: the model may predict nothing."
    if not found.run.repeatable and (untested := np.isnan(found.out_of_sample).sum()):
        yield cut_short(f"the validation, with {untested:,} of {len(found.rows):,} rows untested")
    if found.shuffles_cut_short:
        done = f"after {len(found.shuffled)} of {found.shuffles_asked}"
        yield cut_short(f"the shuffles, {done}, so they give no p-value")
    rarer = int(min(found.observed.sum(), (1 - found.observed).sum())) if found.coding else None
    if rarer is not None and rarer < FEW_IN_CLASS:
        yield f"One class has only {rarer} rows, so every figure is rough."


def _shuffles_match(found: "Selection") -> bool:
    """With few shuffles p cannot be small, so some must have reached the real figure."""
    return (found.p_value or 0) > max(CHANCE, 1 / (1 + len(found.shuffled)))


def findings(found: "Selection") -> Iterator[str]:
    source = f" by RDKit {found.rdkit}" if found.rdkit else ""
    target = "" if found.target is None else f", for {_modelled(found)}"
    chosen = f"{len(found.features):,} of {found.n_descriptors:,} descriptors{source}"
    name, figure = ("AUC", found.auc) if found.coding else ("Q2", found.q2)
    tested = "" if figure is None else f" On rows that it has not seen, {name} is {figure:.2f}."
    yield f"{chosen}, {len(found.rows):,} rows{target}.{tested}"
    yield from _of_classes(found) if found.coding else _of_regression(found)
    if found.folds_done:
        grouped = "with no rows kept together"
        if found.row_groups is not None:
            grouped = (
                f"with {found.row_groups.max() + 1:,} groups ({found.grouping:.60}) kept whole"
            )
        known = f", {grouped}" if found.fitted is not None else ""
        how = _VALIDATIONS[found.validation].format(found.folds_done)
        yield f"Validation: {how}{known}."
        if found.smiles is not None and found.grouping in (None, "structure"):
            yield Message(
                f"That {name} holds for compounds like the training set. For new chemical series, "
                f"validate with {option('groups', 'scaffold')}."
            )
    if found.p_value is not None:
        mean = f"mean {'AUC' if found.coding else 'Q2'} {np.mean(found.shuffled):.3f}"
        times = f"{len(found.shuffled):,} times"
        yield f"With the target shuffled {times}: {mean}, p = {found.p_value:.3g}."
    yield from _of_domain(found)
    yield f"Search score {found.search_score:.3f}: optimistic, and not an accuracy."
    if len(found.features) <= SHORT_EQUATION:
        yield f"Equation: {equation(found)}"


def _modelled(found: "Selection") -> str:
    name = "prediction" if found.target is None else f"{found.target!s:.60}"
    return f"log10({name})" if found.log_target else name


def equation(found: "Selection") -> str:
    left = as_text(_modelled(found))
    if found.coding:
        left = f"log-odds of {found.coding.positive!s:.40}"
    terms = (
        f" {'-' if coefficient < 0 else '+'} {abs(coefficient):.5g} * {as_text(str(name))}"
        for name, coefficient in found.coefficients.items()
    )
    return f"{left} = {found.intercept:.5g}{''.join(terms)}"


def tables(found: "Selection") -> list[Table]:
    model = found.to_frame().astype({"feature": str}).to_dict("list")
    brief = "coefficient", "standardised", "frequency", "feature"
    formats = {"coefficient": ".5g", "standardised": ".3f", "frequency": ".0%"}
    whole = [equation(found)] if len(found.features) > SHORT_EQUATION else []
    unused = [
        (what, reason, names)
        for what, by_reason in [("columns", found.set_aside), ("rows", found.dropped_rows)]
        for reason, names in by_reason.items()
    ]
    left_out: Columns = {
        "what": [what for what, _, _ in unused],
        "reason": [reason for _, reason, _ in unused],
        "count": [len(names) for _, _, names in unused],
    }
    return [
        Table("The model, the most influential first", model, brief, SHOWN_FEATURES + 1, formats),
        Table("Equation", {"equation": whole}, shown=0),
        _outliers(found),
        Table("Left out", left_out, shown=0, lists={"names": lambda row: unused[row][2]}),
    ]


def _outliers(found: "Selection") -> Table:
    """The rows that a Williams plot marks, the worst predicted first."""
    residuals = found.residuals
    leverage = np.full(len(residuals), np.nan) if found.leverage is None else found.leverage
    missed, distant = abs(residuals) > LARGE_RESIDUAL, leverage > found.leverage_limit
    rows = np.flatnonzero(missed | distant)
    rows = rows[np.argsort(-abs(residuals[rows]), kind="stable")]
    columns = {
        "row": [str(found.rows[row]) for row in rows],
        "observed": found.observed[rows].tolist(),
        "out_of_sample": found.out_of_sample[rows].tolist(),
        "residual": residuals[rows].tolist(),
        "leverage": leverage[rows].tolist(),
        "large_residual": missed[rows].tolist(),
        "high_leverage": distant[rows].tolist(),
    }
    return Table("Outliers", columns, shown=SHOWN_OUTLIERS, formats={"observed": ".6g"})


def _doubt(interval: tuple[float, float] | None) -> str:
    return "" if interval is None else " (95%: {:.2f} to {:.2f})".format(*interval)


def _of_regression(found: "Selection") -> Iterator[str]:
    scale = ON_LOG_SCALE * found.log_target
    if found.q2 is not None:
        q2 = f"Q2 {found.q2:.3f}{_doubt(found.q2_interval)}"
        mae = np.nanmean(np.abs(found.observed - found.out_of_sample))
        yield f"Out of sample: {q2}, RMSECV {found.rmsecv:.4g}, MAE {mae:.4g}{scale}."
    if found.n_bounds:
        met = (
            ""
            if found.bounds_met is None
            else f" The model puts {found.bounds_met:.0%} of them on the right side."
        )
        yield f"{found.n_bounds:,} rows have only a bound, and are in neither the fit nor Q2.{met}"
    if found.fitted is not None:
        r2, rmse = accuracy(found.observed, found.fitted)
        mae = np.abs(found.observed - found.fitted).mean()
        yield f"Training: R2 {r2:.3f}, RMSE {rmse:.4g}, MAE {mae:.4g}{scale}."


def _of_classes(found: "Selection") -> Iterator[str]:
    coding, tested = found.coding, found.class_accuracy
    assert coding and found.fitted is not None
    if tested.auc is not None:
        rates = f"sensitivity {tested.sensitivity:.2f}, specificity {tested.specificity:.2f}"
        yield f"Out of sample: {in_words(tested, _doubt(found.auc_interval))}, {rates}."
    yield f"Training: {in_words(class_accuracy(found.observed, found.fitted, coding.threshold))}."
    positives = int(found.observed.sum())
    yield (
        f"Coefficients are log-odds of {coding.positive!s:.40} ({positives:,} rows) against "
        f"{coding.negative!s:.40} ({len(found.rows) - positives:,}); labels are cut at a "
        f"probability of {coding.threshold:.3g}."
    )


def _of_domain(found: "Selection") -> Iterator[str]:
    if found.leverage is None or found.vif is None or not found.features:
        return
    distant = (found.leverage > found.leverage_limit).sum()
    missed = (np.abs(found.residuals) > LARGE_RESIDUAL).sum()
    residuals = f", and {missed:,} a residual over {LARGE_RESIDUAL}" if found.folds_done else ""
    yield f"Domain: {distant:,} rows have a leverage over {found.leverage_limit:.3g}{residuals}."
    largest = f"Collinearity: the largest VIF is {found.vif.max():.3g}"
    if inflated := (found.vif > HIGH_VIF).sum():
        yield f"{largest}; do not read alone the {inflated:,} coefficients above {HIGH_VIF}."
    else:
        yield f"{largest}."
