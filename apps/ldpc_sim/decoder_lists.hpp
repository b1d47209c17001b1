#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/code_options.hpp"

namespace ldpc::app {

/// The decoder flags, of which those of `curve_settings` may be lists.
class DecoderLists {
 public:
  void add_to(Command& command);

  /// Every combination, the last setting changing fastest.
  [[nodiscard]] std::vector<DecoderOptions> combinations() const;

  DecoderFlags flags;

 private:
  std::map<std::string_view, std::vector<std::string>> lists_;
};

}  // namespace ldpc::app
