"""Reads the terminal so that no byte crashes the app, and a closed terminal ends it."""

import os
import re
import select
import signal
from codecs import getincrementaldecoder

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

# A terminal that lacks the newer mouse protocol sends three raw bytes, which would read as keys.
_OLD_MOUSE = re.compile(rb"\x1b\[M...", re.DOTALL)
_OLD_MOUSE_BEGUN = re.compile(rb"\x1b\[M.{0,2}\Z", re.DOTALL)


class TolerantDriver(LinuxDriver):
    def run_input_thread(self) -> None:
        parser, decoder, held = XTermParser(), getincrementaldecoder("utf-8")("ignore"), b""
        while not self.exit_event.is_set():
            if select.select([self.fileno], [], [], 0.05)[0]:
                data = _OLD_MOUSE.sub(b"", held + self._read())
                begun = _OLD_MOUSE_BEGUN.search(data)
                data, held = (data[: begun.start()], begun[0]) if begun else (data, b"")
                if text := decoder.decode(data):
                    for message in parser.feed(text):
                        self.process_message(message)
            for message in parser.tick():
                self.process_message(message)

    def _read(self) -> bytes:
        try:
            if data := os.read(self.fileno, 4096):
                return data
        except OSError:
            pass
        os._exit(128 + signal.SIGHUP)  # there is no terminal left to restore
