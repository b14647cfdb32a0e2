"""Run a command, and print its seconds and its peak resident bytes.

A child's peak starts from its parent's, so the parent must be this small process and not the
benchmark, which holds models and books.
"""

import resource
import subprocess
import sys
from time import perf_counter

if __name__ == "__main__":
    start = perf_counter()
    status = subprocess.call(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    seconds = perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(seconds, peak if sys.platform == "darwin" else peak * 1024)
    sys.exit(status)
