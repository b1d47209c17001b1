#include "commands.hpp"

int main(int argc, char** argv) {
  using namespace ldpc;
  return app::run_program(argc, argv, "ldpc_bench", "Measures the speed of the LDPC decoders",
                          [](app::Command program) {
                            bench::add_decode(program);
                            bench::add_sweep(program);
                            bench::add_suite(program);
                            bench::add_variants(program);
                            bench::add_instructions(program);
                            bench::add_slot(program);
                            bench::add_dvbs2(program);
                          });
}
