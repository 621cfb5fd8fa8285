"""Runs the command line, and kills its own process a given time after one part of saving begins.

usage: doomed.py METHOD CALL SECONDS ARGUMENTS...
"""

import os
import signal
import sys
import threading
import time

from rulewright.commands.main import main
from rulewright.saves.save_file import SaveFile

method, call, seconds = sys.argv[1], int(sys.argv[2]), float(sys.argv[3])
del sys.argv[1:4]
original, calls, begun = getattr(SaveFile, method), [], threading.Event()


def watched(*arguments, **options):
    calls.append(None)
    if len(calls) == call:
        begun.set()
    return original(*arguments, **options)


def kill():
    begun.wait()
    time.sleep(seconds)
    os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))


setattr(SaveFile, method, watched)
sys.setswitchinterval(1e-5)
killer = threading.Thread(target=kill)
killer.start()
try:
    main()
finally:
    print("Reached the end", flush=True)
    begun.set()
    killer.join()
