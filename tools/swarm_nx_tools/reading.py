"""The request fields that read a network, a table or compounds.

`--help` imports this, so everything heavy is imported inside functions.
"""

from collections.abc import Callable, Collection
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import WithJsonSchema

from swarm_nx.errors import Change, InputError, option
from swarm_nx_adapters.formats.options import FileOptions, ReadEdges, ReadGraph, ReadTable
from swarm_nx_adapters.inputs.table_options import Scale
from swarm_nx_tools.request import InputFile, Request, Role, explained, with_fields

if TYPE_CHECKING:
    import pandas as pd

    from swarm_nx_adapters.formats.graphs import GraphOptions
    from swarm_nx_adapters.formats.matrices import MatrixFile
    from swarm_nx_adapters.inputs.edges import EdgeList

ONTOLOGY_HELP = (
    "The Gene Ontology file go-basic.obo.",
    "It gives the terms their names, and passes each annotation on to the term's ancestors.",
)
ALIASES_HELP = (
    "A file of other names for the nodes: STRING's protein.info or protein.aliases, or two "
    "columns of id and name.",
    "Give it if your files name the same proteins differently.",
)
_TABLE_FIELDS = "transpose", "row_names", "missing"
_EDGE_FIELDS = "directed", "bipartite", "source_column", "target_column", "weight_column"

# Some clients refuse a tuple or a union in a list's schema, so the items' type is left open.
Edge = Annotated[
    tuple[str, str] | tuple[str, str, float],
    WithJsonSchema({"type": "array", "items": {"description": "A node's name, or the weight."}}),
]


@with_fields(FileOptions)
class TextOptions(Request):
    if TYPE_CHECKING:  # mypy cannot see the fields that `with_fields` adds.

        def __getattr__(self, name: str) -> Any: ...

    def file_options(self) -> FileOptions:
        return FileOptions.among(vars(self))

    def _refuse(self, *names: str, why: str) -> None:
        for name in names:
            if getattr(self, name) != type(self).model_fields[name].default:
                raise InputError(f"{option(name, bare=True)} {why}. Leave it out.")


@with_fields(ReadEdges)
class EdgeColumns(TextOptions):
    def graph_options(self, **others: Any) -> "GraphOptions":
        from swarm_nx_adapters.formats.graphs import GraphOptions

        names = {each.name for each in fields(GraphOptions)}
        return GraphOptions(**self.model_dump(include=names) | others)


@with_fields(ReadGraph)
class GraphFileOptions(EdgeColumns):
    def read_graph_file(self, path: Any, **others: Any) -> "EdgeList":
        from swarm_nx_adapters.formats.graphs import read_edges

        return read_edges(path, self.graph_options(**others))

    def read_searched(self, found: Any, path: Any) -> "EdgeList":
        """The network behind a result: with its signs, sides or layers."""
        if found is None:
            return self.read_graph_file(path)
        return found.network(self.read_graph_file(path, **found.reading_options()))


@with_fields(ReadTable)
class TableInput(TextOptions):
    """A table of any kind, with its text columns."""

    path: InputFile = explained(
        ..., "A table in a CSV, TSV, Excel, Parquet, GCT or GEO file, or example:NAME."
    )

    def holds_network(self, by_rows: bool = True) -> bool:
        from swarm_nx_adapters.formats.kinds import holds_network

        return self.path is not None and holds_network(self.path, self.file_options(), by_rows)

    def read_table(
        self, as_text: Collection[str] = (), with_bounds: str | None = None
    ) -> "MatrixFile":
        from swarm_nx_adapters.formats.matrices import MatrixOptions, read_matrix_file

        if self.path is None:
            raise InputError("Give path: a file, or example:NAME.")
        return read_matrix_file(
            self.path,
            MatrixOptions.among(vars(self) | {"as_text": as_text, "with_bounds": with_bounds}),
        )


class MatrixInput(TableInput):
    """A matrix of measurements, such as gene expression."""

    transpose: bool = explained(
        False,
        "Swap rows and columns.",
        "Give it to work on the samples of an expression matrix instead of its genes.",
    )
    symbols: InputFile = explained(
        None,
        "A file that gives each probe's gene symbol.",
        "It may be the platform's GPL table from GEO, or two columns of probe and symbol.",
    )

    def refuse_table_options(self) -> None:
        names = *_TABLE_FIELDS, "counts", "log2", "symbols"
        self._refuse(*names, why="is for a table, and this is read as a network")

    def read_numbers(self, remedy: str | None, text_will_do: bool = False) -> "MatrixFile":
        """The numbers, transposed if asked. Stray text is refused if there is a `remedy`."""
        from swarm_nx_adapters.formats.matrices import numbers_only

        read = numbers_only(self.read_table(), remedy, text_will_do and not self.transpose)
        return replace(read, frame=read.frame.T) if self.transpose else read

    def read_matrix(
        self, remedy: str | None = f"name it with {option('missing')}", text_will_do: bool = False
    ) -> "MatrixFile":
        """The numbers, with probes named by their symbols."""
        read = self.read_numbers(remedy, text_will_do)
        if symbols := self.read_symbols(read):
            names = {probe: f"{symbol} ({probe})" for probe, symbol in symbols.items()}
            read.frame = read.frame.rename(index=names, columns=names)
            read.frame.attrs["gaps"] = [[names.get(x, x) for x in gap] for gap in read.gaps]
        return read

    def kept_columns(self, read: "MatrixFile") -> list[Any] | None:
        """As `features`, where a method would take for row names what the user says are none."""
        return list(read.frame) if self.row_names is False else None

    def read_symbols(self, read: "MatrixFile") -> dict[str, str]:
        from swarm_nx_adapters.formats.matrices.lookups import read_symbols

        if self.symbols is None:
            return {}
        symbols = read_symbols(self.symbols)
        if symbols.keys().isdisjoint([*read.frame.index, *read.frame.columns]):
            raise InputError(
                f"{self.symbols} names none of the probes, such as {read.frame.index[0]!r:.80}. "
                f"Give {option('symbols')} the table of this matrix's own platform."
            )
        return symbols


@with_fields(ReadTable)
class GraphInput(GraphFileOptions):
    path: InputFile = explained(
        None,
        "A network's file, or example:karate.",
        "With `neighbors`, it is a table whose similar rows are joined.",
    )
    edges: Annotated[list[Edge] | None, Role.MCP_ONLY] = explained(
        None, "Instead of a path: rows of source, target and perhaps weight."
    )
    neighbors: int | None = explained(
        None,
        "Read the file as a table, and join each row to this many nearest neighbours.",
        "15 is a usual choice.",
        ge=1,
    )
    metric: Literal["euclidean", "correlation", "cosine"] | None = explained(
        None,
        "How the distance between rows is measured.",
        "The default is euclidean. Choose correlation for profiles such as genes, and give "
        "`min_score` to join all rows that correlate at least so much.",
    )
    log2: bool | None = explained(
        None,
        "Take log2 of the table's values first.",
        "Give it for intensities that span several powers of ten.",
    )
    counts: bool | None = explained(
        None,
        "Treat the table's values as sequencing read counts, and normalise them.",
        "By default counts are recognised by their values.",
    )
    scale: Scale = explained(
        "auto",
        "Whether to standardise the table's columns, its rows or nothing.",
        "With auto, columns are standardised if their spreads differ widely.",
    )
    transpose: bool = explained(False, "Join the table's columns instead of its rows.")
    drop_missing: bool = explained(False, "Leave out the table's rows that have a missing value.")

    def holds(self) -> str:
        return "nodes"

    def read_graph(self) -> "EdgeList":
        if self.path is not None and self.edges is None and (self.neighbors or self.metric):
            return self._graph_from_table()
        self._refuse(
            "neighbors",
            "metric",
            *_TABLE_FIELDS,
            "counts",
            "log2",
            "scale",
            "drop_missing",
            why=f"is for a table, given as path with {option('neighbors')}",
        )
        if self.path is not None and self.edges is None:
            return self.read_graph_file(self.path)
        if self.path is None and self.edges is not None:
            return self.read_graph_file(_as_frame(self.edges))
        raise InputError("Give either path (a file, or example:karate) or edges, and not both.")

    def _graph_from_table(self) -> "EdgeList":
        from swarm_nx_adapters.inputs.matrices import as_matrix
        from swarm_nx_adapters.inputs.neighbors import neighbor_edges
        from swarm_nx_adapters.inputs.scaling import as_levels

        self._refuse(*_EDGE_FIELDS, why="is for a network's file, not for a table")
        table = MatrixInput(
            **self.model_dump(include={"path", *vars(self.file_options()), *_TABLE_FIELDS})
        )
        remedy = f"give {option('drop_missing', True)}"
        read = table.read_matrix(None if self.drop_missing else remedy)
        matrix = as_matrix(
            read.frame, table.kept_columns(read), gaps="drop" if self.drop_missing else "refuse"
        )
        levels, metric = as_levels(matrix, self.counts, self.log2), self.metric or "euclidean"
        signed = getattr(self, "signed", False)
        edges = neighbor_edges(levels, self.scale, self.neighbors, metric, self.min_score, signed)
        return replace(edges, weights=None if self.unweighted else edges.weights)


class CompoundInput(TableInput):
    path: InputFile = explained(
        ..., "A table with a row for each compound, an SD file, or example:compounds."
    )
    target: str | None = explained(None, "The column of measured values or classes.")
    target_file: InputFile = explained(
        None,
        "A table of the measured values, if they are in another file.",
        "Its rows are joined to the compounds by id.",
    )
    id: str | None = explained(
        None,
        "The column that names the rows.",
        "The default is a column called id, or else the first one if it holds names.",
    )

    def read_compounds(
        self, *label_columns: str | None, known_target: str | None = None
    ) -> tuple["pd.DataFrame", Any, list[str]]:
        """The table indexed by id, the target as a name or as values by id, and notes."""
        if self.holds_network(by_rows=False):
            from swarm_nx_adapters.formats.graphs import GraphOptions, read_edges
            from swarm_nx_adapters.inputs.matrices import node_attributes

            graph = read_edges(
                str(self.path), GraphOptions(**vars(self.file_options()), unweighted=True)
            )
            frame, notes = _indexed(node_attributes(graph), self.id), []
        else:
            names = [name for name in (self.id, *label_columns) if name]
            read = self.read_table(names, self.target or known_target)
            frame, notes = _whole(read), _notes(read)
            frame = _indexed(frame, self.id or ("title" if self.is_sdf() else None))
            if self.target is not None and frame.index.name == self.target:
                frame = frame.reset_index()  # Sorted whole numbers had passed for a row counter.
        if self.target_file is None:
            return frame, self.target, notes
        measured, remarks = self._read_targets(frame)
        if unused := (~measured.index.isin(frame.index)).sum():
            remarks.append(f"{unused:,} ids of {self.target_file} are not among the compounds.")
        # A column of that name would be a copy of the answer.
        return frame.drop(columns=measured.name, errors="ignore"), measured, notes + remarks

    def is_sdf(self) -> bool:
        from swarm_nx_adapters.formats.signatures import SDF, format_of_text, suffix_of

        return (
            format_of_text("", f".{self.format}" if self.format else suffix_of(str(self.path)))
            == SDF
        )

    def _read_targets(self, frame: "pd.DataFrame") -> tuple["pd.Series", list[str]]:
        from swarm_nx_adapters.formats.matrices import MatrixOptions, read_matrix_file
        from swarm_nx_adapters.selection.inputs.descriptors import find_column

        key = frame.index.name
        options = MatrixOptions(
            missing=self.missing,
            encoding=self.encoding,
            as_text=[str(key)],
            with_bounds=self.target,
        )
        read = read_matrix_file(str(self.target_file), options)
        table = _whole(read)
        table = _indexed(table, key if key in table else None)
        for path, rows in (self.path, frame.index), (self.target_file, table.index):
            if rows.dtype.kind == "i":
                raise InputError(
                    f"{path} has no column of ids, and rows are never joined by position. Give "
                    f"both files one of the same name, and pass it as {option('id')}."
                )
        if self.target is None and read.frame.shape[1] == 0:
            raise InputError(f"No column of {self.target_file} holds numbers. Fix its values.")
        if self.target is None and read.frame.shape[1] > 1:
            raise InputError(
                f"Name the column of {self.target_file} to use, with {option('target')}."
            )
        measured = find_column(table, self.target or read.frame.columns[0], option("target"))
        return measured[measured.index != ""], _notes(read)


def _as_frame(edges: list[Edge]) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(edges).fillna(1)
    return frame.set_axis(["source", "target", "weight"][: frame.shape[1]], axis=1)


def _whole(read: "MatrixFile") -> "pd.DataFrame":
    import pandas as pd

    return pd.concat([read.text, read.frame], axis=1).rename(columns=str)


def _indexed(frame: "pd.DataFrame", name: str | None) -> "pd.DataFrame":
    from swarm_nx_adapters.inputs.names import clean_name
    from swarm_nx_adapters.selection.inputs.descriptors import find_column

    name = name or next((column for column in frame if str(column).lower() == "id"), None)
    if name is None or name == frame.index.name:
        return frame
    if frame.index.name is not None:
        frame = frame.copy().reset_index(allow_duplicates=True)
    ids = find_column(frame, name, option("id")).astype(str).map(clean_name)
    return frame.drop(columns=name).set_index(ids)


def _notes(read: "MatrixFile") -> list[str]:
    return read.notes + [Change(f"{cell}; such cells count as gaps.") for cell in read.stray[:1]]


def with_group_column(
    read: Callable[[str, str | None], Any], fields: list[str], column: str | None
) -> dict[str, Any]:
    """Read the file of groups in each field. The column applies to those that have it."""
    from swarm_nx_adapters.inputs.table import NoSuchColumn

    found, refusals = {}, {}
    for field in fields:
        try:
            found[field] = read(field, column)
        except NoSuchColumn as error:
            refusals[field] = error
    if column is not None and not found:
        unused = InputError(f"No file of groups is given. Leave out {option('group_column')}.")
        raise next(iter(refusals.values()), unused)
    return found | {field: read(field, None) for field in refusals}


def read_like(found: Any, path: str) -> Any:
    """The network or table behind a saved result, read with the options that it was read with."""

    def reader(kind: type[Request], **others: Any) -> Any:
        known = found.origin.options.keys() & kind.model_fields.keys()
        return kind.model_validate({name: found.origin.options[name] for name in known} | others)

    if found.reading_options():
        return reader(GraphFileOptions).read_searched(found, path)
    if found.of_a_network:
        return reader(GraphInput, path=path).read_graph()
    table = reader(MatrixInput, path=path)
    if found.origin.options.get("graph", table.holds_network()):
        return reader(GraphFileOptions).read_graph_file(path)
    read = table.read_matrix(None, text_will_do=found.reads_labels)
    numbers = read.frame.rename(columns=str)
    return with_text(numbers, read.text) if found.reads_labels and not table.transpose else numbers


def with_text(numbers: "pd.DataFrame", text: "pd.DataFrame") -> "pd.DataFrame":
    """Text is no feature, but it says what a cluster is."""
    own = {str(name): text[name].to_numpy() for name in text if str(name) not in numbers}
    return numbers.copy().assign(**own) if own else numbers
