from benchmarks import papers
from benchmarks.harness import run_tables

run_tables(papers)
