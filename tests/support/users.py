"""Sockets that belong to another user of the computer."""

import os
import socket
import sys

import pytest

needs_root = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="Only root can act as another user"
)
_NOBODY = 65534


def other_users_socket(family: int = socket.AF_INET) -> socket.socket:
    """A socket stays with the user who made it."""
    os.seteuid(_NOBODY)
    try:
        return socket.socket(family)
    finally:
        os.seteuid(0)
