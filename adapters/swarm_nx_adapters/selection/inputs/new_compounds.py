"""The values that a model needs of new compounds: from their columns, or their structures."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from swarm_nx.errors import InputError, option
from swarm_nx.kernels.jit import Floats
from swarm_nx.run import Run
from swarm_nx_adapters.inputs.matrices import AnyMatrix, is_graph
from swarm_nx_adapters.selection.inputs.descriptors import as_frame, as_numbers, find_column
from swarm_nx_adapters.selection.inputs.structures import (
    rdkit_version,
    read_structures,
    smiles_column,
)


class NewCompounds(NamedTuple):
    frame: pd.DataFrame
    values: Floats
    unreadable: list[int]
    """The positions of the rows whose structure has a fault."""
    notes: list[str]
    fingerprints: list[int] | None
    """Of its structures, if it has them."""


class Recipe(NamedTuple):
    """How a model's descriptors were come by."""

    features: list[Hashable]
    widths: tuple[int, int]
    """Of the training table, with and without the target."""
    smiles: Hashable
    computed: Sequence[Hashable]
    rdkit: str | None

    def read(self, data: AnyMatrix, smiles: Hashable, run: Run | None = None) -> NewCompounds:
        if self.smiles is None and smiles is not None:
            raise InputError(
                f"The model was not made from structures. Leave out {option('smiles')}, and give "
                "the columns of its descriptors."
            )
        frame = self._as_frame(data, self.smiles if smiles is None else smiles)
        computed, unreadable, notes, fingerprints = pd.DataFrame(), [], [], None
        if (name := self._structures_in(frame) if smiles is None else smiles) is not None:
            structures = read_structures(frame, name, run)
            computed, notes = structures.descriptors(self.computed, run), structures.notes()
            unreadable = np.flatnonzero(~structures.are_sound()).tolist()
            fingerprints = structures.fingerprints()
            if self.rdkit != rdkit_version():
                notes.append(
                    f"The model was made with RDKit {self.rdkit}, and this is {rdkit_version()}, "
                    "whose descriptors may differ."
                )
        values = np.empty((len(frame), len(self.features)))
        for place, feature in enumerate(self.features):
            source = computed if feature in computed else frame
            values[:, place] = as_numbers(find_column(source, feature, "a descriptor of the model"))
        return NewCompounds(frame, values, unreadable, notes, fingerprints)

    def _as_frame(self, data: AnyMatrix, smiles: Hashable) -> pd.DataFrame:
        if smiles is not None and isinstance(data, pd.Series):
            return pd.DataFrame({smiles: data})
        if smiles is not None and not is_graph(data) and np.ndim(data) < 2:
            listed = np.atleast_1d(np.asarray(data, object))
            return pd.DataFrame({smiles: listed}, listed)
        frame = as_frame(data)
        unnamed = data is not frame and not is_graph(data)
        if unnamed and any(isinstance(name, str) for name in self.features):
            raise InputError("The model matches its descriptors by name. Pass a DataFrame.")
        if unnamed and frame.shape[1] not in self.widths:
            raise InputError(
                f"The array has {frame.shape[1]} columns. Pass all {self.widths[0]} that the "
                "model was trained on, in their order."
            )
        return frame

    def _structures_in(self, frame: pd.DataFrame) -> Hashable:
        """The column to compute from; None where the table has the descriptors instead."""
        if self.smiles is None:
            return None
        for name in self.smiles, "smiles":
            if smiles_column(frame, name) is not None:
                return name
        return None if all(name in frame for name in self.features) else self.smiles
