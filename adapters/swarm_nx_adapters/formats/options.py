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
        None, "The text's encoding, such as cp1251.", "None tries UTF-8, UTF-16 and Windows-1252."
    )
    header: bool | None = declare(
        None, "Whether the first row names the columns.", "None works it out, or asks."
    )
    sep: str | None = declare(
        None, "The character between cells, or tab or space.", "None works it out."
    )
    decimal: Literal[".", ","] | None = declare(
        None, "The decimal mark.", "None works it out, and asks about a number such as 1,234."
    )
    skip_rows: int | None = declare(
        None,
        "The number of lines above the table.",
        "None skips titles that stand alone or above an empty line.",
        at_least=0,
    )
    format: str | None = declare(
        None,
        "The file's format, such as csv or gml.",
        "None goes by its content, and then by its extension.",
    )
    sheet: str | None = declare(
        None, "A workbook's sheet: a name, or a number from 1.", "None is the largest visible one."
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
    interactions: Interactions = declare("physical", "Which rows of BioGRID or MITAB to keep.")


@dataclass
class ReadSignedGraph(Signed, ReadGraph):
    pass


@dataclass
class GraphOptions(ReadSignedGraph, EdgeOptions):
    pass


@dataclass
class ReadTable(FileOptions):
    row_names: bool | None = declare(
        None, "Whether the first column names the rows.", "None works it out."
    )
    missing: list[str] = declare(
        (), "Further codes for a gap.", "One or several. Empty cells and ``NA`` always are."
    )


@dataclass
class ReadMatrix(ReadTable):
    text_as_missing: bool = declare(False, "Read stray text among numbers as a gap.")


@dataclass
class ReadGroups(FileOptions):
    group_column: str | None = declare(
        None,
        "The column or node attribute that holds the groups.",
        "By name, or by number from 1. None takes one with a usual heading, such as ``cluster``.",
    )
    layout: Layout = declare(
        "auto", "How the groups are laid out; lines is one group a line.", "Give it if asked."
    )


@dataclass
class AnnotationColumns:
    name_column: str | None = declare(
        None, "The annotations' column of genes or proteins.", "A heading, or a number from 1."
    )
    term_column: str | None = declare(None, "The annotations' column of terms.")


@dataclass
class ReadAnnotations(AnnotationColumns, FileOptions):
    pass
