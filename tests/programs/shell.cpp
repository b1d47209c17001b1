#include "programs/shell.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "support/test_data.hpp"

namespace ldpc::test {

Shell::Shell() {
  std::string pattern = std::filesystem::temp_directory_path() / "ldpc-test-XXXXXX";
  folder_ = mkdtemp(pattern.data());
  setenv("WORK", folder_.c_str(), 1);
  setenv("PROGRAMS", LDPC_PROGRAMS, 1);
  setenv("STORED", stored_folder().c_str(), 1);
  setenv("DATA", std::filesystem::absolute(data_folder()).c_str(), 1);
}

Shell::~Shell() { std::filesystem::remove_all(folder_); }

Outcome Shell::run(const std::string& script) const {
  write(".script", script);
  const int status = std::system(
      R"(cd "$WORK" && PATH=$PROGRAMS:$PATH timeout 60 bash -eo pipefail .script </dev/null >.out 2>.err)");
  return {WEXITSTATUS(status), read(".out"), read(".err")};
}

std::string Shell::output_of(const std::string& script) const {
  const Outcome outcome = run(script);
  EXPECT_EQ(outcome.status, 0) << script << '\n' << outcome.err;
  return outcome.out;
}

void Shell::expect_warning(const std::string& script, const std::string& text) const {
  const Outcome outcome = run(script);
  EXPECT_EQ(outcome.status, 0) << script;
  EXPECT_CONTAINS(outcome.err, text) << script;
}

void Shell::expect_error(const std::string& script, const std::string& text, int status) const {
  const Outcome outcome = run(script);
  EXPECT_EQ(outcome.status, status) << script;
  EXPECT_CONTAINS(outcome.err, text) << script;
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << script << '\n' << outcome.err;
}

void Shell::write(const std::string& name, const std::string& bytes) const {
  std::ofstream(folder_ / name, std::ios::binary) << bytes;
}

std::string Shell::read(const std::string& name) const {
  return (std::ostringstream() << std::ifstream(folder_ / name, std::ios::binary).rdbuf()).str();
}

std::vector<std::vector<std::string>> rows_of(const std::string& table) {
  std::vector<std::vector<std::string>> rows;
  std::istringstream lines(table.substr(table.find('\n') + 1));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, '\t');) rows.back().push_back(cell);
  }
  return rows;
}

}  // namespace ldpc::test
