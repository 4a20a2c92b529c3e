"""A file's content as UTF-8 with plain line ends, whatever it was saved as."""

import codecs
import gzip
import io
import os
import warnings
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from charset_normalizer import from_bytes

from swarm_nx.errors import InputError

FilePath = str | os.PathLike[str]

MAX_BYTES = 2**31
# Text shrinks about tenfold; far beyond that, an archive is a bomb rather than data.
MAX_EXPANSION, ALWAYS_EXPANDED = 200, 2**26
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


@dataclass
class Source:
    name: str
    suffix: str
    """In lower case, with the dot, and without `.gz`."""
    data: bytes = field(repr=False)
    notes: list[str] = field(default_factory=list)
    """What readers decided about the file, for summaries."""
    lines_above: int = 0
    """Where `data` is a part of the file, how many lines come before it."""

    def text(self) -> str:
        return self.data.decode()

    def error(self, problem: str, line: int | None = None) -> InputError:
        return InputError(f"{self.place(line)}: {problem}")

    def place(self, line: int | None = None) -> str:
        return self.name if line is None else f"{self.name}, line {self.lines_above + line}"


def open_source(path: FilePath, encoding: str | None = None) -> Source:
    """Read a whole file: plain, gzipped, or a workbook, whose sheet becomes tab-separated text."""
    if hasattr(path, "open_source"):  # a result that the server holds
        return cast(Source, path.open_source())
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Expected the path of a file, not {type(path).__name__}.")
    file = Path(path)
    source = Source(file.name, Path(file.name.lower().removesuffix(".gz")).suffix, b"")
    raw = _read_bytes(file, source)
    if raw.startswith(b"PK\x03\x04"):
        data = _sheet_as_text(raw, source).encode()
    else:
        data = _as_utf8(raw, encoding, source).removeprefix(codecs.BOM_UTF8)
    if b"\0" in data:
        raise source.error("this is not a text file. If it is UTF-16, give --encoding utf-16-le.")
    if not data or data.isspace():
        raise source.error("the file is empty.")
    source.data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data
    return source


def _read_bytes(file: Path, source: Source) -> bytes:
    try:
        _check_length(file.stat().st_size, MAX_BYTES, source)
        packed = file.read_bytes()
        if not packed.startswith(b"\x1f\x8b"):
            return packed
        limit, unpacked = _expansion_limit(packed), io.BytesIO()
        with gzip.open(io.BytesIO(packed)) as archive:
            while block := archive.read(2**20):
                unpacked.write(block)
                _check_length(unpacked.tell(), limit, source)
        return unpacked.getvalue()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise source.error(f"the gzip archive is damaged ({error}). Fetch it again.") from None
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}. Check the path.") from None


def _expansion_limit(packed: bytes) -> int:
    return min(MAX_BYTES, max(ALWAYS_EXPANDED, MAX_EXPANSION * len(packed)))


def _check_length(length: int, limit: int, source: Source) -> None:
    if length > limit:
        raise source.error(
            f"it holds over {limit >> 20:,} MiB. The limit is {MAX_BYTES >> 20:,} MiB, and for an "
            f"archive {MAX_EXPANSION} times its own size. Unpack it, or use a part of it."
        )


def _as_utf8(raw: bytes, encoding: str | None, source: Source) -> bytes:
    if encoding is None and raw.isascii() and b"\0" not in raw:
        return raw  # without the decoded copies, which would triple a large file's memory
    if encoding is None:
        # Tables of symbols look like noise to the detector, so its threshold is lifted.
        match = from_bytes(raw, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
        best = match.best()
        if best is None:
            raise source.error("it is not UTF-8, UTF-16 or Windows-1252 text. Give --encoding.")
        encoding = best.encoding
    try:
        name = codecs.lookup(encoding).name
        text = raw.decode(encoding)
        data = raw if name == "utf-8" else text.encode()
    except (LookupError, UnicodeError) as error:
        raise source.error(f"cannot read it as {encoding} ({error}). Give --encoding.") from None
    if name != "utf-8":
        source.notes.append(f"Read {source.name} as {name} text; --encoding overrides that.")
    return data


def _sheet_as_text(raw: bytes, source: Source) -> str:
    import pandas as pd

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(raw)).infolist())
        _check_length(unpacked, _expansion_limit(raw), source)
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            sheets = pd.read_excel(io.BytesIO(raw), None, header=None, dtype=str, na_filter=False)
    except InputError:
        raise
    except Exception as error:  # A damaged workbook surfaces as almost any exception.
        raise source.error(f"it is not an xlsx workbook ({error}). Unpack or resave it.") from None
    name = max(sheets, key=lambda sheet: sheets[sheet].size)
    if len(sheets) > 1:
        source.notes.append(f"Read the largest sheet of {source.name}, {name!r}.")
    return str(sheets[name].to_csv(sep="\t", header=False, index=False))
