#include "ldpc/relay.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "api/backends.hpp"
#include "api/syndromes.hpp"
#include "ldpc/error.hpp"

namespace ldpc {

struct RelayDecoder::Impl {
  Impl(RelayPlan given, const Execution& execution)
      : plan(std::move(given)), engine(make_relay_engine(plan, execution)) {}

  /// `write(error, place)` makes a shot's `bits` of output.
  template <typename Write>
  void decode(std::span<const std::uint8_t> syndromes, std::size_t bits,
              std::span<std::uint8_t> output, std::span<FrameStatus> status, const Write& write) {
    const std::size_t shots = count_syndromes(plan.code, syndromes.size());
    if (output.size() != shots * packed_size(bits)) {
      throw InputError(fmt::format("the output holds {} bytes, but {} shots need {}", output.size(),
                                   shots, shots * packed_size(bits)));
    }
    if (!status.empty() && status.size() != shots) {
      throw InputError(
          fmt::format("the status holds {} entries, but there are {} shots", status.size(), shots));
    }
    engine->decode(syndromes.data(), shots,
                   [&](std::size_t shot, const std::uint8_t* error, FrameStatus result) {
                     write(error, &output[shot * packed_size(bits)]);
                     if (!status.empty()) status[shot] = result;
                   });
  }

  RelayPlan plan;
  std::unique_ptr<RelayEngine> engine;
};

RelayDecoder::RelayDecoder(const Code& checks, std::span<const double> priors,
                           const RelayOptions& options, const Execution& execution)
    : impl_(std::make_unique<Impl>(make_relay_plan(checks, priors, options), execution)) {}
RelayDecoder::RelayDecoder(RelayDecoder&& other) noexcept = default;
RelayDecoder& RelayDecoder::operator=(RelayDecoder&& other) noexcept = default;
RelayDecoder::~RelayDecoder() = default;

void RelayDecoder::decode(std::span<const std::uint8_t> syndromes, std::span<std::uint8_t> errors,
                          std::span<FrameStatus> status) {
  const std::size_t n = checks().n();
  impl_->decode(syndromes, n, errors, status, [n](const std::uint8_t* error, std::uint8_t* place) {
    std::copy_n(error, packed_size(n), place);
  });
}

void RelayDecoder::predict(const Code& observables, std::span<const std::uint8_t> syndromes,
                           std::span<std::uint8_t> flips, std::span<FrameStatus> status) {
  const SparseRows columns = columns_of_observables(observables, checks());
  impl_->decode(
      syndromes, observables.m(), flips, status,
      [&](const std::uint8_t* error, std::uint8_t* place) { columns.add_up_rows(error, place); });
}

const Code& RelayDecoder::checks() const { return impl_->plan.code; }
std::string RelayDecoder::backend() const { return impl_->engine->info().backend; }
std::size_t RelayDecoder::preferred_batch() const { return impl_->engine->info().preferred_batch; }

}  // namespace ldpc
