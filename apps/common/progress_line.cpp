#include "common/progress_line.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>

namespace ldpc::app {

ProgressLine::ProgressLine(const std::string& step) {
  if (isatty(STDERR_FILENO) == 0) return;
  ticker_ = std::jthread([step](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any stopped;
    int seconds = 0;
    while (!stopped.wait_for(lock, stop, std::chrono::seconds(1),
                             [&] { return stop.stop_requested(); })) {
      std::fputs(fmt::format("\r{}: {} s", step, ++seconds).c_str(), stderr);
    }
    if (seconds > 0) std::fputs("\r\x1b[K", stderr);
  });
}

}  // namespace ldpc::app
