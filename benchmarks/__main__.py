"""Run with `python -m benchmarks [NAME…]`. docs/benchmarks.md gives the methods."""

import sys
from importlib import import_module

NAMES = ("units", "keys", "paint", "server")

for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"There is no benchmark “{name}”. There are {', '.join(NAMES)}.")
    for what, measured, target in import_module(f"benchmarks.{name}").measure():
        print(f"{what:<58} {measured:<34} {target and 'target: ' + target}", flush=True)
