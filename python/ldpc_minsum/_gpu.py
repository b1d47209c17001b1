"""What decoding needs of PyTorch and CuPy, neither of which is imported until it is in use."""

import contextlib
import importlib.util
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from . import _frames, _native
from ._native import InputError

_DLPACK_CUDA = 2
_DLPACK_CUDA_MANAGED = 13


class Context(NamedTuple):
    """An array's library, with the array's device made current."""

    library: Any
    stream: int
    placement: dict[str, Any]
    contiguous: Callable[[Any], Any]

    def llr_frames(self, llrs: Any, size: int) -> Any:
        _frames.check_shape(llrs.shape, size, "LLRs")
        return _frames.native_llrs(self.contiguous(llrs), self.library)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        return self.library.empty(shape, dtype=getattr(self.library, dtype), **self.placement)

    def unpack(self, packed: Any, size: int) -> Any:
        # Looking up eight bits as one word takes half the time of shifting out each.
        uint8, int64 = self.library.uint8, self.library.int64
        values = self.library.arange(256, dtype=uint8, **self.placement)
        shifts = 7 - values[:8]
        words = ((values[:, None] >> shifts) & 1).view(int64)
        indices = self.library.asarray(packed, dtype=int64, **self.placement)
        return words.take(indices).view(uint8)[..., :size]


def offer_nvrtc_from_pip() -> None:
    package = importlib.util.find_spec("nvidia")
    for folder in (package and package.submodule_search_locations) or []:
        _native.add_pip_folder(folder)


def cuda_device(array: Any) -> int | None:
    """The number of the CUDA device that holds the array, if one does."""
    if not hasattr(array, "__dlpack_device__"):
        return None
    kind, number = array.__dlpack_device__()
    return int(number) if kind in (_DLPACK_CUDA, _DLPACK_CUDA_MANAGED) else None


def check_backend(backend: str, device: int) -> None:
    if backend != f"cuda:{device}":
        raise InputError(
            f"the LLRs are on cuda:{device} but the decoder is on {backend}; "
            f'make it with backend="cuda:{device}"'
        )


def capsule(array: Any) -> Any:
    # The decoder runs on the owner's own stream, so -1 tells it that nothing needs to wait.
    return array.__dlpack__(stream=-1)


@contextlib.contextmanager
def context_of(llrs: Any) -> Iterator[Context]:
    libraries = {kind.__module__.partition(".")[0] for kind in type(llrs).__mro__}
    if "torch" in libraries:
        import torch

        with torch.cuda.device(llrs.device):
            stream = torch.cuda.current_stream().cuda_stream
            yield Context(
                torch, stream, {"device": llrs.device}, lambda each: each.detach().contiguous()
            )
    elif "cupy" in libraries:
        import cupy

        with llrs.device:
            yield Context(cupy, cupy.cuda.get_current_stream().ptr, {}, cupy.ascontiguousarray)
    else:
        raise TypeError(
            "a GPU array must be PyTorch's or CuPy's; their from_dlpack takes any other"
        )
