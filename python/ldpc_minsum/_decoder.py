"""The decoder, for arrays in host and in GPU memory."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _frames, _gpu, _native
from ._code import Code, as_code
from ._options import DecoderOptions, as_text

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Device(NamedTuple):
    backend: str
    available: bool
    description: str


def devices() -> list[Device]:
    """Every back end and device, with the missing ones and why they are missing."""
    return [Device(*row) for row in _native.devices()]


class Decoded:
    """The results of a batch, as arrays of the input's library and on its device."""

    def __init__(self, output: Any, status: Any) -> None:
        self.output = output
        """The message bits, or what the option `output` asked for, along the last axis."""
        self._status = status

    @property
    def iterations(self) -> Any:
        """How many each frame ran."""
        return self._status & 0xFFFF

    @property
    def converged(self) -> Any:
        """Whether each word satisfies every check, with no bit undecided."""
        return (self._status & 0x1_0000) != 0

    @property
    def had_nan(self) -> Any:
        """Whether each frame held a NaN, which counted as an erasure."""
        return (self._status & 0x100_0000) != 0


class Decoder:
    """Decodes batches of one code. Threads that share a decoder take turns."""

    def __init__(self, code: Code | str, **options: Unpack[DecoderOptions]) -> None:
        self.code = as_code(code)
        self._native = _native.Decoder(self.code._native, as_text(options))
        self._lock = threading.Lock()
        self._soft = ("output", "llr") in as_text(options)
        self._size = self._native.output_size()
        self._width = self._size if self._soft else _frames.packed_size(self._size)
        self._dtype = "float32" if self._soft else "uint8"

    @property
    def backend(self) -> str:
        """The back end in use, such as "cuda:0"."""
        return self._native.backend()

    @property
    def preferred_batch(self) -> int:
        """Frames a call at which the back end is near its full speed."""
        return self._native.preferred_batch()

    def finish_compiling(self) -> None:
        """On an NVIDIA GPU a new code starts on a slower kernel. This waits for its own."""
        self._native.finish_compiling()

    def decode(self, llrs: Any, *, packed: bool = False) -> Decoded:
        """Decodes float32, float16 or int8 LLRs of shape (..., code.sent).

        A PyTorch or CuPy array on the GPU stays there: the work is enqueued on that library's
        current stream. With `packed`, bits come eight to a byte, as from numpy.packbits.
        """
        device = _gpu.cuda_device(llrs)
        keep = packed or self._soft
        return self._on_host(llrs, keep) if device is None else self._on_gpu(llrs, device, keep)

    def _on_host(self, llrs: Any, keep_packed: bool) -> Decoded:
        frames = _frames.frames_of(llrs, self.code.sent, _frames.LLR_TYPES, "LLRs")
        output = np.empty((*frames.shape[:-1], self._width), self._dtype)
        status = np.empty(frames.shape[:-1], np.int32)
        arrays = _frames.rows(frames), _frames.rows(output), status.reshape(-1)
        with self._lock:
            for piece in _frames.pieces(status.size, self.preferred_batch):
                self._native.decode(*(array[piece] for array in arrays))
        return Decoded(_frames.unpack(output, self._size, keep_packed), status)

    def _on_gpu(self, llrs: Any, device: int, keep_packed: bool) -> Decoded:
        if self.backend != f"cuda:{device}":
            raise _native.InputError(
                f"the LLRs are on cuda:{device} but the decoder is on {self.backend}; "
                f'make it with backend="cuda:{device}"'
            )
        _frames.check_dtype(llrs.dtype, _frames.LLR_TYPES, "LLRs")
        _frames.check_shape(llrs.shape, self.code.sent, "LLRs")
        batch = tuple(llrs.shape[:-1])
        with _gpu.context_of(llrs) as gpu, self._lock:
            output = gpu.empty((*batch, self._width), self._dtype)
            status = gpu.empty(batch, "int32")
            self._native.decode_device(
                _gpu.capsule(gpu.llrs), _gpu.capsule(output), _gpu.capsule(status), gpu.stream
            )
            return Decoded(output if keep_packed else gpu.unpack(output, self._size), status)
