"""Usage: all_ways.py SECONDS [busy]. Waits in every way at once, and prints how each went."""

import json
import signal
import sys
import threading
import time

from ways import WAYS

seconds, outcomes = float(sys.argv[1]), {}


def wait(name):
    began = time.monotonic()
    result = WAYS[name](seconds)
    outcomes[name] = {"result": result, "seconds": time.monotonic() - began}


if "busy" in sys.argv:
    # From now on the clock is ahead, and never jumps again.
    time.sleep(1000)
threads = [threading.Thread(target=wait, args=[name]) for name in WAYS]
for thread in threads:
    thread.start()
while "busy" in sys.argv and len(outcomes) < len(WAYS):
    pass
# The clock jumps in the middle of each wait. The signal is ignored, and must disturb none.
for _ in range(3):
    time.sleep(seconds / 4)
    for thread in filter(threading.Thread.is_alive, threads):
        signal.pthread_kill(thread.ident, signal.SIGWINCH)
for thread in threads:
    thread.join()
print(json.dumps(outcomes))
