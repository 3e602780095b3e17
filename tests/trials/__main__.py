"""`make trial`: tries real servers under crashes, load and hostile input, and stops at the first broken promise."""

import argparse

from tests.benchmarks.measure import run_suites

TRIALS = ["crashes", "faults", "disk", "load", "proxy", "schema", "limits", "million"]

parser = argparse.ArgumentParser(prog="make trial ARGS=", description=__doc__)
parser.add_argument("--minutes", type=int, default=5, help="how long the load trial lasts")
run_suites(parser, "tests.trials", TRIALS, default=["crashes", "faults", "load", "schema", "limits"])
