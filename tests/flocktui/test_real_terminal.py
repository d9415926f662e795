"""The terminal UI in a pseudo-terminal, where bytes, signals and the environment are real."""

import os
import pty
import re
import select
import signal
import subprocess
import sys
import termios
from contextlib import contextmanager, suppress

import pytest

from tests.flocktui.terminal import PATIENCE

LEAVES_THE_SCREEN = b"\x1b[?1049l"


class Session:
    def __init__(self, process, ours):
        self.process, self.ours, self.output = process, ours, b""

    def until(self, keys, awaited):
        start = len(self.output)
        os.write(self.ours, keys)
        while awaited not in self.output[start:]:
            assert select.select([self.ours], [], [], PATIENCE)[0], self.output[-2000:]
            self.output += os.read(self.ours, 65536)


@contextmanager
def browsing(results, before="", *, arguments=(), cwd=None, **changes):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LC_")}
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    program = f"import signal\n{before}\nfrom flocktui.cli.app import app; app()"
    arguments = [sys.executable, "-c", program, "browse", results, *arguments]
    environment |= {"LANG": "en_US.UTF-8", "TERM": "xterm-256color"} | changes
    with subprocess.Popen(
        arguments, stdin=theirs, stdout=theirs, stderr=theirs, env=environment, cwd=cwd
    ) as process:
        try:
            yield Session(process, ours)
        finally:
            process.kill()
            os.close(theirs)
            with suppress(OSError):
                os.close(ours)


@pytest.mark.parametrize(("locale", "is_ascii"), [("C", True), ("en_US.UTF-8", False)])
def test_every_byte_suits_the_locale(stored, locale, is_ascii):
    with browsing(stored, LANG=locale) as session:
        steps = (b"", b"Ends as"), (b"\r", b" ends"), (b"\r", b"playing"), (b"?", b"Faster")
        for keys, awaited in (*steps, (b"\x03", LEAVES_THE_SCREEN)):
            session.until(keys, awaited)
        assert session.process.wait(PATIENCE) == 0
    assert session.output.isascii() == is_ascii


def test_without_colour_it_sets_none(stored):
    with browsing(stored, NO_COLOR="1") as session:
        session.until(b"", b"Ends as")
        session.until(b"\r\r", b" ends")
        session.until(b"?", b"Faster" if b"playing" in session.output else b"Help")
    codes = {
        code
        for found in re.findall(rb"\x1b\[([\d;]*)m", session.output)
        for code in found.split(b";")
    }
    assert codes <= {b"", b"0", b"1", b"2", b"4", b"7", b"39", b"49"}


def test_odd_bytes_and_hasty_keys_are_survived(stored):
    with browsing(stored) as session:
        session.until(b"", b"Ends as")
        session.until(b"\xe9\x1b[M q\x99\x10\x1b[6~", b"Commands")  # the q is a mouse's column
        session.until(b"\x03", LEAVES_THE_SCREEN)
        assert session.process.wait(PATIENCE) == 0


def test_a_crash_in_reading_keys_is_a_failure(stored):
    broken = "import flocktui.tui.driver as driver; driver._OLD_MOUSE = None"
    with browsing(stored, broken) as session:
        session.until(b"", b"Ends as")
        session.until(b"j", b"AttributeError")
        while session.process.poll() is None:
            if select.select([session.ours], [], [], 0.1)[0]:
                os.read(session.ours, 65536)
        assert session.process.returncode == 1


def test_it_exits_when_the_terminal_closes(stored):
    with browsing(stored, "signal.signal(signal.SIGHUP, signal.SIG_IGN)") as session:
        session.until(b"", b"Ends as")
        os.close(session.ours)
        assert session.process.wait(PATIENCE) != 0


def test_it_gives_the_terminal_back_on_ctrl_z_and_on_a_signal(stored):
    with browsing(stored) as session:
        session.until(b"", b"Ends as")
        session.until(b"\x1a", LEAVES_THE_SCREEN)
        assert os.WIFSTOPPED(os.waitpid(session.process.pid, os.WUNTRACED)[1])
        session.process.send_signal(signal.SIGCONT)
        session.until(b"", b"Ends as")
        session.process.terminate()
        session.until(b"", LEAVES_THE_SCREEN)
        assert session.process.wait(PATIENCE) == 128 + signal.SIGTERM
        assert termios.tcgetattr(session.ours)[3] & termios.ECHO


def test_a_dumb_terminal_is_pointed_to_show(stored):
    with browsing(stored, TERM="dumb") as session:
        session.until(b"", b"flocktui show")
    assert b"\x1b" not in session.output
