#pragma once

#include "common/command_line.hpp"

namespace ldpc::app {

void define_simulate(Command command);
void define_plot(Command command);

/// The signal that cut the simulation short, or 0.
int interrupting_signal();

}  // namespace ldpc::app
