"""Times the decoding of a PyTorch tensor on the GPU, as `ldpc_bench decode` times C++."""

import argparse
import time

import numpy as np
import torch

import ldpc_minsum as ldpc

STEPS_PER_LLR_UNIT = 4
CALLS = 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("code")
    parser.add_argument("--batch", type=int, default=8192)
    parser.add_argument("--ebn0", type=float, default=2)
    parser.add_argument("--iterations", type=int, default=10)
    parser.add_argument("--no-early-stop", action="store_true")
    arguments = parser.parse_args()

    code = ldpc.Code(arguments.code)
    messages = np.random.default_rng(1).integers(0, 2, (arguments.batch, code.k), np.uint8)
    signs = 1 - 2 * torch.from_numpy(ldpc.Encoder(code).encode(messages)).cuda().float()
    variance = 1 / (2 * code.k / code.sent * 10 ** (arguments.ebn0 / 10))
    llrs = 2 / variance * (signs + variance**0.5 * torch.randn_like(signs))
    steps = (STEPS_PER_LLR_UNIT * llrs).round().clamp(-127, 127).to(torch.int8)

    decoder = ldpc.Decoder(
        code,
        backend="cuda",
        iterations=arguments.iterations,
        early_stop=not arguments.no_early_stop,
        batch=arguments.batch,
    )
    decoder.finish_compiling()
    for packed in (True, False):
        decoded = decoder.decode(steps, packed=packed).output.cpu().numpy()
        wrong = (decoded != (np.packbits(messages, axis=1) if packed else messages)).any(axis=1)
        start = time.perf_counter()
        for _ in range(CALLS):
            decoder.decode(steps, packed=packed)
        torch.cuda.synchronize()
        rate = CALLS * messages.size / (time.perf_counter() - start)
        print(f"packed={packed}: {rate / 1e9:.2f} Gbit/s, {wrong.sum()} frames wrong")


if __name__ == "__main__":
    main()
