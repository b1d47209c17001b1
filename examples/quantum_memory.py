"""Plots the logical error rate of a surface-code memory: quantum_memory.py [SHOTS [PLOT]].

It needs `pip install stim sinter`. From a shell, the same decoder is

    sinter collect --circuits *.stim --decoders ldpc-minsum \\
        --custom_decoders_module_function ldpc_minsum.sinter:decoders ...
"""

import os
import sys

import matplotlib.pyplot as plt
import sinter
import stim

from ldpc_minsum.sinter import decoders


def task(distance: int, p: float) -> sinter.Task:
    circuit = stim.Circuit.generated(
        "surface_code:rotated_memory_z",
        distance=distance,
        rounds=distance,
        after_clifford_depolarization=p,
        before_measure_flip_probability=p,
        after_reset_flip_probability=p,
    )
    return sinter.Task(circuit=circuit, json_metadata={"d": distance, "p": p})


def main(shots: str = "20000", plot: str = "quantum_memory.png") -> None:
    results = sinter.collect(
        num_workers=len(os.sched_getaffinity(0)),
        tasks=[task(distance, p) for distance in (3, 5) for p in (0.001, 0.002, 0.004)],
        decoders=["ldpc-minsum"],
        custom_decoders=decoders(),
        max_shots=int(shots),
    )
    for each in sorted(results, key=lambda each: list(each.json_metadata.values())):
        print(each.json_metadata, each.errors, "errors in", each.shots)
        assert each.errors < each.shots / 20

    figure, axes = plt.subplots()
    sinter.plot_error_rate(
        ax=axes,
        stats=results,
        x_func=lambda each: each.json_metadata["p"],
        group_func=lambda each: f"distance {each.json_metadata['d']}",
    )
    axes.set(xscale="log", yscale="log", xlabel="Physical error rate", ylabel="Logical error rate")
    axes.legend()
    figure.savefig(plot)


if __name__ == "__main__":
    main(*sys.argv[1:])
