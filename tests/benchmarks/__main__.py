"""`make bench`: drives real servers over HTTP and prints each result beside its peer and target."""

import argparse
import importlib
import tempfile
from pathlib import Path

SUITES = ["review", "recall", "search", "learners", "transfer", "agents", "everywhere"]
TRIALS = ["crashes", "faults", "disk", "load", "proxy", "schema", "limits", "million"]  # only when named

parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of: {', '.join(SUITES + TRIALS)}")
parser.add_argument("--data", type=Path, help="the folder of public data sets that docs/benchmarks.md describes")
parser.add_argument("--peers", type=Path, default=Path(".peers"), help="where the peers are installed")
parser.add_argument("--no-peers", action="store_true", help="measure Memory Site alone")
parser.add_argument("--minutes", type=int, default=5, help="how long the load trial lasts")
options = parser.parse_args()
if unknown := set(options.suites) - {*SUITES, *TRIALS}:
    parser.error(f"unknown suite: {', '.join(unknown)}")

for suite in options.suites or SUITES:
    print(f"\n## {suite}\n\n| Measure | Memory Site | Peer | Ratio | Target |\n|---|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        options.folder = Path(folder)
        importlib.import_module(f"tests.benchmarks.{suite}").run(options)
