"""Run benchmarks and print their tables as Markdown. Leave the machine idle meanwhile."""

import argparse
import os
from importlib import import_module

from benchmarks.harness import DATA_VARIABLE, hardware

# Each module has TABLES, a list of functions that print one table each.
SUITES = [
    "communities",
]

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", help=f"SUITE or SUITE.TABLE, of: {', '.join(SUITES)}")
parser.add_argument("--data", help="the folder of real data sets; without it, generated ones only")
arguments = parser.parse_args()
if arguments.data:
    os.environ[DATA_VARIABLE] = arguments.data

print(hardware(), end="\n\n")
for name in arguments.names or SUITES:
    suite, _, wanted = name.partition(".")
    if suite not in SUITES:
        parser.error(f"there is no suite {suite!r}")
    tables = {table.__name__: table for table in import_module(f"benchmarks.{suite}").TABLES}
    if wanted and wanted not in tables:
        parser.error(f"{suite} has the tables {', '.join(tables)}")
    for table in [wanted] if wanted else tables:
        print(f"### {suite}.{table}\n", flush=True)
        tables[table]()
