# SPDX-License-Identifier: GPL-3.0-or-later
"""Times this decoder and gr-fec's on one alist matrix, each on its own encoder's words."""

import argparse
import time
from typing import Any

import numpy as np
from gnuradio import blocks, fec, gr, ldpc
from numpy.typing import NDArray


def run(source: Any, block: Any) -> tuple[NDArray[np.uint8], float]:
    graph, sink = gr.top_block(), blocks.vector_sink_b()
    graph.connect(source, block, sink)
    start = time.perf_counter()
    graph.run()
    seconds = time.perf_counter() - start
    return np.array(sink.data(), np.uint8), seconds


def measure(name: str, encoder: Any, decoder: Any, k: int, frames: int, sigma: float) -> None:
    random = np.random.default_rng(1)
    messages = random.integers(0, 2, frames * k, np.uint8)
    sent, _ = run(blocks.vector_source_b(messages), encoder)
    received = random.normal(2.0 * sent - 1, sigma)
    bits, seconds = run(blocks.vector_source_f(received), decoder)
    errors = (bits != messages).reshape(frames, k).any(axis=1).sum()
    print(f"{name:28} {bits.size / seconds / 1e6:8.3f} Mbit/s, {errors} of {frames} frames wrong")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("alist")
    parser.add_argument("--ebn0", type=float, default=4)
    parser.add_argument("--iterations", type=int, default=25)
    arguments = parser.parse_args()
    alist, iterations = arguments.alist, arguments.iterations

    coder = fec.ldpc_encoder_make(alist)
    k = coder.get_input_size()
    sigma = (2 * k / coder.get_output_size() * 10 ** (arguments.ebn0 / 10)) ** -0.5

    ours = ldpc.decoder(alist, iterations=iterations, backend="cpu")
    measure("ldpc.decoder, one thread", ldpc.encoder(alist), ours, k, 20_000_000 // k, sigma)
    # Given the true sigma, GNU Radio 3.10.5's decoder fails on frames that it decodes with half.
    theirs = fec.decoder(fec.ldpc_decoder.make(alist, sigma / 2, iterations), gr.sizeof_float, 1)
    measure("fec.ldpc_decoder", fec.encoder(coder, 1, 1), theirs, k, 500_000 // k, sigma)


if __name__ == "__main__":
    main()
