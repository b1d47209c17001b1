#pragma once

#include <memory>

#include "plan/engine.hpp"
#include "plan/relay.hpp"

// The naive decoder that docs/arithmetic.md describes. It shares no arithmetic with the other back
// ends, and holds whole steps in floats, where they are exact.
namespace ldpc::reference {

std::unique_ptr<Engine> make_engine(const Plan& plan);
/// The family must outlive it.
std::unique_ptr<NrEngine> make_nr_engine(const NrFamily& family);
std::unique_ptr<RelayEngine> make_relay_engine(const RelayPlan& plan);

}  // namespace ldpc::reference
