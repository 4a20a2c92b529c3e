"""A file's bytes, its text and its format."""

import codecs
import gzip
import io
import json
import logging
import os
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from swarm_nx.errors import InputError, option
from swarm_nx_adapters.formats import signatures
from swarm_nx_adapters.inputs.origin import Origin

FilePath = str | os.PathLike[str]

MAX_BYTES = 2**31
# Text shrinks about tenfold; far beyond that, an archive is a bomb rather than data.
MAX_EXPANSION, ALWAYS_EXPANDED = 200, 2**26
# UTF-16 is known by its mark.
_USUAL_ENCODINGS = ["utf-8", "windows-1252"]
_ENCODING = option("encoding")
# We say ourselves when a text cannot be decoded.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


class Decoded(NamedTuple):
    text: str
    encoding: str


@dataclass(frozen=True)
class Source(Origin):
    suffix: str
    """In lower case, with the dot, and without `.gz`."""
    data: bytes = field(repr=False)
    """As saved, once unpacked."""
    encoding: str | None = None
    given_format: str | None = None

    @cached_property
    def format(self) -> str:
        if self.given_format:
            return self.given_format
        if declared := signatures.format_of_bytes(self.data, self.suffix):
            return declared
        start = "" if self.suffix in signatures.UNREAD_SUFFIXES else self.text[:20_000]
        if unread := signatures.unread_format(start, self.suffix):
            raise self._unread(
                unread, f" If it is a table after all, give {option('format', 'csv')}."
            )
        return signatures.format_of_text(start, self.suffix)

    @cached_property
    def decoded(self) -> Decoded:
        from bs4.dammit import UnicodeDammit

        if binary := signatures.binary_format(self.data):
            raise self._unread(binary)
        if not self.data:
            raise self.error("the file is empty.")
        given = [self.encoding] if self.encoding else []
        found = UnicodeDammit(self.data, given, user_encodings=_USUAL_ENCODINGS)
        text, encoding = found.unicode_markup or "", found.original_encoding or "utf-8"
        allowed = given or [*_USUAL_ENCODINGS, "utf-16le", "utf-16be"]
        if not text or text.isspace():
            raise self.error("the file is empty.")
        if found.contains_replacement_characters or _codec(encoding) not in map(_codec, allowed):
            tried = self.encoding or "UTF-8, UTF-16 or Windows-1252"
            raise self.error(f"it is not {tried} text. Give {_ENCODING} its own encoding.")
        if "\0" in text:
            raise self.error(
                f"it holds a zero byte, so it is not a text file. If it is UTF-16, give "
                f"{option('encoding', 'utf-16-le')}."
            )
        if not given and encoding != "utf-8":
            self.note(f"{self.name} is {encoding} text; {_ENCODING} overrides that.")
        return Decoded(text.replace("\r\n", "\n").replace("\r", "\n"), encoding)

    @property
    def text(self) -> str:
        """With plain line ends."""
        return self.decoded.text

    def expect(self, kind: str) -> None:
        """Refuse a format that holds another kind of thing."""
        if (held := signatures.kind_of_format(self.format)) not in (None, kind):
            raise self.error(
                f"its format, {self.format.replace('_', ' ')}, is for the kind {held!r}, and a "
                f"{kind} is needed here. The inspect command says what to do with it."
            )

    def json(self, **hooks: Any) -> Any:
        text = self.text
        try:
            document = json.loads(text, **hooks)
            # An escaped half of a character would stop every later step that writes the name.
            if "\\ud" in text.lower():
                json.dumps(document, ensure_ascii=False).encode()
        except RecursionError:
            raise self.error("its brackets are nested too deeply. Export it again.") from None
        except ValueError as error:
            raise self.error(f"it is not valid JSON: {error!s:.200}. Export it again.") from None
        return document

    def _unread(self, name: str, more: str = "") -> InputError:
        return self.error(
            f"this is {name}, which is not a format that we read. Save it as CSV, or a network "
            f"as GraphML; or load it in Python and pass the object.{more}"
        )


def open_source(path: FilePath, encoding: str | None = None, format: str | None = None) -> Source:
    """Read a whole file, plain or gzipped."""
    if isinstance(path, Source):
        return path
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Expected the path of a file, not {type(path).__name__}.")
    file = Path(path)
    if encoding is not None:
        _codec(encoding)
    data = _read_bytes(file, Origin(file.name))
    given = None if format is None else signatures.format_named(format)
    return Source(file.name, signatures.suffix_of(file.name), data, encoding, given)


def _codec(encoding: str) -> str:
    try:
        return codecs.lookup(encoding).name
    except (LookupError, TypeError, ValueError):
        raise InputError(
            f"There is no encoding {encoding!r:.40}. Give {_ENCODING} another."
        ) from None


def _read_bytes(file: Path, origin: Origin) -> bytes:
    try:
        check_length(file.stat().st_size, MAX_BYTES, origin)
        with file.open("rb") as stream:
            raw = _read_within(stream, lambda: MAX_BYTES, origin)
        if not raw.startswith(b"\x1f\x8b"):
            return raw
        packed = io.BytesIO(raw)
        with gzip.open(packed) as archive:
            return _read_within(archive, lambda: expansion_limit(packed.tell()), origin)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise origin.error(f"the gzip archive is damaged ({error}). Fetch it again.") from None
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}. Check the path.") from None


def _read_within(stream: io.BufferedIOBase, limit: Callable[[], int], origin: Origin) -> bytes:
    """Block by block, since neither a pipe nor an archive can be trusted to end."""
    content = io.BytesIO()
    while block := stream.read(2**20):
        content.write(block)
        check_length(content.tell(), limit(), origin)
    return content.getvalue()


def expansion_limit(packed_bytes: int) -> int:
    return min(MAX_BYTES, max(ALWAYS_EXPANDED, MAX_EXPANSION * packed_bytes))


def check_length(length: int, limit: int, origin: Origin) -> None:
    if length > limit:
        raise origin.error(
            f"it holds over {limit >> 20:,} MiB. The limit is {MAX_BYTES >> 20:,} MiB, and for an "
            f"archive {MAX_EXPANSION} times its own size. Unpack it, or use a part of it."
        )
