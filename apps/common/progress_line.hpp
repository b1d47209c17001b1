#pragma once

#include <string>
#include <thread>

namespace ldpc::app {

/// While it lives, a terminal shows how long a step has taken, from its first second on.
class ProgressLine {
 public:
  explicit ProgressLine(const std::string& step);

 private:
  std::jthread ticker_;
};

}  // namespace ldpc::app
