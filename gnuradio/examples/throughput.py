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


def measure(name: str, encoder: Any, decoder: Any, k: int, frames: int, ebn0_db: float) -> None:
    random = np.random.default_rng(1)
    messages = random.integers(0, 2, frames * k, np.uint8)
    sent, _ = run(blocks.vector_source_b(messages), encoder)
    sigma = (2 * messages.size / sent.size * 10 ** (ebn0_db / 10)) ** -0.5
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

    def theirs(encoder: Any, decoder: Any) -> tuple[Any, Any]:
        return fec.encoder(encoder, 1, 1), fec.decoder(decoder, gr.sizeof_float, 1)

    coder = fec.ldpc_encoder_make(alist)
    k = coder.get_input_size()
    ours = ldpc.encoder(alist), ldpc.decoder(alist, iterations=iterations, backend="cpu")
    measure("ldpc.decoder, one thread", *ours, k, 10_000_000 // k, arguments.ebn0)
    peer = theirs(coder, fec.ldpc_decoder.make(alist, iterations))
    measure("fec.ldpc_decoder", *peer, k, 100_000 // k, arguments.ebn0)


if __name__ == "__main__":
    main()
