# SPDX-License-Identifier: GPL-3.0-or-later
"""LDPC blocks. A code is a standard code's name or a matrix file."""

import os
from typing import Any

from gnuradio.ldpc import ldpc_python


def encoder(code: str | os.PathLike[str]) -> Any:
    """Turns each k message bits into the bits to send. Both are one bit a byte."""
    return ldpc_python.encoder(os.fspath(code))


def decoder(
    code: str | os.PathLike[str], *, tuning: str | os.PathLike[str] = "", **options: object
) -> Any:
    """Float LLRs in, positive for 1; one bit a byte out, with an "ldpc_status" tag a frame."""
    words = [f"{name}={value}".lower() for name, value in options.items() if value is not None]
    return ldpc_python.decoder(os.fspath(code), " ".join(words), os.fspath(tuning))
