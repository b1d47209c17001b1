import pytest

import ldpc_minsum as ldpc

pytest.importorskip("sionna.phy")
import torch
from sionna.phy.fec.ldpc import LDPC5GDecoder as TheirDecoder
from sionna.phy.fec.ldpc import LDPC5GEncoder

from ldpc_minsum.sionna import LDPC5GDecoder


def send(encoder, sigma, **arguments):
    torch.manual_seed(1)
    bits = torch.randint(0, 2, (3, 8, encoder.k)).float().to(encoder.device)
    coded = encoder(bits, **arguments)
    return bits, coded, 2 * (2 * coded - 1 + sigma * torch.randn_like(coded)) / sigma**2


@pytest.mark.parametrize(
    ("k", "n", "qm"), [(64, 180, None), (500, 1000, 4), (4000, 4500, 6), (8448, 25344, 2)]
)
def test_messages_codewords_and_logits(k, n, qm):
    encoder = LDPC5GEncoder(k, n, num_bits_per_symbol=qm)
    bits, coded, logits = send(encoder, 0.38)
    decoded = LDPC5GDecoder(encoder)(logits)
    assert decoded.dtype == bits.dtype
    assert torch.equal(decoded, bits)
    assert torch.equal(LDPC5GDecoder(encoder, return_infobits=False)(logits), coded)
    soft = LDPC5GDecoder(encoder, hard_out=False, precision="double")(logits)
    assert soft.dtype == torch.float64
    assert torch.equal(soft > 0, bits > 0)


def test_harq_combines_what_fails_alone():
    encoder = LDPC5GEncoder(600, 800)
    bits, _, logits = send(encoder, 0.8, rv=[0, 2])
    decoder = LDPC5GDecoder(encoder, harq_mode=True)
    assert not torch.equal(decoder(logits[..., 0, :], rv=[0]), bits)
    assert torch.equal(decoder(logits, rv=[0, 2]), bits)


def test_no_more_blocks_fail_than_with_sionnas_own():
    encoder = LDPC5GEncoder(200, 400)
    torch.manual_seed(2)
    bits = torch.randint(0, 2, (1000, 200)).float().to(encoder.device)
    coded = encoder(bits)
    logits = 2 * (2 * coded - 1 + 0.85 * torch.randn_like(coded)) / 0.85**2
    ours, theirs = (
        (kind(encoder, num_iter=10)(logits) != bits).any(-1).sum()
        for kind in (LDPC5GDecoder, TheirDecoder)
    )
    assert 0 < ours <= theirs


def test_what_is_not_offered_is_refused():
    encoder = LDPC5GEncoder(100, 200)
    with pytest.raises(ldpc.InputError, match="return_state"):
        LDPC5GDecoder(encoder, return_state=True)
    with pytest.raises(ldpc.InputError, match="gradient"):
        LDPC5GDecoder(encoder, hard_out=False)(torch.ones(1, 200, requires_grad=True))
