"""On the path of every process in test_offline.py: records and refuses any use of the network."""

import os
import sys

_SOCKETS = (
    "socket.connect",
    "socket.bind",
    "socket.send",
    "socket.gethostby",
    "socket.getaddr",
    "socket.getname",
)
_NATIVE = ("rattler", "PySide6.QtNetwork", "distributed")
"""They would reach the network without Python's sockets, or are only there for it."""


def _record(line):
    with open(os.environ["NETWORK_RECORD"], "a", encoding="utf-8") as stream:  # noqa: PTH123
        stream.write(f"{line}\n")


def _hear(event, arguments):
    if event.startswith((*_SOCKETS, "urllib.Request")) or (event == "import" and arguments[0] in _NATIVE):
        # Importing urllib3, as spaCy does, binds a socket to itself to see whether there is IPv6.
        if (event, arguments[1:]) != ("socket.bind", (("::1", 0),)):
            _record(f"refused {event} {arguments[:2]}")
        raise OSError("no network in this test")


sys.addaudithook(_hear)
_record(f"started {' '.join(sys.orig_argv[1:4])}")
