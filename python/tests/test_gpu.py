"""These need a real GPU, and PyTorch or CuPy."""

import numpy as np
import pytest

import ldpc_minsum as ldpc
from ldpc_minsum import nr

pytestmark = pytest.mark.skipif(
    not any(device.available and device.backend == "cuda:0" for device in ldpc.devices()),
    reason="no CUDA device",
)


@pytest.mark.parametrize("dtype", ["float32", "float16", "int8"])
def test_pytorch_in_stream_order(code, messages, llrs, dtype):
    torch = pytest.importorskip("torch")
    decoder = ldpc.Decoder(code)
    source = torch.from_numpy((3 * llrs).astype(dtype)).cuda()
    late = torch.zeros_like(source)
    decoder.decode(late)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        late.copy_(source)
        result = decoder.decode(late)
        assert result.output.is_cuda
        assert np.array_equal(result.output.cpu(), messages)
        assert result.converged.all()


def test_pytorch_equals_numpy(code, llrs):
    torch = pytest.importorskip("torch")
    decoder = ldpc.Decoder(code, output="llr")
    tensor = torch.from_numpy(llrs).cuda().requires_grad_()
    on_gpu, on_host = decoder.decode(tensor[:, ::2]), decoder.decode(llrs[:, ::2])
    assert np.array_equal(on_gpu.output.cpu(), on_host.output)
    assert np.array_equal(on_gpu.iterations.cpu(), on_host.iterations)
    assert np.array_equal(decoder.decode(tensor[0, 0]).output.cpu(), on_host.output[0, 0])
    assert np.array_equal(decoder.decode(tensor[:, ::2].double()).output.cpu(), on_host.output)
    with pytest.raises(ldpc.InputError, match="cuda:0"):
        ldpc.Decoder(code, backend="cpu").decode(tensor)


def test_cupy_on_its_own_stream(code, messages, llrs):
    cupy = pytest.importorskip("cupy")
    decoder = ldpc.Decoder(code)
    with cupy.cuda.Stream(non_blocking=True):
        result = decoder.decode(cupy.asarray(-llrs) * cupy.float32(-1))
        assert np.array_equal(result.output.get(), messages)
        assert result.converged.all()


@pytest.mark.parametrize("library", ["torch", "cupy"])
@pytest.mark.parametrize("batch", [(), (0,), (3, 40)])
def test_unpacked_bits_end_inside_a_byte(random, library, batch):
    module = pytest.importorskip(library)
    code = ldpc.Code("ft8")
    messages = random.integers(0, 2, (*batch, code.k), np.uint8)
    llrs = random.normal(4 - 8.0 * ldpc.Encoder(code).encode(messages), 1).astype(np.float32)
    on_gpu = module.asarray(llrs, **({"device": "cuda"} if library == "torch" else {}))
    output = ldpc.Decoder(code).decode(on_gpu).output
    assert output.dtype == module.uint8
    assert tuple(output.shape) == messages.shape
    assert output.tolist() == messages.tolist()


def test_a_5g_slot_from_a_tensor_on_the_gpu(random):
    torch = pytest.importorskip("torch")
    block = nr.TransportBlock(19992, 512, 40000, qm=4)
    payload = random.integers(0, 2, block.payload_bits)
    llrs = random.normal(1 - 2.0 * nr.Transmitter().encode(block, payload), 0.6)
    slot = [nr.Reception(block, torch.from_numpy(llrs).cuda())]
    (received,) = nr.Receiver(backend="cuda").submit(slot).result()
    assert received.ok
    assert np.array_equal(received.payload, payload)
