#pragma once

#include "common/command_line.hpp"

namespace ldpc::bench {

void add_decode(app::Command program);
void add_sweep(app::Command program);
void add_suite(app::Command program);
void add_variants(app::Command program);
void add_instructions(app::Command program);
void add_slot(app::Command program);
void add_dvbs2(app::Command program);

}  // namespace ldpc::bench
