import pickle

import numpy as np
import pytest

import ldpc_minsum as ldpc


def test_relay_on_a_scipy_matrix(code, random):
    h = code.to_matrix()
    priors = random.uniform(0.001, 0.08, code.n)
    errors = (random.random((2, 20, code.n)) < priors).astype(np.uint8)
    syndromes = errors @ h.T.toarray() % 2
    decoder = pickle.loads(pickle.dumps(ldpc.RelayDecoder(h, priors, h[:3], backend="cpu")))
    result = decoder.decode(syndromes)
    assert np.array_equal(result.output, errors)
    assert result.converged.all()
    assert np.array_equal(decoder.predict(syndromes).output, syndromes[..., :3])
    with pytest.raises(ldpc.InputError, match="last axis must be 324"):
        decoder.decode(errors)
    with pytest.raises(ldpc.InputError, match="from 0 to 1"):
        ldpc.RelayDecoder(h, 2.0)


def test_the_ordinary_decoder_takes_shared_priors_or_a_noisy_copy(code, random):
    decoder, h = ldpc.Decoder(code, output="codeword", backend="cpu"), code.to_matrix().toarray()
    errors = (random.random((100, code.n)) < 0.03).astype(np.uint8)
    result = decoder.decode_syndromes(np.full(code.n, 3.5), errors @ h.T % 2)
    assert np.array_equal(result.output, errors)
    keys = random.integers(0, 2, (100, code.n))
    result = decoder.decode_syndromes(random.normal(1 - 2.0 * keys, 0.6), keys @ h.T % 2)
    assert np.array_equal(result.output, keys)


def test_osd_marks_its_frames(messages, llrs):
    result = ldpc.Decoder("wifi:648:1/2", iterations=0, osd=1, backend="cpu").decode(llrs)
    assert result.from_osd.all()
    assert not result.had_nan.any()
    assert np.array_equal(result.output, messages)


def test_a_detector_error_model_merges_errors_and_joins_their_parts():
    stim = pytest.importorskip("stim")
    model = stim.DetectorErrorModel("""
        error(0.1) D0 D1 ^ D1 D2 L1
        error(0.2) D0 D2 L1
        repeat 2 {
            error(0.01) D1
            shift_detectors 1
        }
    """)
    decoder = ldpc.RelayDecoder.from_detector_error_model(model, backend="cpu")
    assert decoder.checks.to_matrix().toarray().tolist() == [[1, 0, 0], [0, 1, 0], [1, 0, 1]]
    assert decoder.priors == pytest.approx([0.26, 0.01, 0.01])
    assert decoder.predict([[1, 0, 1], [0, 1, 1]]).output.tolist() == [[0, 1], [0, 0]]


def test_sinter_has_its_bits_least_significant_first():
    stim = pytest.importorskip("stim")
    pytest.importorskip("sinter")
    from ldpc_minsum.sinter import SinterDecoder

    model = stim.DetectorErrorModel("\n".join(f"error(0.1) D{i} L{10 - i}" for i in range(11)))
    events, flips, _ = model.compile_sampler(seed=1).sample(200, bit_packed=True)
    compiled = SinterDecoder().compile_decoder_for_dem(dem=model)
    predicted = compiled.decode_shots_bit_packed(bit_packed_detection_event_data=events)
    assert np.array_equal(predicted, flips)
