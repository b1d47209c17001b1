"""Error-rate curves, by the engine of ldpc_sim."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._code import Code, as_code
from ._options import DecoderOptions, as_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from typing_extensions import Unpack

_AXIS_LABELS = {"ebn0_db": "Eb/N0 (dB)", "esn0_db": "Es/N0 (dB)", "p": "p"}


class Point(NamedTuple):
    """Errors count message bits only. `fer_low` and `fer_high` bound a 95% interval."""

    value: float
    frames: int
    frame_errors: int
    bit_errors: int
    undetected: int
    fer: float
    fer_low: float
    fer_high: float
    ber: float
    mean_iterations: float
    seconds: float


@dataclasses.dataclass(frozen=True)
class Curve:
    """`axis` says what the points' values are: "ebn0_db", "esn0_db" or "p"."""

    name: str
    axis: str
    points: list[Point]

    def plot(self, axes: Axes | None = None, **style: Any) -> Axes:
        """Draws the frame error rate with its intervals, on the current axes by default.

        A point with no error shows as a triangle at its upper bound.
        """
        if axes is None:
            import matplotlib.pyplot as plt

            axes = plt.gca()
        measured = sorted(point for point in self.points if point.frame_errors)
        bounded = [point for point in self.points if not point.frame_errors]
        bars = axes.errorbar(
            [point.value for point in measured],
            [point.fer for point in measured],
            [
                [point.fer - point.fer_low for point in measured],
                [point.fer_high - point.fer for point in measured],
            ],
            **{"label": self.name.replace("$", r"\$"), "marker": "o", **style},
        )
        axes.plot(
            [point.value for point in bounded],
            [point.fer_high for point in bounded],
            "v",
            color=bars.lines[0].get_color(),
        )
        axes.set(xlabel=_AXIS_LABELS[self.axis], ylabel="Frame error rate", yscale="log")
        axes.grid(True, alpha=0.3)
        axes.legend()
        return axes


def simulate(
    code: Code | str,
    *,
    ebn0: ArrayLike | None = None,
    esn0: ArrayLike | None = None,
    p: ArrayLike | None = None,
    channel: Literal["awgn", "rayleigh", "bsc", "bec"] = "awgn",
    modulation: str = "bpsk",
    interleaver: Literal["auto", "none", "nr"] = "auto",
    fading_blocks: int = 0,
    llr_format: Literal["f32", "i8"] = "f32",
    llr_scale: float = 1,
    min_errors: int = 100,
    max_frames: int = 0,
    max_seconds: float = 0,
    seed: int = 1,
    **options: Unpack[DecoderOptions],
) -> Curve:
    """Sends random codewords at each Eb/N0 or Es/N0 in dB, or each p of "bsc" or "bec".

    A point ends at the first limit that it reaches; 0 means no such limit. All cores are used
    unless `threads` says otherwise.
    """
    choices = {"ebn0_db": ebn0, "esn0_db": esn0, "p": p}
    given = [(axis, values) for axis, values in choices.items() if values is not None]
    if len(given) != 1:
        raise _native.InputError("give exactly one of ebn0, esn0 and p")
    if not all(0 <= count < 2**64 for count in (seed, min_errors, max_frames)):
        raise _native.InputError("seed, min_errors and max_frames must be from 0 to 2**64 - 1")
    if not 0 <= fading_blocks < 2**32:
        raise _native.InputError("fading_blocks must be from 0 to the symbols in a frame")
    axis, values = given[0]
    code = as_code(code)
    rows = _native.simulate(
        code._native,
        as_text({"threads": 0, **options}),
        np.asarray(values, float).ravel().tolist(),
        axis,
        channel.lower(),
        modulation.lower(),
        interleaver.lower(),
        fading_blocks,
        llr_format.lower(),
        llr_scale,
        seed,
        min_errors,
        max_frames,
        max_seconds,
    )
    return Curve(code.name, axis, [Point(*row) for row in rows])
