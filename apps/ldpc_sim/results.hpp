#pragma once

#include <string>
#include <vector>

#include "sim/simulation.hpp"

namespace ldpc::app {

/// Of the CSV and JSON results, and so of checkpoints. It rises when a column or key changes its
/// meaning, or a seed its frames.
inline constexpr int results_version = 1;

/// A sweep: its settings, where it runs, and what it has counted.
struct Results {
  Plan plan;
  sim::Settings settings;
  std::vector<sim::Point> points = {};
  EngineInfo engine = {};
  std::string device = {};
  std::size_t threads = 1;
  std::size_t ranks = 1;
};

std::string to_json(const Results& results);

/// Takes the counts from `json`, the text of the file `path`. Throws InputError if it is damaged,
/// or was made with other settings or with higher limits.
void resume_from(const std::string& json, const std::string& path, Results& results);

}  // namespace ldpc::app
