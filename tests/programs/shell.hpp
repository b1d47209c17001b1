#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

namespace ldpc::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs the programs as a user does, in an empty folder. $DATA is the folder of outside test data,
/// and $STORED that of files from earlier releases.
class Shell : public testing::Test {
 protected:
  Shell();
  ~Shell() override;

  /// A bash script, which fails with any part of a pipeline, or after a minute.
  [[nodiscard]] Outcome run(const std::string& script) const;
  /// The standard output of a script that must succeed.
  std::string output_of(const std::string& script) const;
  /// The script must succeed, with `text` in a warning.
  void expect_warning(const std::string& script, const std::string& text) const;
  /// The script must end with `status` and one line, which holds `text`.
  void expect_error(const std::string& script, const std::string& text, int status = 2) const;

  void write(const std::string& name, const std::string& bytes) const;
  [[nodiscard]] std::string read(const std::string& name) const;

 private:
  std::filesystem::path folder_;
};

template <typename Value>
std::string bytes_of(const std::vector<Value>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

template <typename Value>
std::vector<Value> values_of(const std::string& bytes) {
  std::vector<Value> values(bytes.size() / sizeof(Value));
  bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(Value));
  return values;
}

/// The cells of a tab-separated table, without its header.
std::vector<std::vector<std::string>> rows_of(const std::string& table);

}  // namespace ldpc::test

#define EXPECT_CONTAINS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)
