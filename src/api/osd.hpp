#pragma once

#include <functional>
#include <memory>

#include "plan/engine.hpp"

namespace ldpc {

/// Passes the frames that `first` fails to the plan's OSD. It orders their bits by what the
/// engines of `on_one_thread` make of them, which is the same whichever back end `first` has.
std::unique_ptr<Engine> with_osd(
    const Plan& plan, int threads, std::unique_ptr<Engine> first,
    const std::function<std::unique_ptr<Engine>(const Plan&)>& on_one_thread);

}  // namespace ldpc
