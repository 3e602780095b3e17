"""`make bench`: drives real servers over HTTP and prints each result beside its peer and target."""

import argparse
from pathlib import Path

from tests.benchmarks.measure import run_suites

SUITES = ["review", "recall", "search", "learners", "transfer", "agents", "everywhere", "shortcuts"]

parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
parser.add_argument("--data", type=Path, help="the folder of public data sets that docs/benchmarks.md describes")
parser.add_argument("--peers", type=Path, default=Path(".peers"), help="where the peers are installed")
parser.add_argument("--no-peers", action="store_true", help="measure Memory Site alone")
run_suites(parser, "tests.benchmarks", SUITES, default=SUITES)
