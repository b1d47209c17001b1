"""Batches in host memory: arrays whose last axis is a frame."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import InputError

Bits = NDArray[np.uint8]

LLR_TYPES = ("float32", "float16", "int8")
_PIECE_SECONDS = 0.1


def check_dtype(dtype: object, allowed: Sequence[str], what: str) -> None:
    if str(dtype).removeprefix("torch.") not in allowed:
        raise TypeError(
            f"{what} must be {' or '.join(allowed)}, not {dtype}; convert them, "
            f"for example to {allowed[0]}"
        )


def check_shape(shape: Sequence[int], size: int, what: str) -> None:
    if not shape or shape[-1] != size:
        raise InputError(f"{what} have shape {tuple(shape)}, but the last axis must be {size}")


def frames_of(values: ArrayLike, size: int, dtypes: Sequence[str], what: str) -> NDArray[Any]:
    """The same memory if it is contiguous, else a copy. Never another dtype."""
    array = np.asarray(values)
    check_dtype(array.dtype, dtypes, what)
    check_shape(array.shape, size, what)
    return np.require(array, requirements=["C", "A"])


def rows(array: NDArray[Any]) -> NDArray[Any]:
    return array.reshape(-1, array.shape[-1])


def packed_size(bits: int) -> int:
    return (bits + 7) // 8


def pack(bits: ArrayLike, size: int, packed: bool, what: str) -> Bits:
    if packed:
        return frames_of(bits, packed_size(size), ["uint8"], f"packed {what}")
    array = np.asarray(bits)
    check_shape(array.shape, size, what)
    ones = array == 1
    if not np.all(ones | (array == 0)):
        raise InputError(f"{what} must hold only 0 and 1")
    return np.ascontiguousarray(np.packbits(ones, axis=-1))


def empty_packed(batch: Sequence[int], size: int) -> Bits:
    return np.empty((*batch, packed_size(size)), np.uint8)


def unpack(bits: Bits, size: int, packed: bool) -> Bits:
    return bits if packed else np.unpackbits(bits, axis=-1, count=size)


def pieces(frames: int, first: int) -> Iterator[slice]:
    """Cuts a long job into native calls, between which Python can answer Ctrl-C."""
    start, size = 0, max(first, 1)
    while start < frames:
        began = time.monotonic()
        yield slice(start, start + size)
        start += size
        if time.monotonic() - began < _PIECE_SECONDS / 2:
            size *= 4
