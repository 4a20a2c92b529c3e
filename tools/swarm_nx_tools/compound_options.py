"""The request fields of the commands that read compounds and their measured values."""

from typing import TYPE_CHECKING, Any

from pydantic import Field

from swarm_nx.errors import InputError
from swarm_nx_tools.matrix_options import TableInput
from swarm_nx_tools.options import InputFile

if TYPE_CHECKING:
    import pandas as pd

    from swarm_nx_adapters.formats.matrices import MatrixFile

GRAPH_SUFFIXES = ".gml", ".graphml"


class CompoundInput(TableInput):
    path: InputFile = Field(description="A table, one row a compound; or example:compounds.")
    target: str | None = Field(None, description="The column of measured values.")
    target_file: InputFile = Field(None, description="A table of those values, joined by id.")
    id: str | None = Field(None, description="The column that names the rows. Default: detected.")

    def read_compounds(self, *label_columns: str | None) -> tuple["pd.DataFrame", Any, list[str]]:
        """The table indexed by id, the target as a name or as values by id, and notes."""
        if str(self.path).lower().removesuffix(".gz").endswith(GRAPH_SUFFIXES):
            from swarm_nx_adapters.formats.graphs import GraphOptions, read_edges
            from swarm_nx_adapters.inputs.matrices import node_attributes

            graph = read_edges(
                str(self.path), GraphOptions(unweighted=True, encoding=self.encoding)
            )
            frame, notes = _indexed(node_attributes(graph), self.id), []
        else:
            read = self.read_table([name for name in (self.id, *label_columns) if name])
            frame, notes = _indexed(_whole(read), self.id), _notes(read)
        if self.target_file is None:
            return frame, self.target, notes
        measured, remarks = self._read_targets(frame)
        if unused := (~measured.index.isin(frame.index)).sum():
            remarks.append(f"{unused:,} ids of {self.target_file} are not among the compounds.")
        # A column of that name would be a copy of the answer.
        return frame.drop(columns=measured.name, errors="ignore"), measured, notes + remarks

    def _read_targets(self, frame: "pd.DataFrame") -> tuple["pd.Series", list[str]]:
        from swarm_nx_adapters.formats.matrices import MatrixOptions, read_matrix_file
        from swarm_nx_adapters.inputs.descriptors import find_column

        key = frame.index.name
        options = MatrixOptions(missing=self.missing, encoding=self.encoding, as_text=[str(key)])
        read = read_matrix_file(str(self.target_file), options)
        table = _whole(read)
        table = _indexed(table, key if key in table else None)
        for path, rows in (self.path, frame.index), (self.target_file, table.index):
            if rows.dtype.kind == "i":
                raise InputError(
                    f"{path} has no column of ids, and rows are never joined by position. Give "
                    "both files one of the same name, and pass it as --id."
                )
        if self.target is None and read.frame.shape[1] == 0:
            raise InputError(f"No column of {self.target_file} holds numbers. Mend its values.")
        if self.target is None and read.frame.shape[1] > 1:
            raise InputError(f"Name the column of {self.target_file} to use, with --target.")
        measured = find_column(table, self.target or read.frame.columns[0], "--target")
        return measured[measured.index != ""], _notes(read)


def _whole(read: "MatrixFile") -> "pd.DataFrame":
    import pandas as pd

    return pd.concat([read.text, read.frame], axis=1).rename(columns=str)


def _indexed(frame: "pd.DataFrame", name: str | None) -> "pd.DataFrame":
    from swarm_nx_adapters.formats.names import clean_name
    from swarm_nx_adapters.inputs.descriptors import find_column

    name = name or next((column for column in frame if str(column).lower() == "id"), None)
    if name is None or name == frame.index.name:
        return frame
    if frame.index.name is not None:
        frame = frame.copy().reset_index(allow_duplicates=True)
    ids = find_column(frame, name, "--id").astype(str).map(clean_name)
    return frame.drop(columns=name).set_index(ids)


def _notes(read: "MatrixFile") -> list[str]:
    return read.notes + [f"{cell}; such cells count as gaps." for cell in read.stray[:1]]
