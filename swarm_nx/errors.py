"""What users are told of their input: errors, notes and warnings.

A message names an option through `option`, so that each interface can spell it its own way.
Standard library only, so that `--help` can import it.
"""

import json
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple, Self

# No file that we read holds a zero byte, and `repr` escapes one, so data cannot pass for a slot.
_SLOT = re.compile(r'\0(\["\w+", [^\0]+, (?:true|false)\])\0')
_silenced = ContextVar("silenced", default=False)


class Mention(NamedTuple):
    """An option that a message speaks of."""

    name: str
    value: bool | float | str | None = None
    """What to set it to, where the message says."""
    bare: bool = False
    """Whether it is the sentence's subject, which Python spells without an equals sign."""


def option(name: str, value: bool | float | str | None = None, *, bare: bool = False) -> str:
    """The slot for an option in the text of an `InputError`, a `Message` or a `Change`."""
    return f"\0{json.dumps([name, value, bare])}\0"


def as_keyword(mention: Mention) -> str:
    """Python's spelling."""
    if mention.value is None:
        return mention.name if mention.bare else f"{mention.name}="
    return f"{mention.name}={mention.value!r}"


class Message(str):
    """Text as Python users read it, which keeps its `parts`: plain words, and options."""

    parts: tuple[str | Mention, ...]
    template: str
    """With its slots, so that one message can quote another."""

    def __new__(cls, text: str) -> Self:
        template = text.template if isinstance(text, Message) else text
        pieces = _SLOT.split(template)
        parts = tuple(Mention(*json.loads(x)) if i % 2 else x for i, x in enumerate(pieces))
        message = super().__new__(cls, _joined(parts, as_keyword))
        message.parts, message.template = parts, template
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)

    def __deepcopy__(self, memo: object) -> Self:
        return self  # pandas copies a frame's notes at every step


class Change(Message):
    """A note that data was dropped, merged or changed. In Python it is a warning too."""


class Caveat(Message):
    """A note on how far to trust a result, which every account of it shows first."""


def spelt(text: str, spell: Callable[[Mention], str]) -> str:
    """A message or a plain text, with its options in an interface's own spelling."""
    return _joined(Message(text).parts, spell)


def printable(line: str) -> str:
    """Names come from files, and must not steer the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)


def _joined(parts: Iterable[str | Mention], spell: Callable[[Mention], str]) -> str:
    return "".join(spell(part) if isinstance(part, Mention) else part for part in parts)


class InputError(ValueError):
    """The input cannot be used. The message gives the place, the value and the remedy."""

    def __init__(self, text: str = "") -> None:
        self.message = Message(text)
        super().__init__(str(self.message))

    @property
    def options(self) -> list[str]:
        """The names of the options that the message speaks of."""
        return [part.name for part in self.message.parts if isinstance(part, Mention)]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.message.template,)


class Question(InputError):
    """The input can be read in several ways. Setting `option` to one of `choices` settles it."""

    def __init__(self, text: str, option: str, choices: Iterable[Any]) -> None:
        super().__init__(text)
        self.option, self.choices = option, list(choices)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.message.template, self.option, self.choices)


class InputWarning(UserWarning):
    """Some of the input was dropped, merged or changed. The result's ``.notes`` say the same."""


def announce(notes: Iterable[str]) -> list[str]:
    """Warn the caller of each `Change`, and give the notes back, each once and ready to show."""
    said = list(dict.fromkeys(n if isinstance(n, Message) else Message(n) for n in notes))
    frame, depth = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("swarm_nx"):
        frame, depth = frame.f_back, depth + 1
    for note in said:
        if isinstance(note, Change) and not _silenced.get():
            warnings.warn(str(note), InputWarning, stacklevel=depth)
    return list(said)


@contextmanager
def notes_only() -> Iterator[None]:
    """No warnings on this thread, for interfaces that show the notes themselves."""
    token = _silenced.set(True)
    try:
        yield
    finally:
        _silenced.reset(token)
