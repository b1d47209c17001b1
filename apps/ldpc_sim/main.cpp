#include <string_view>

#include "commands.hpp"

int main(int argc, char** argv) {
  using namespace ldpc::app;
  if (argc > 1 && std::string_view(argv[1]) == "plot") {
    return run_program(argc - 1, argv + 1, "ldpc_sim plot",
                       "Draws the error rates of CSV files in one plot", define_plot);
  }
  const int status = run_program(
      argc, argv, "ldpc_sim",
      "Simulates a code's error rates. 'ldpc_sim plot A.csv B.csv' draws saved ones together",
      define_simulate);
  // As a shell reports a program that a signal ended.
  return status == 0 && interrupting_signal() != 0 ? 128 + interrupting_signal() : status;
}
