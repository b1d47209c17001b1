#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "common/output_file.hpp"
#include "results.hpp"

namespace ldpc::app {

/// Each is empty if it is not wanted.
struct OutputPaths {
  std::string csv;
  std::string json;
  std::string plot;
  std::string checkpoint;
  std::string failed_llrs;
  std::string failed_messages;
};

/// All that a sweep writes.
class Outputs {
 public:
  /// Throws InputError now for a file that could not be written at the end, or that would replace
  /// another or the matrix.
  Outputs(const OutputPaths& paths, const std::string& matrix_file, const Results& results);

  /// The text of the checkpoint, or nothing if there is none yet.
  [[nodiscard]] std::string read_checkpoint() const;

  void begin();
  void progress(const sim::Point& point);
  void end_point(const sim::Point& point);
  void finish(const sim::Transmitter& transmitter);

 private:
  void write_rows(const std::string& table, const std::string& csv);
  void write_checkpoint();
  void write_failures(const sim::Transmitter& transmitter);

  OutputPaths paths_;
  const Results& results_;
  std::optional<OutputFile> table_, csv_, json_, plot_, failed_llrs_, failed_messages_;
  std::string csv_text_;
  bool on_terminal_;
  std::chrono::steady_clock::time_point next_progress_, next_checkpoint_;
};

}  // namespace ldpc::app
