"""Times each job as a whole process beside its peers, in turns, and checks that their answers agree."""

import argparse
import json
import tempfile
from pathlib import Path

from benchmarks.cases import CASES, ON_ENGLISH
from benchmarks.inputs import ENGLISH, MODERN, Inputs
from benchmarks.measure import print_table, run_case

cases = {case.__name__.replace("_", "-"): case for case in CASES + ON_ENGLISH}
parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument(
    "cases", nargs="*", metavar="CASE", help=f"any of {', '.join(cases)} (default: those before rehearse-xml)"
)
parser.add_argument("--dumps", required=True, metavar="DIR", help=f"holds {ENGLISH} and {MODERN}")
parser.add_argument(
    "--work",
    type=Path,
    default=Path(tempfile.gettempdir(), "wikigraph-benchmarks"),
    metavar="DIR",
    help="where inputs are built and kept, and each case's last runs (default: %(default)s)",
)
parser.add_argument(
    "--share", type=float, default=0.25, help="the size of the generated English Wikipedia (default: %(default)s)"
)
parser.add_argument("--runs", type=int, default=3, help="runs of each program but the slowest (default: 3)")
parser.add_argument(
    "--warm-up", action=argparse.BooleanOptionalAction, default=True, help="first run ours once, untimed"
)
parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the last runs of the main cases, as an .svg")
parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="compare our jobs with another checkout's")
parser.add_argument(
    "--same-bytes",
    action=argparse.BooleanOptionalAction,
    default=True,
    help="that checkout must write the same bytes, which it cannot if it has another format of the index",
)
args = parser.parse_args()
if unknown := set(args.cases) - set(cases):
    parser.error(f"no such case: {', '.join(unknown)}")

work = args.work.absolute()
inputs = Inputs(args.dumps, work, args.share)
for name in args.cases or [name for name, case in cases.items() if case in CASES]:
    print(f"\n## {name}", flush=True)
    if case := cases[name](inputs):
        if args.against:
            case = case.against(args.against, args.same_bytes)
        results = run_case(case, work, args.runs, args.warm_up and case.warms_up)
        print_table(results)
        (work / f"{name}.json").write_text(json.dumps(results))
if args.chart:
    from benchmarks.chart import draw

    draw(work, args.chart)
