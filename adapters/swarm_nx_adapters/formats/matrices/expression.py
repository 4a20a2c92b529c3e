"""GCT and GEO series-matrix files: a table, wrapped in annotations of its samples."""

import re
from collections import defaultdict
from dataclasses import replace

import pandas as pd

from swarm_nx_adapters.formats.grid import open_grid
from swarm_nx_adapters.formats.matrices.plain import MatrixFile, MatrixOptions, parse
from swarm_nx_adapters.formats.options import TABLE_OPTIONS
from swarm_nx_adapters.formats.rows import split_line
from swarm_nx_adapters.formats.source import Source


def parse_gct(source: Source, options: MatrixOptions) -> MatrixFile:
    lines = source.text.split("\n")
    filled = [number for number, line in enumerate(lines) if line.strip()]
    sizes = [int(size) for size in re.findall(r"\d{1,18}", lines[filled[1]])] if filled[2:] else []
    if len(sizes) not in (2, 4):
        raise source.error("a GCT file gives its numbers of rows and columns here. Add them.", 2)
    n_rows, n_columns, row_fields, column_fields = [*sizes, 1, 0][:4]
    annotations = [_cells(lines[number]) for number in filled[3 : 3 + column_fields]]
    # Lines are emptied rather than removed, so that errors give true line numbers.
    for number in filled[:2] + filled[3 : 3 + column_fields]:
        lines[number] = ""
    read = _parse_table(source, lines, options, 1 + row_fields)
    if read.frame.shape != (n_rows, n_columns):
        raise source.error(
            f"it declares {n_rows:,} rows and {n_columns:,} samples, but holds "
            f"{len(read.frame):,} and {read.frame.shape[1]:,}. Fetch it again, or fix this line.",
            filled[1] + 1,
        )
    fields = {cells[0]: dict(enumerate(cells[1 + row_fields :])) for cells in annotations}
    return _annotated(read, fields)


def parse_series_matrix(source: Source, options: MatrixOptions) -> MatrixFile:
    lines = source.text.split("\n")
    fields: dict[str, dict[int, str]] = defaultdict(dict)
    channels: dict[str, str] = {}
    marks = set()
    for number, line in enumerate(lines):
        if not line.startswith(("!", '"!')):
            continue
        lines[number] = ""
        name, *cells = _cells(line)
        marks.add(name.lower())
        for sample, cell in enumerate(cells if name.startswith("!Sample_") else ()):
            key, colon, value = map(str.strip, cell.partition(":"))
            # Samples list their characteristics in differing orders, so each is filed by its key.
            if not (colon and name.startswith("!Sample_characteristics")):
                key, value = name.removeprefix("!Sample_"), cell
            elif channels.setdefault(key, name) != name:
                key += name.removeprefix("!Sample_characteristics")  # as in tissue_ch2
            if cell:
                fields[key].setdefault(sample, value)
    if "!series_matrix_table_begin" in marks and "!series_matrix_table_end" not in marks:
        raise source.error("the table has no end mark, so the file was cut short. Fetch it again.")
    if sum(bool(line.strip()) for line in lines) < 2:
        raise source.error(
            "this series matrix has no rows, as is usual for RNA-seq. Download the counts from "
            "the supplementary files on the series' GEO page, and read those."
        )
    return _annotated(_parse_table(source, lines, options, 1), fields)


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in split_line(line, "\t")]


def _parse_table(
    source: Source, lines: list[str], options: MatrixOptions, text_columns: int
) -> MatrixFile:
    options.refuse(
        *TABLE_OPTIONS[:2], "row_names", why=f"is settled by the format of {source.name}"
    )
    options = replace(options, header=True, sep="\t")
    return parse(open_grid(source, options, text="\n".join(lines)), options, text_columns)


def _annotated(read: MatrixFile, fields: dict[str, dict[int, str]]) -> MatrixFile:
    samples = pd.DataFrame(dict(fields), range(read.frame.shape[1]), dtype=object).fillna("")
    return replace(read, samples=samples.set_axis(read.frame.columns), annotates_rows=True)
