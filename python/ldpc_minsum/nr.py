"""The 5G NR shared channel of TS 38.212, between the payload and the scrambler."""

from __future__ import annotations

import dataclasses
import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from numpy.typing import ArrayLike

from . import _frames, _native
from ._native import HarqBuffer, InputError
from ._options import DecoderOptions, as_text

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "HarqBuffer",
    "Received",
    "Receiver",
    "Reception",
    "Segmentation",
    "Transmitter",
    "TransportBlock",
]


class Segmentation(NamedTuple):
    base_graph: int
    code_blocks: int
    lifting_size: int
    filler_bits: int


@dataclasses.dataclass(frozen=True)
class TransportBlock:
    """One transmission: A, the target rate times 1024, G, bits a symbol, and Nref or 0."""

    payload_bits: int
    rate_1024: float
    coded_bits: int
    qm: int = 2
    layers: int = 1
    rv: int = 0
    nref: int = 0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not 0 <= value < 2**31:
                raise InputError(f"{name} is out of range: {value}")
        self.segmentation()

    def segmentation(self) -> Segmentation:
        return Segmentation(*self._native().segmentation())

    def _native(self) -> _native.NrBlock:
        return _native.NrBlock(*vars(self).values())


class Reception(NamedTuple):
    """A block's descrambled LLRs. With `harq` they are added to it, and the sum is decoded."""

    block: TransportBlock
    llrs: ArrayLike
    harq: HarqBuffer | None = None


class Received(NamedTuple):
    """`ok` is the verdict of all the CRCs, and `iterations` the most that a code block ran."""

    payload: _frames.Bits
    ok: bool
    converged: bool
    iterations: int
    had_nan: bool
    code_blocks_ok: list[bool]


class Transmitter:
    def __init__(self) -> None:
        self._native = _native.NrTransmitter()
        self._lock = threading.Lock()

    def encode(
        self, block: TransportBlock, payload: ArrayLike, *, packed: bool = False
    ) -> _frames.Bits:
        """Turns bits of shape (..., payload_bits) into (..., coded_bits)."""
        source = _frames.pack(payload, block.payload_bits, packed, "payload bits")
        coded = _frames.empty_packed(source.shape[:-1], block.coded_bits)
        with self._lock:
            for one, output in zip(_frames.rows(source), _frames.rows(coded), strict=True):
                self._native.encode(block._native(), one, output)
        return _frames.unpack(coded, block.coded_bits, packed)


class Receiver:
    """Decodes transport blocks of any size and rate."""

    def __init__(self, **options: Unpack[DecoderOptions]) -> None:
        self._native = _native.NrReceiver(as_text(options))
        self._lock = threading.Lock()

    @property
    def backend(self) -> str:
        return self._native.backend()

    def decode(
        self,
        block: TransportBlock,
        llrs: ArrayLike,
        harq: HarqBuffer | None = None,
        *,
        packed: bool = False,
    ) -> Received:
        """Decodes one transport block."""
        return self.decode_slot([Reception(block, llrs, harq)], packed=packed)[0]

    def decode_slot(self, slot: Iterable[Reception], *, packed: bool = False) -> list[Received]:
        """Decodes several blocks together, which is faster. Their LLRs share a dtype."""
        receptions = list(slot)
        entries = [
            (
                block._native(),
                _frames.frames_of(llrs, block.coded_bits, _frames.LLR_TYPES, "LLRs"),
                _frames.empty_packed((), block.payload_bits),
                harq,
            )
            for block, llrs, harq in receptions
        ]
        with self._lock:
            results = self._native.decode(entries)
        return [
            Received(
                _frames.unpack(payload, block.payload_bits, packed),
                whole.ok,
                whole.converged,
                whole.iterations,
                whole.had_nan,
                [part.ok for part in parts],
            )
            for (block, _, _), (_, _, payload, _), (whole, *parts) in zip(
                receptions, entries, results, strict=True
            )
        ]
