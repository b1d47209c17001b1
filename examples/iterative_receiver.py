"""A 16-QAM receiver that demaps again with the decoder's extrinsic output.

Usage: iterative_receiver.py [FRAMES]. The labels are in natural order, not Gray's, so the bits of a
symbol tell the demapper much about each other.
"""

import sys

import numpy as np
from numpy.typing import NDArray

import ldpc_minsum as ldpc

Floats = NDArray[np.float64]

# I and Q are two signals of four levels each.
LEVELS = np.array([-3, -1, 1, 3]) / np.sqrt(10)
LABELS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
ESN0_DB = 9.5
ROUNDS, ITERATIONS = 4, 5


def demap(likelihoods: Floats, priors: Floats) -> Floats:
    """What the channel and a symbol's other bit say of each bit."""
    priors = priors.reshape(len(priors), -1, 2)
    metrics = likelihoods - priors @ LABELS.T
    llrs = [
        np.logaddexp.reduce(metrics[..., bit == 0], -1)
        - np.logaddexp.reduce(metrics[..., bit == 1], -1)
        for bit in LABELS.T
    ]
    extrinsic: Floats = np.stack(llrs, -1) - priors
    return extrinsic.reshape(len(priors), -1)


def main(frames: str = "1000") -> None:
    code, random = ldpc.Code("wifi:1944:1/2"), np.random.default_rng(1)
    messages = random.integers(0, 2, (int(frames), code.k))
    order = random.permutation(code.sent)
    restored = np.argsort(order)
    levels = LEVELS[ldpc.Encoder(code).encode(messages)[:, order].reshape(-1, 972, 2) @ [2, 1]]

    fades = random.rayleigh(np.sqrt(0.5), (len(levels), 486)).repeat(2, -1)
    n0 = 10 ** (-ESN0_DB / 10)
    received = random.normal(fades * levels, np.sqrt(n0 / 2))
    likelihoods = -((received[..., None] - fades[..., None] * LEVELS) ** 2) / n0

    soft = ldpc.Decoder(code, output="extrinsic", iterations=ITERATIONS)
    final = ldpc.Decoder(code)
    priors = np.zeros((len(levels), code.sent))
    lost = []
    for number in range(ROUNDS):
        llrs = demap(likelihoods, priors)[:, restored]
        lost.append((final.decode(llrs).output != messages).any(-1).sum())
        print(f"after {number} rounds of feedback, {lost[-1]} of {frames} frames are lost")
        priors = soft.decode(llrs).output[:, order]
    assert lost[-1] < lost[0] / 2


if __name__ == "__main__":
    main(*sys.argv[1:])
