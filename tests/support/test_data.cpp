#include "support/test_data.hpp"

#include <cstdlib>

namespace ldpc::test {

std::filesystem::path data_folder() {
  const char* chosen = std::getenv("LDPC_TEST_DATA");
  return chosen != nullptr ? chosen : LDPC_SOURCE_DIR "/../shared";
}

std::filesystem::path stored_folder() { return LDPC_SOURCE_DIR "/tests/stored"; }

}  // namespace ldpc::test
