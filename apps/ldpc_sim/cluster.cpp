#include "cluster.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <exception>

#include "ldpc/devices.hpp"
#include "ldpc/error.hpp"
#include "support/workers.hpp"

#ifdef LDPC_HAS_MPI
#include <mpi.h>
#endif

namespace ldpc::app {
namespace {

/// Starting MPI takes time and a daemon, so a lone process does without.
[[maybe_unused]] bool was_launched() {
  return std::ranges::any_of(std::array{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"},
                             [](const char* name) { return std::getenv(name) != nullptr; });
}

/// Ranks that do not know of each other would all do the same work, and write the same files.
void require_all_ranks(std::size_t known, const char* reason) {
  // Slurm sets SLURM_NTASKS for a batch script's lone process too, but the last of these only in
  // srun.
  for (const char* name :
       {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    const char* const size = std::getenv(name);
    if (known == 1 && size != nullptr && std::strcmp(size, "1") != 0) {
      throw InputError(fmt::format("{} is {}, but {}, so every rank would do the same work", name,
                                   size, reason));
    }
  }
}

}  // namespace

#ifdef LDPC_HAS_MPI

Cluster::Cluster() {
  constexpr const char* stranger =
      "the launcher is not that of the MPI that ldpc_sim was built with";
  if (!was_launched()) {
    require_all_ranks(1, stranger);
    return;
  }
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  const auto ask = [](auto question, MPI_Comm group) {
    int answer = 0;
    question(group, &answer);
    return static_cast<std::size_t>(answer);
  };
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  machine_rank_ = ask(MPI_Comm_rank, machine);
  machine_size_ = ask(MPI_Comm_size, machine);
  size_ = ask(MPI_Comm_size, MPI_COMM_WORLD);
  require_all_ranks(size_, stranger);
  team_.rank = ask(MPI_Comm_rank, MPI_COMM_WORLD);
  team_.gather = [size = size_](std::span<const std::uint64_t> own) {
    std::vector<std::uint64_t> all(own.size() * size);
    const auto count = static_cast<int>(own.size());
    MPI_Allgather(own.data(), count, MPI_UINT64_T, all.data(), count, MPI_UINT64_T, MPI_COMM_WORLD);
    return all;
  };
}

Cluster::~Cluster() {
  // Finalising waits for the others. A process that fails just exits, and mpirun ends them.
  if (was_launched() && std::uncaught_exceptions() == 0) MPI_Finalize();
}

#else

Cluster::Cluster() { require_all_ranks(1, "this ldpc_sim was built without MPI"); }

Cluster::~Cluster() = default;

#endif

std::string Cluster::from_leader(std::string text) const {
  text.resize(team_.gather(std::array{std::uint64_t{text.size()}}).front());
  std::vector<std::uint64_t> words(text.size() / sizeof(std::uint64_t) + 1);
  std::memcpy(words.data(), text.data(), text.size());
  std::memcpy(text.data(), team_.gather(words).data(), text.size());
  return text;
}

Execution Cluster::share_machine(Execution execution) const {
  if (machine_size_ == 1) return execution;
  if (execution.threads == 0) {
    const std::size_t share =
        static_cast<std::size_t>(sysconf(_SC_NPROCESSORS_ONLN)) / machine_size_;
    execution.threads = static_cast<int>(std::clamp<std::size_t>(share, 1, thread_count(0)));
  }
  const std::string family = execution.backend == "auto" ? "cuda" : execution.backend;
  if (family != "cuda" && family != "opencl") return execution;
  std::vector<DeviceInfo> gpus = devices();
  std::erase_if(gpus, [&](const DeviceInfo& device) {
    return !device.available || !device.backend.starts_with(family);
  });
  if (!gpus.empty()) execution.backend = gpus[machine_rank_ % gpus.size()].backend;
  return execution;
}

}  // namespace ldpc::app
