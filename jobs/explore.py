"""Explore an index in a browser: search, pages, categories, paths, lists and the map.

The command prints its address, and serves until you press Ctrl-C. It changes nothing in
the index, and fetches nothing from other sites.

examples:
  wikigraph explore
  wikigraph explore index
  wikigraph explore index --against last-year --port 8000 --no-browser
  wikigraph explore finnish --missing-in veps
"""

import argparse
import gc
import logging
import sys
import threading

import wikigraph
from jobs.cli import arguments
from jobs.cli.console import Console
from jobs.cli.running import main
from wikigraph.sample import sample_index

# Python's usual value. Other jobs collect seldom, but a server would keep what its failed requests held.
_OBJECTS_BETWEEN_COLLECTIONS = 700


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("index", nargs="?", metavar="INDEX", help="the index's directory (default: the bundled sample)")
    parser.add_argument(
        "--against", metavar="OLD_INDEX", help="also show which pages rose and fell since this older index"
    )
    parser.add_argument(
        "--missing-in",
        action="append",
        default=[],
        metavar="OTHER_INDEX",
        help="offer a filter for the pages that this other wiki lacks; can be repeated",
    )
    parser.add_argument(
        "--port",
        type=arguments.count,
        metavar="N",
        help="the port, or 0 for any free one (default: 8765, or any if that is taken)",
    )
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="the address to listen on (default: %(default)s, which only this machine can reach)",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def run(args: argparse.Namespace, console: Console) -> None:
    import webbrowser

    from wikigraph.web.notes import is_for_the_terminal
    from wikigraph.web.server import serve

    if (args.port or 0) > 65535 or not args.host:
        raise wikigraph.UsageError("--port can be at most 65535, and --host cannot be empty")

    def announce(address: str, is_public: bool) -> None:
        if is_public:
            logging.getLogger("wikigraph").warning("anyone who can reach this machine can read the index")
        print(address, flush=True)
        console.summary(f"serving {args.index or 'the sample'}; Ctrl-C stops it")
        if not args.no_browser:  # A browser in the terminal would not return.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    old = None if args.against is None else wikigraph.Index(args.against)
    others = [wikigraph.Index(path) for path in args.missing_in]
    console.addFilter(is_for_the_terminal)
    wiki = wikigraph.Index(sample_index() if args.index is None else args.index)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    sys.set_int_max_str_digits(0)  # A count of chains can have any number of digits.
    serve(wiki, old, others, args.host, args.port, announce)


if __name__ == "__main__":
    main()
