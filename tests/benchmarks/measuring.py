"""What the benchmarks share."""

import os
import platform
import subprocess
import time
from collections import namedtuple

Cost = namedtuple("Cost", "wall cpu megabytes")
"""The CPU time is that of all its processes, and the memory that of the largest."""


def heading(title):
    machine = f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    print(f"\n{title} ({machine})")


def row(measure, value, target="", met=None):
    verdict = {True: "met", False: "MISSED", None: ""}[met]
    print(f"  {measure:58}{value:>22}   {target:16}{verdict}", flush=True)


def seconds(work, clock=time.process_time, repeats=1):
    """The least of several tries, as noise only ever adds."""
    times = []
    for _ in range(repeats):
        began = clock()
        work()
        times.append(clock() - began)
    return min(times)


def run(*command, **options):
    began = time.perf_counter()
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options
    )
    with process.stderr:
        messages = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise SystemExit(messages.decode()[-3000:])
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(time.perf_counter() - began, cpu, usage.ru_maxrss * 1024 / 1e6)
