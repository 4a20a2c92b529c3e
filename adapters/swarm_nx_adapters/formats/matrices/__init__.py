"""Matrix files: delimited text, workbooks, GCT and GEO series matrices."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

import pandas as pd

from swarm_nx.errors import Change, InputError, Message, announce, option
from swarm_nx.options import validate_options
from swarm_nx_adapters.examples import is_example, load_example
from swarm_nx_adapters.examples.tables import TABLES
from swarm_nx_adapters.formats.grid import open_grid
from swarm_nx_adapters.formats.matrices import expression
from swarm_nx_adapters.formats.matrices.plain import MatrixFile, MatrixOptions, parse
from swarm_nx_adapters.formats.options import ReadMatrix
from swarm_nx_adapters.formats.source import FilePath, open_source
from swarm_nx_adapters.inputs.matrices import left_out


@validate_options(ReadMatrix)
def read_matrix(
    path: FilePath,
    *,
    row_names: bool | None = None,
    missing: str | float | Iterable[str | float] = (),
    text_as_missing: bool = False,
    encoding: str | None = None,
    header: bool | None = None,
    sep: str | None = None,
    decimal: Literal[".", ","] | None = None,
    skip_rows: int | None = None,
    format: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read CSV, TSV, whitespace, xlsx, Parquet, GCT or a GEO series matrix, plain or gzipped.

    Parameters
    ----------
    path : str or path
        A file, or ``"example:iris"``.

    Returns
    -------
    pandas.DataFrame
        The columns of numbers, with NaN for gaps and names as typed. ``.attrs["notes"]`` says how
        the file was read, and ``.attrs["samples"]`` maps each annotation field of a GCT or GEO
        file to a dict from sample to value.

    Raises
    ------
    InputError
        Naming the line, the value and the remedy.

    See Also
    --------
    particle_clusters, bat_biclusters, butterfly_features

    Examples
    --------
    >>> import swarm_nx
    >>> swarm_nx.read_matrix("example:iris").shape
    (150, 4)
    """
    codes = [missing] if isinstance(missing, str) or not isinstance(missing, Iterable) else missing
    missing = list(map(str, codes))
    read = read_matrix_file(path, MatrixOptions.among(locals()))
    read = numbers_only(
        read, None if text_as_missing else f"give {option('text_as_missing', True)}"
    )
    announce(read.notes)
    read.frame.attrs["samples"] = read.samples.to_dict()
    return read.frame


def read_matrix_file(path: FilePath, options: MatrixOptions) -> MatrixFile:
    """The whole table, with its text columns and stray cells, none of which is refused yet."""
    if is_example(path):
        options.refuse_all("acts on files, not on examples")
        options.refuse("row_names", why="acts on files, not on examples")
        frame = load_example(str(path), TABLES)
        samples = pd.DataFrame(frame.attrs.pop("samples", {}))
        numbers, text = frame.select_dtypes("number"), frame.select_dtypes(exclude="number")
        return MatrixFile(
            str(path), numbers.astype(float), text, samples=samples, annotates_rows=True
        )
    source = open_source(path, options.encoding, options.format)
    if source.format == "matrix_market":
        raise source.error(
            "Matrix Market is read as a network. For a table of single cells, load it with "
            "scanpy.read_10x_mtx and use cluster_cells; for another, pass scipy.io.mmread(path)."
        )
    source.expect("table")
    if source.format == "gct":
        return expression.parse_gct(source, options)
    if source.format == "series_matrix":
        return expression.parse_series_matrix(source, options)
    return parse(open_grid(source, options), options)


def numbers_only(read: MatrixFile, remedy: str | None, text_will_do: bool = False) -> MatrixFile:
    """Note what is left out. Stray text is refused with the `remedy`, or without one is a gap.

    The frame gets the notes too, and so takes them along to a method.
    """
    if read.frame.shape[1] == 0 and not (text_will_do and read.text.shape[1]):
        raise InputError(f"{read.name}: no column holds numbers. Check that it is a matrix.")
    if read.stray and remedy:
        raise InputError(f"{read.stray[0]}. Fix the cell, or {remedy}.")
    notes = read.notes + [Change(f"{x}; such cells count as missing.") for x in read.stray[:1]]
    if read.text.shape[1]:
        note = left_out(read.text.columns)
        notes.append(str(note) if read.annotates_rows else note)
    read.frame.attrs["notes"] = list(map(Message, notes))
    read.frame.attrs |= {"gaps": read.gaps, "text_columns": list(map(str, read.text.columns))}
    return replace(read, notes=notes)
