"""The options of `bat_modules`."""

from dataclasses import dataclass

from swarm_nx.options import PaperOptions, declare


@dataclass
class ModuleOptions(PaperOptions):
    overlap: bool = declare(
        True,
        "Let a protein lie in more than one module.",
        "Such modules are mostly a core and the larger assembly round it. Switch it off if each "
        "protein must have one module.",
    )
    min_quality: float | None = declare(
        None,
        "Keep only modules that score at least this.",
        "Lower it to cover more proteins with less certain modules. The default is 0.4, or 0.25 "
        "without `overlap`, and 0 for the published variant.",
        at_least=0,
    )
    min_size: int = declare(
        2,
        "The fewest proteins that a module may have.",
        "Raise it to 3 to leave out pairs.",
        at_least=2,
    )
    guide: bool = declare(
        True,
        "Let the annotations guide the search.",
        "That finds more true complexes, but their terms can then no longer be tested. Switch "
        "it off to get false-discovery rates for the terms.",
    )
