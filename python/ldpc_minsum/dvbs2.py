"""DVB-S2 between the scrambled baseband frame and the data symbols."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _frames, _native
from ._code import Code, as_code
from ._options import DecoderOptions, as_text

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Modulation", "Received", "Receiver", "Transmitter"]

Modulation = Literal["qpsk", "8psk", "16apsk", "32apsk"]

_MODULATIONS = {
    "qpsk": _native.DvbModulation.qpsk,
    "8psk": _native.DvbModulation.psk8,
    "16apsk": _native.DvbModulation.apsk16,
    "32apsk": _native.DvbModulation.apsk32,
}


def _modulation(name: str) -> _native.DvbModulation:
    if name.lower() not in _MODULATIONS:
        raise _native.InputError(f"modulation must be one of {', '.join(_MODULATIONS)}: {name!r}")
    return _MODULATIONS[name.lower()]


class Received(NamedTuple):
    """`ok` is the BCH code's verdict on each frame, and `corrected` the bits that it mended."""

    payloads: _frames.Bits
    ok: NDArray[np.bool_]
    corrected: NDArray[np.int32]
    converged: NDArray[np.bool_]
    iterations: NDArray[np.int32]
    had_nan: NDArray[np.bool_]
    esn0_db: NDArray[np.float32]


class Transmitter:
    """BCH and LDPC encoding, interleaving and mapping. Safe to share between threads."""

    def __init__(self, code: Code | str, modulation: Modulation) -> None:
        self._native = _native.DvbTransmitter(as_code(code)._native, _modulation(modulation))
        self.payload_bits = self._native.payload_bits()
        self.symbols = self._native.symbols()

    def encode(self, payloads: ArrayLike, *, packed: bool = False) -> NDArray[np.complex64]:
        """Turns bits of shape (..., payload_bits) into (..., symbols), of unit energy."""
        source = _frames.pack(payloads, self.payload_bits, packed, "payloads")
        symbols = np.empty((*source.shape[:-1], self.symbols), np.complex64)
        for payload, output in zip(_frames.rows(source), _frames.rows(symbols), strict=True):
            self._native.encode(payload, output)
        return symbols


class Receiver:
    """Demapping, deinterleaving, and LDPC and BCH decoding."""

    def __init__(
        self, code: Code | str, modulation: Modulation, **options: Unpack[DecoderOptions]
    ) -> None:
        self._native = _native.DvbReceiver(
            as_code(code)._native, _modulation(modulation), as_text(options)
        )
        self._lock = threading.Lock()
        self.payload_bits = self._native.payload_bits()
        self.symbols = self._native.symbols()

    @property
    def backend(self) -> str:
        return self._native.backend()

    def decode(
        self, symbols: ArrayLike, *, esn0_db: float | None = None, packed: bool = False
    ) -> Received:
        """Decodes phase-locked complex64 of shape (..., symbols), of any amplitude.

        Without `esn0_db`, the noise is estimated in each frame.
        """
        frames = _frames.frames_of(symbols, self.symbols, ["complex64"], "symbols")
        batch = frames.shape[:-1]
        payloads = _frames.empty_packed(batch, self.payload_bits)
        source, output = _frames.rows(frames), _frames.rows(payloads)
        statuses: list[_native.DvbStatus] = []
        with self._lock:
            for piece in _frames.pieces(len(source), self._native.preferred_batch()):
                statuses += self._native.decode(source[piece], output[piece], esn0_db)

        def column(name: str, dtype: type) -> NDArray[Any]:
            return np.array([getattr(status, name) for status in statuses], dtype).reshape(batch)

        return Received(
            _frames.unpack(payloads, self.payload_bits, packed),
            column("ok", np.bool_),
            column("corrected", np.int32),
            column("converged", np.bool_),
            column("iterations", np.int32),
            column("had_nan", np.bool_),
            column("esn0_db", np.float32),
        )
