"""Times each job as a whole process beside its peers, in turns, and checks that their answers agree."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.cases import CASES
from benchmarks.inputs import ENGLISH, GREEK, Inputs
from benchmarks.measure import run_case

cases = {case.__name__.replace("_", "-"): case for case in CASES}
parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(cases)} (default: all)")
parser.add_argument("--dumps", required=True, metavar="DIR", help=f"holds {ENGLISH} and {GREEK}")
parser.add_argument(
    "--work",
    type=Path,
    default=Path(tempfile.gettempdir(), "wikigraph-benchmarks"),
    metavar="DIR",
    help="where inputs are built and kept",
)
parser.add_argument("--runs", type=int, default=3, help="runs of each program (default: 3)")
parser.add_argument(
    "--warm-up", action=argparse.BooleanOptionalAction, default=True, help="first run ours once, untimed"
)
args = parser.parse_args()
if unknown := set(args.cases) - set(cases):
    parser.error(f"no such case: {', '.join(unknown)}")
inputs = Inputs(args.dumps, args.work)
for name in args.cases or cases:
    if contenders := cases[name](inputs):
        run_case(name, contenders, args.work, args.runs, args.warm_up)
