"""The request fields of every command that reads a matrix."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from pydantic import Field

from swarm_nx.errors import InputError
from swarm_nx_tools.options import InputFile, TextOptions

if TYPE_CHECKING:
    from swarm_nx_adapters.formats.matrices import MatrixFile

UNLOGGED = "The values look like unlogged intensities, so the largest will dominate. Try --log2."


class TableInput(TextOptions):
    """A table of any kind, with its text columns."""

    path: InputFile = Field(description="CSV, TSV, xlsx, GCT or GEO file, or example:NAME.")
    row_names: bool | None = Field(None, description="Column 1 names the rows. Default: detected.")
    missing: list[str] = Field([], description="Codes for a missing value, such as -1.")

    def read_table(self, as_text: Collection[str] = ()) -> "MatrixFile":
        from swarm_nx_adapters.formats.matrices import MatrixOptions, read_matrix_file

        if self.path is None:
            raise InputError("Give path: a file, or example:NAME.")
        options = MatrixOptions(self.header, self.row_names, self.missing, self.encoding, as_text)
        return read_matrix_file(self.path, options)


class MatrixInput(TableInput):
    """A matrix of measurements, such as gene expression."""

    log2: bool | None = Field(None, description="Take log2 of the values first.")
    transpose: bool = Field(False, description="Swap rows and columns.")
    symbols: InputFile = Field(None, description="Gene symbols: a GPL table, or probe and symbol.")

    def read_numbers(self, remedy: str | None) -> "MatrixFile":
        """The numbers, transposed if asked. Stray text is refused if there is a `remedy`."""
        from swarm_nx_adapters.formats.matrices import numbers_only

        read = numbers_only(self.read_table(), remedy)
        return replace(read, frame=read.frame.T) if self.transpose else read

    def read_matrix(
        self, remedy: str | None = "name it with --missing"
    ) -> tuple["MatrixFile", str | None]:
        """The numbers with every option applied, and a warning that a summary must put first."""
        import pandas as pd

        from swarm_nx_adapters.inputs.matrices import looks_unlogged, take_log2

        read = self.read_numbers(remedy)
        values, warning = read.frame.to_numpy(), None
        if self.log2:
            values, note = take_log2(values)
            read.notes.append(note)
        elif self.log2 is None and looks_unlogged(values.T if self.transpose else values):
            warning = UNLOGGED
        frame = pd.DataFrame(values, read.frame.index, read.frame.columns, copy=False)
        if symbols := self.read_symbols(read):
            names = {probe: f"{symbol} ({probe})" for probe, symbol in symbols.items()}
            frame = frame.rename(index=names, columns=names)
        return replace(read, frame=frame), warning

    def read_symbols(self, read: "MatrixFile") -> dict[str, str]:
        from swarm_nx_adapters.formats.matrices.lookups import read_symbols

        if self.symbols is None:
            return {}
        symbols = read_symbols(self.symbols)
        if symbols.keys().isdisjoint([*read.frame.index, *read.frame.columns]):
            raise InputError(
                f"{self.symbols} names none of the probes, such as {read.frame.index[0]!r:.80}. "
                "Give --symbols the table of this matrix's own platform."
            )
        return symbols
