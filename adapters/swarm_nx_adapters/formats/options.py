"""The options of the readers. Standard library only."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, Self

from swarm_nx.errors import InputError, option
from swarm_nx.options import declare
from swarm_nx_adapters.inputs.edge_options import EdgeColumns, EdgeMeaning, EdgeOptions, Signed

Interactions = Literal["physical", "genetic", "all"]
Layout = Literal["auto", "lines", "table", "gmt"]
TABLE_OPTIONS = "header", "sep", "decimal", "skip_rows"


@dataclass
class FileOptions:
    encoding: str | None = declare(
        None,
        "The text's encoding, such as cp1251.",
        "By default UTF-8, UTF-16 and Windows-1252 are tried. Give it if names come out garbled.",
    )
    header: bool | None = declare(
        None,
        "Whether the first row names the columns.",
        "By default this is worked out from the values, and you are asked if they leave doubt.",
    )
    sep: str | None = declare(
        None,
        "The character between cells, or the word tab or space.",
        "By default it is worked out from the first rows.",
    )
    decimal: Literal[".", ","] | None = declare(
        None,
        "The decimal mark.",
        "By default it is worked out, and you are asked about a number such as 1,234.",
    )
    skip_rows: int | None = declare(
        None,
        "The number of lines above the table.",
        "By default, titles are skipped if they stand alone on their line or above an empty one.",
        at_least=0,
    )
    format: str | None = declare(
        None,
        "The file's format, such as csv or gml.",
        "By default it follows from the content, and then from the extension.",
    )
    sheet: str | None = declare(
        None,
        "The sheet of a workbook, by name or by number from 1.",
        "The default is the largest visible sheet.",
    )

    @classmethod
    def among(cls, given: Mapping[str, Any]) -> Self:
        """From a function's arguments, which may hold others too."""
        return cls(**{each.name: given[each.name] for each in fields(cls) if each.name in given})

    def refuse(self, *names: str, why: str) -> None:
        """An option that is given takes effect, or is refused."""
        for each in fields(self):
            if each.name in names and getattr(self, each.name) != each.default:
                raise InputError(f"{option(each.name, bare=True)} {why}. Leave it out.")

    def refuse_all(self, why: str) -> None:
        self.refuse(*(each.name for each in fields(FileOptions)), why=why)


@dataclass
class ReadEdges(EdgeColumns, FileOptions):
    pass


@dataclass
class ReadGraph(EdgeMeaning, ReadEdges):
    interactions: Interactions = declare(
        "physical",
        "The kind of BioGRID or MITAB interactions to keep.",
        "Complexes are held together by physical ones.",
    )


@dataclass
class ReadSignedGraph(Signed, ReadGraph):
    pass


@dataclass
class GraphOptions(ReadSignedGraph, EdgeOptions):
    pass


@dataclass
class ReadTable(FileOptions):
    row_names: bool | None = declare(
        None,
        "Whether the first column names the rows.",
        "By default it does if it holds text or identifiers.",
    )
    missing: list[str] = declare(
        (),
        "Further codes for a missing value, such as -999.",
        "Empty cells and NA always count as missing.",
    )


@dataclass
class ReadMatrix(ReadTable):
    text_as_missing: bool = declare(
        False,
        "Read stray text among numbers as a missing value.",
        "By default it is an error that names the cell.",
    )


@dataclass
class ReadGroups(FileOptions):
    group_column: str | None = declare(
        None,
        "The column or node attribute that holds the groups.",
        "Give a name, or a number from 1. The default is a column with a usual heading, such as "
        "cluster.",
    )
    layout: Layout = declare(
        "auto",
        "How the file lays out its groups: a group on each line (lines), a node on each row "
        "(table), or as gene sets (gmt).",
        "Give it if you are asked to.",
    )


@dataclass
class AnnotationColumns:
    name_column: str | None = declare(
        None,
        "The annotations' column of genes or proteins.",
        "Give a heading, or a number from 1. By default it is worked out.",
    )
    term_column: str | None = declare(
        None,
        "The annotations' column of terms.",
        "Give a heading, or a number from 1. By default it is worked out.",
    )


@dataclass
class ReadAnnotations(AnnotationColumns, FileOptions):
    pass
