"""The terminal UI, in a real pseudo-terminal: python -m tests.benchmarks.terminal results/thesis

It needs the thesis's results, and Linux.
"""

import fcntl
import os
import pty
import re
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

from flocktui.engine.store.status import read_status
from tests.benchmarks.measuring import heading, row, run

FLOCKTUI = Path(sys.executable).with_name("flocktui")
LEFT, RIGHT = b"\x1b[D", b"\x1b[C"
END_OF_UPDATE = b"\x1b[?2026l"


class Session:
    def __init__(self, *arguments, env=os.environ, cwd=None):
        self.ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 120, 0, 0))
        environment = env | {"LANG": "en_US.UTF-8", "TERM": "xterm-256color"}
        self.process = subprocess.Popen(
            [FLOCKTUI, *arguments],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=environment,
            cwd=cwd,
        )

    def until(self, keys, pattern):
        """The seconds from these keys until the screen has this."""
        began, output = time.perf_counter(), b""
        os.write(self.ours, keys)
        while not re.search(pattern, output):
            if time.perf_counter() > began + 60 or not select.select([self.ours], [], [], 60)[0]:
                raise SystemExit(f"The screen never showed {pattern}.")
            output += os.read(self.ours, 65536)
        return time.perf_counter() - began

    def listen(self, keys, duration):
        end, output = time.perf_counter() + duration, b""
        os.write(self.ours, keys)
        while (left := end - time.perf_counter()) > 0:
            if select.select([self.ours], [], [], left)[0]:
                output += os.read(self.ours, 65536)
        return output

    def quit(self):
        self.until(b"q", rb"\x1b\[\?1049l")
        self.process.wait()


def latency_row(words, seconds):
    median, worst = statistics.median(seconds) * 1000, max(seconds) * 1000
    row(f"{words}: median, slowest", f"{median:.0f}, {worst:.0f} ms", "within 100", worst <= 100)


def tuning():
    """From a key until the title names the new value, which it does with the new flight."""
    for model, name in (
        ("large", "search_angle"),
        ("migrants", "search_angle"),
        ("dynamic", "airspeed"),
    ):
        session = Session("fly", "--model", model, "--birds", "35")
        session.until(b"", b"leaders")
        session.listen(b"\x1b[B" * 2 * (model == "dynamic"), 2)
        seconds = []
        for turn in range(20):
            key, value = (LEFT, f"{name}=") if turn % 2 == 0 else (RIGHT, "birds=35  seed")
            seconds.append(session.until(key, value.encode()))
            session.listen(b"", 0.7)
        latency_row(f"A turned parameter shows, for {model}", seconds)
        session.quit()


def keys_beside_a_study():
    """The thesis runs on every core, and ↓ and ↑ move through its growing table."""
    with tempfile.TemporaryDirectory() as folder:
        session = Session("browse", "thesis", cwd=folder)
        session.until(b"", b"no results yet")
        session.until(b"R", b"It will take")
        session.until(b"\r", b"running")
        session.until(b"\x1b", b">large")
        seconds = []
        while (status := read_status(Path(folder, "results/thesis"))).is_active:
            seconds.append(session.until(b"jk"[len(seconds) % 2 :][:1], b">(large|small)"))
            session.listen(b"", 0.2)
        assert status.state == "finished"
        latency_row(f"{len(seconds)} keys while the thesis runs", seconds)
        session.quit()


def main(results):
    heading("The terminal UI at 120 x 40")
    quickest = min(run(FLOCKTUI, "--help")[0] for _ in range(3))
    row("flocktui --help", f"{quickest:.2f} s", "under 0.3", quickest < 0.3)
    session = Session("browse", results)
    first = session.until(b"", b"Ends as")
    row("First screen, with the means", f"{first:.2f} s", "within 0.6", first <= 0.6)
    answer = session.until(b"j", b">large")
    row("A key, while the kernels load", f"{answer * 1000:.0f} ms")
    session.listen(b"\x1b[?2026;2$y", 2)  # as a terminal that wants each update marked
    session.until(b"jjj\r", b"Run 0 ends")  # 35 birds at 170°
    session.listen(b"", 0.5)
    opened = [session.until(b"\r", b"30/s")]
    for _ in range(10):
        session.listen(b"f", 0.3)
        session.listen(b"\x1b[H", 0.3)
        opened.append(session.until(b"n", b"stable(?s:.*)A"))
    row("The first run opens", f"{opened[0] * 1000:.0f} ms", "within 200", opened[0] <= 0.2)
    row(
        "The slowest of ten more",
        f"{max(opened[1:]) * 1000:.0f} ms",
        "within 200",
        max(opened[1:]) <= 0.2,
    )

    for words, keys, duration in (
        ("30 steps a second", b"", 8),
        ("300 steps a second, every layer", b"kkksrt", 2),
    ):
        session.listen(b"f" + keys + b"\x1b[H", 0.5)
        output = session.listen(b" ", duration)
        rate, traffic = output.count(END_OF_UPDATE) / duration, len(output) / duration / 1000
        target = () if keys else ("30", round(rate) >= 30)  # it drops frames to spare the link
        row(f"Frames a second, at {words}", f"{rate:.0f}", *target)
        row(f"Traffic, at {words}", f"{traffic:.0f} kB/s", "under 60", traffic < 60)
    session.listen(b"f", 0.5)
    idle = len(session.listen(b"", 5))
    row("Traffic while paused", f"{idle} B", "none", not idle)
    peak = (
        int(
            re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{session.process.pid}/status").read_text())[1]
        )
        * 1024
        / 1e6
    )
    row("Memory", f"{peak:.0f} MB", "under 400", peak < 400)
    session.quit()
    tuning()
    keys_beside_a_study()


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "results/thesis")
