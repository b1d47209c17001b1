import math
import signal
import threading

import pytest
from matplotlib.figure import Figure

import ldpc_minsum as ldpc


def test_no_iterations_give_the_uncoded_bit_error_rate(code):
    curve = ldpc.simulate(code, esn0=0, min_errors=0, max_frames=400, iterations=0, backend="cpu")
    (point,) = curve.points
    assert point.frames == 400
    assert point.ber == pytest.approx(math.erfc(1) / 2, rel=0.1)


def test_block_fading_and_coarse_bytes_lose_frames(code):
    def errors(**link):
        limits = {"min_errors": 0, "max_frames": 200, "backend": "cpu"}
        curve = ldpc.simulate(code, ebn0=12, channel="rayleigh", **limits, **link)
        return curve.points[0].frame_errors

    assert errors(modulation="16qam", interleaver="nr", llr_format="i8", llr_scale=2) == 0
    assert errors(fading_blocks=1) > 5
    assert errors(llr_format="i8", llr_scale=0.001) == 200


def test_a_plot_shows_rates_and_bounds(code):
    curve = ldpc.simulate(code, ebn0=[0.5, 1.5, 6], max_frames=200, backend="cpu")
    low, middle, clean = curve.points
    assert low.fer > middle.fer > clean.fer == 0
    axes = curve.plot(Figure().subplots())
    assert list(axes.lines[0].get_ydata()) == [low.fer, middle.fer]
    assert list(axes.lines[-1].get_ydata()) == [clean.fer_high]


@pytest.mark.parametrize(
    "arguments", [{}, {"ebn0": 1, "p": 0.1}, {"p": 0.1}, {"ebn0": 1, "modulation": "7psk"}]
)
def test_settings_that_do_not_fit_are_refused(code, arguments):
    with pytest.raises(ldpc.InputError):
        ldpc.simulate(code, **arguments)


def test_ctrl_c_ends_a_point_that_never_would(code):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread can only run if the simulation has released the GIL.
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        ldpc.simulate(code, ebn0=20, backend="cpu")
