// A demodulator thread pushes LLRs in pieces that ignore the frames' bounds, and the main thread
// pulls the messages in order.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ldpc/ldpc.hpp>
#include <random>
#include <thread>
#include <vector>

int main() {
  const auto code = ldpc::Code::named("wifi:1296:1/2");
  const std::size_t frames = 200;
  const std::size_t message_bytes = ldpc::packed_size(code.k());

  std::mt19937 random;
  std::vector<std::uint8_t> messages(frames * message_bytes);
  std::ranges::generate(messages, std::ref(random));
  std::vector<std::uint8_t> sent(frames * ldpc::packed_size(code.sent()));
  ldpc::Encoder(code).encode(messages, sent);

  // A frame waits at most 2 ms for others to share its batch.
  ldpc::Stream stream(ldpc::Decoder(code), {.max_latency = std::chrono::milliseconds(2)});

  const std::jthread demodulator([&] {
    std::normal_distribution<float> noise(0, 0.65F);
    std::vector<float> piece;
    for (std::size_t bit = 0; bit < frames * code.sent(); ++bit) {
      piece.push_back(((sent[bit / 8] << bit % 8 & 0x80) != 0 ? -1.0F : 1.0F) + noise(random));
      if (piece.size() == 1000) {
        stream.push(piece);  // waits while the stream is full
        piece.clear();
      }
    }
    stream.push(piece);
    stream.close();
  });

  std::vector<std::uint8_t> received;
  std::vector<std::uint8_t> ready(16 * message_bytes);
  std::vector<ldpc::FrameStatus> status(16);
  std::size_t converged = 0;
  while (const std::size_t count = stream.pull(ready, status)) {
    received.insert(received.end(), ready.data(), ready.data() + count * message_bytes);
    for (std::size_t i = 0; i < count; ++i) converged += status[i].converged ? 1 : 0;
  }

  std::printf("%zu of %zu frames converged on %s\n", converged, frames,
              stream.decoder().backend().c_str());
  return received == messages ? 0 : 1;
}
