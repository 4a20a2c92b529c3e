from benchmarks import suites
from benchmarks.harness import run_tables

run_tables(suites)
