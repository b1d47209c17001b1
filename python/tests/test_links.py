import dataclasses

import numpy as np
import pytest

import ldpc_minsum as ldpc
from ldpc_minsum import dvbs2, nr


def send(block, payload, sigma, random):
    coded = nr.Transmitter().encode(block, payload)
    return random.normal(1 - 2.0 * coded, sigma).astype(np.float32)


def test_a_slot_of_transport_blocks(random):
    blocks = [nr.TransportBlock(8456, 512, 17000, qm=4), nr.TransportBlock(100, 300, 360)]
    payloads = [random.integers(0, 2, block.payload_bits) for block in blocks]
    slot = [
        nr.Reception(block, send(block, payload, 0.6, random))
        for block, payload in zip(blocks, payloads, strict=True)
    ]
    large, small = nr.Receiver(backend="cpu").decode_slot(slot)
    assert blocks[0].segmentation()[:3] == (1, 2, 208)
    assert (large.ok, large.code_blocks_ok, small.ok) == (True, [True, True], True)
    assert np.array_equal(large.payload, payloads[0])
    assert np.array_equal(small.payload, payloads[1])


def test_harq_combines_across_a_saved_buffer(random):
    first = nr.TransportBlock(1000, 800, 1280)
    second = dataclasses.replace(first, rv=2)
    payload = random.integers(0, 2, 1000)
    receiver, harq = nr.Receiver(backend="cpu"), nr.HarqBuffer()
    assert not receiver.decode(first, send(first, payload, 0.8, random), harq).ok
    harq = nr.HarqBuffer.load(harq.save())
    received = receiver.decode(second, send(second, payload, 0.8, random), harq)
    assert (received.ok, harq.transmissions) == (True, 2)
    assert np.array_equal(received.payload, payload)


@pytest.mark.parametrize("change", [{"rv": 4}, {"payload_bits": -1}, {"coded_bits": 1281}])
def test_a_bad_transport_block_is_refused(change):
    with pytest.raises(ldpc.InputError):
        block = dataclasses.replace(nr.TransportBlock(1000, 800, 1280), **change)
        nr.Transmitter().encode(block, np.zeros(1000))


def test_dvbs2_frames(random):
    transmitter = dvbs2.Transmitter("dvbs2:16200:2/3", "8psk")
    payloads = random.integers(0, 2, (3, transmitter.payload_bits))
    symbols = transmitter.encode(payloads)
    symbols[2] = 0
    sigma = (2 * 10 ** (9 / 10)) ** -0.5
    symbols += random.normal(0, sigma, (3, 2 * 5400)).astype(np.float32).view(np.complex64)
    received = dvbs2.Receiver("dvbs2:16200:2/3", "8psk", backend="cpu").decode(symbols)
    assert received.ok.tolist() == [True, True, False]
    assert np.array_equal(received.payloads[:2], payloads[:2])
    assert received.esn0_db[0] == pytest.approx(9, abs=0.5)
