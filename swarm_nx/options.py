"""How an option is declared, and the one checker. Standard library only, for `--help`.

A declaration is a field of a dataclass. It checks the Python function's argument, documents it,
and becomes the command's option and the tool's parameter.
"""

import re
import sys
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, fields
from functools import wraps
from inspect import cleandoc, signature
from math import inf
from numbers import Integral, Real
from textwrap import fill
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, ParamSpec, TypeVar, Union, cast, get_args, get_origin

from swarm_nx.errors import InputError, option
from swarm_nx.interrupts import safe_interrupts
from swarm_nx.record import Effort, Variant

P = ParamSpec("P")
T = TypeVar("T")


class Rule(NamedTuple):
    help: str = ""
    """What it does, in a sentence that is clear alone, since an agent gets no more."""
    more: str = ""
    """Its default and when to change it, which the docstring and `--help` add."""
    at_least: float | str | None = None
    """A number, or the name of another field."""
    above: float | None = None
    at_most: float | None = None


def declare(default: Any, help: str, more: str = "", **bounds: Any) -> Any:
    """A field with its help and its bounds. The default need not lie within them."""
    return field(default=default, metadata={"rule": Rule(help, more, **bounds)})


def check(name: str, value: Any, kind: Any, **bounds: Any) -> Any:
    """The value as a plain member of its type. Names, and lists of them, pass as they are."""
    rule, wanted = Rule(**bounds), []
    for each in _alternatives(kind):
        if each is NoneType:
            if value is None:
                return None
        elif get_origin(each) is Literal:
            if isinstance(value, str) and value in get_args(each):
                return value
            words = ", ".join(map(repr, get_args(each)))
            wanted.append(f"one of {words}" if len(get_args(each)) > 1 else words)
        elif each is bool:
            if isinstance(value, Hashable) and value in (True, False):
                return bool(value)
            wanted.append("True or False")
        elif each in (int, float):
            if _is_within(value, Integral if each is int else Real, rule):
                return each(value)
            wanted.append(_in_words(each, rule))
        else:
            return value
    raise InputError(f"{option(name, bare=True)} is {value!r:.80}; pass {' or '.join(wanted)}.")


def checked(declarations: Any, given: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the given values that are declared, each checked."""
    values: dict[str, Any] = {}
    # A bound that names another field waits until that one is checked.
    for each in sorted(
        fields(declarations), key=lambda f: type(f.metadata["rule"].at_least) is str
    ):
        if each.name in given:
            value, rule = given[each.name], each.metadata["rule"]
            if isinstance(rule.at_least, str):
                rule = rule._replace(at_least=values[rule.at_least])
            elif type(value) is type(each.default) and value == each.default:
                rule = Rule()
            values[each.name] = check(each.name, value, each.type, **rule._asdict())
    return values


def validate_options(declarations: Any) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Check a public function's declared arguments, document them, and make Ctrl-C safe in it."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        bind = signature(function).bind

        @wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Any:
            given = bind(*arguments, **keywords).arguments
            with safe_interrupts():
                return function(**given | checked(declarations, given))  # type: ignore[call-arg]

        call.declarations = declarations  # type: ignore[attr-defined]
        return _documented(call, declarations, before="Returns")

    return decorate


def documented(declarations: type[T]) -> type[T]:
    """List a paper's declared parameters in their class's docstring."""
    return _documented(declarations, declarations, "Examples", "\nParameters\n----------\n")


def published_settings(variant: Variant, given: T | None, kind: type[T]) -> T | None:
    """The paper's parameters for the published variant, and None for the refined one."""
    if given is not None and not isinstance(given, kind):
        raise InputError(f"settings is {given!r}; pass a swarm_nx.{kind.__name__}.")
    if variant == "published":
        return kind(**checked(kind, vars(given or kind())))
    if given is not None:
        remedy = option("variant", "published")
        raise InputError(f"Settings are for the paper's algorithm only. Add {remedy}.")
    return None


@dataclass
class RunOptions:
    effort: Effort = declare(
        "normal",
        "How long to search.",
        "Choose fast for a first look at a large input, and thorough for the last digits. "
        "Effort counts work, not seconds, so a seed gives the same result however busy the "
        "machine is.",
    )
    time_limit: float | None = declare(
        None,
        "Stop after this many seconds, with the best result so far.",
        "Compiling does not count, and the first round always finishes. By default there is no "
        "limit.",
        above=0,
    )
    n_jobs: int | None = declare(
        None,
        "The number of threads, or -1 for all cores.",
        "The result does not depend on it. None means one thread, as in joblib.",
    )


@dataclass
class PaperOptions(RunOptions):
    variant: Variant = declare(
        "refined",
        "Run our refined algorithm, or the one that its paper published.",
        "Choose published only to reproduce the paper.",
    )


def _alternatives(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)


def _is_within(value: Any, family: type, rule: Rule) -> bool:
    if not isinstance(value, family) or isinstance(value, bool):
        return False
    number: Any = value if family is Integral else getattr(value, "item", lambda: value)()
    return bool(
        (abs(number) <= sys.float_info.max or number == rule.at_most)
        and (rule.at_least is None or number >= rule.at_least)
        and (rule.above is None or number > rule.above)
        and (rule.at_most is None or number <= rule.at_most)
    )


def _in_words(kind: type, rule: Rule) -> str:
    bounds = {"at least": rule.at_least, "above": rule.above, "at most": rule.at_most}
    if rule.at_most == inf:
        return f"a number from {rule.at_least} to inf"
    style = "," if kind is int else "g"
    said = [f"{words} {bound:{style}}" for words, bound in bounds.items() if bound is not None]
    number = "a whole number" if kind is int else "a finite number"
    return f"{number} that is {' and '.join(said)}" if said else number


def _documented(target: T, declarations: Any, before: str, heading: str = "") -> T:
    """Add the declared options to a docstring's parameters, all in the signature's order."""
    entries = heading
    for each in fields(declarations):
        kinds = " or ".join(map(_type_name, _alternatives(each.type)))
        text = "{0.help} {0.more}".format(each.metadata["rule"])
        entries += f"{each.name} : {kinds}, default {each.default!r}\n"
        entries += fill(text, 96, initial_indent="    ", subsequent_indent="    ") + "\n"
    text = cleandoc(target.__doc__ or "").replace(
        f"\n{before}\n---", f"{entries}\n{before}\n---", 1
    )
    places = {name: place for place, name in enumerate(signature(cast(Any, target)).parameters)}

    def in_order(section: re.Match[str]) -> str:
        listed = re.findall(r"(?m)^(\**(\w+).*\n(?:    .*\n)*)", section[0])
        return "".join(entry for entry, name in sorted(listed, key=lambda x: places[x[1]]))

    target.__doc__ = re.sub(r"(?<=Parameters\n----------\n)(?:.+\n)+", in_order, text, count=1)
    return target


def _type_name(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return "{" + ", ".join(map(repr, get_args(kind))) + "}"
    return "None" if kind is NoneType else kind.__name__
