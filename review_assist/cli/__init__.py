"""The `review-assist` command: it parses, calls `matter/`, and prints."""

import gc
import multiprocessing
import os
import sys


def main() -> None:
    multiprocessing.freeze_support()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # we spread work over the cores ourselves
    gc.set_threshold(50_000)  # rows come and go by the million, and hold no cycles
    from review_assist.cli.app import app

    try:
        # On Windows, a query such as price* would otherwise be replaced by the names of matching files.
        app(prog_name="review-assist", windows_expand_args=False)
    except (Exception, SystemExit) as error:
        from review_assist.failures import explain_failure
        from review_assist.plugins import plugin_behind

        if isinstance(error, SystemExit) and not plugin_behind(error):
            raise
        sys.exit(explain_failure(error))
