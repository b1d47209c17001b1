#include "gpu/runtime/opencl/opencl.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

#include "gpu/runtime/opencl/builder.hpp"

namespace ldpc::opencl {
namespace {

/// Of every platform, GPUs first. Some drivers cannot start on two threads at once.
const std::vector<void*>& all_devices() {
  static const std::vector<void*> all = [] {
    const Loader& cl = loader();
    std::array<void*, 64> platforms = {};
    unsigned platform_count = 0;
    cl.platforms.unchecked(platforms.size(), platforms.data(), &platform_count);
    std::vector<void*> devices;
    for (std::size_t i = 0; i < std::min<std::size_t>(platform_count, platforms.size()); ++i) {
      std::array<void*, 64> found = {};
      unsigned count = 0;
      cl.devices.unchecked(platforms[i], type_all, found.size(), found.data(), &count);
      devices.insert(devices.end(), found.begin(),
                     found.begin() + std::min<std::size_t>(count, found.size()));
    }
    std::stable_partition(devices.begin(), devices.end(), [&](void* device) {
      return (ask<Loader::Flags>(cl.device_info, device, device_type) & type_gpu) != 0;
    });
    return devices;
  }();
  return all;
}

/// One for each device and never released, like CUDA's primary context: it is slow to start.
void* context_of(void* device) {
  static std::mutex mutex;
  static std::map<void*, void*> contexts;
  const std::lock_guard lock(mutex);
  void*& context = contexts[device];
  if (context == nullptr) {
    context = create("context", loader().create_context, nullptr, 1, &device, nullptr, nullptr);
  }
  return context;
}

gpu::Limits limits_of(void* device) {
  const Loader::Query& info = loader().device_info;
  gpu::Limits limits{.name = ask<std::string>(info, device, device_name),
                     .is_gpu = (ask<Loader::Flags>(info, device, device_type) & type_cpu) == 0,
                     .is_discrete = ask<unsigned>(info, device, device_shares_host_memory) == 0,
                     .units = ask<unsigned>(info, device, device_compute_units),
                     .threads_per_block = std::min<std::size_t>(
                         ask<std::size_t>(info, device, device_max_work_group), 1024),
                     .largest_buffer = ask<std::uint64_t>(info, device, device_max_allocation)};
  // Compilers keep a few bytes for themselves.
  limits.shared_bytes_per_unit = ask<std::uint64_t>(info, device, device_local_memory);
  limits.shared_bytes_per_block = limits.shared_bytes_per_unit - 64;
  if (ask<std::string>(info, device, device_extensions).find("cl_nv_device_attribute_query") !=
      std::string::npos) {
    limits.nvidia_architecture =
        static_cast<int>(10 * ask<unsigned>(info, device, device_nvidia_major) +
                         ask<unsigned>(info, device, device_nvidia_minor));
    // OpenCL shows only what one block may have.
    limits.shared_bytes_per_unit = (limits.nvidia_architecture >= 80 ? 100 : 64) << 10;
  }
  return limits;
}

class OpenClKernel final : public gpu::Kernel {
 public:
  OpenClKernel(void* program, const std::string& entry, void* device, bool is_nvidia)
      : handle_(owned(create("kernel", loader().create_kernel, program, entry.c_str()),
                      loader().release_kernel)),
        max_threads_(
            ask<std::size_t>(loader().kernel_info, handle(), device, kernel_max_work_group)) {
    // NVIDIA reports 256 for every kernel, but compiles one with a required size to fit.
    const auto required = ask<std::array<std::size_t, 3>>(loader().kernel_info, handle(), device,
                                                          kernel_required_work_group);
    if (is_nvidia) max_threads_ = std::max(max_threads_, required[0]);
  }

  [[nodiscard]] void* handle() const { return handle_.get(); }
  [[nodiscard]] std::size_t max_threads() const override { return max_threads_; }
  /// OpenCL cannot tell. Blocks that are not resident only start later.
  [[nodiscard]] std::size_t resident_blocks(const gpu::Grid& grid) const override {
    return std::clamp<std::size_t>(2048 / grid.threads, 1, 16);
  }

 private:
  std::shared_ptr<void> handle_;
  std::size_t max_threads_;
};

std::shared_ptr<void> make_command_queue(void* context, void* device) {
  return owned(create("queue", loader().create_queue, context, device, 0), loader().release_queue);
}

class OpenClQueue final : public gpu::Queue {
 public:
  OpenClQueue(void* context, void* device) : queue_(make_command_queue(context, device)) {}

  void upload(gpu::Pointer to, const void* from, std::size_t bytes, std::size_t offset) override {
    if (bytes == 0) return;
    loader().upload(queue_.get(), to.handle, 0, offset, bytes, from, 0, nullptr, nullptr);
  }

  void download(void* to, gpu::Pointer from, std::size_t bytes, std::size_t offset) override {
    if (bytes == 0) return;
    loader().download(queue_.get(), from.handle, 0, offset, bytes, to, 0, nullptr, nullptr);
  }

  void clear(gpu::Pointer memory, std::size_t bytes) override {
    if (bytes == 0) return;
    const char zero = 0;
    loader().fill(queue_.get(), memory.handle, &zero, 1, 0, bytes, 0, nullptr, nullptr);
  }

  void launch(gpu::Kernel& kernel, const gpu::Grid& grid,
              std::initializer_list<gpu::Argument> arguments) override {
    const Loader& cl = loader();
    void* const handle = static_cast<OpenClKernel&>(kernel).handle();
    unsigned index = 0;
    for (const gpu::Argument& argument : arguments) {
      cl.set_argument(handle, index++, argument.size, argument.bytes());
    }
    if (grid.shared_bytes > 0) cl.set_argument(handle, index, grid.shared_bytes, nullptr);
    const std::size_t total = grid.blocks * grid.threads;
    cl.launch(queue_.get(), handle, 1, nullptr, &total, &grid.threads, 0, nullptr, nullptr);
    cl.flush(queue_.get());
  }

  void follow(gpu::Queue& other) override {
    const Loader& cl = loader();
    void* const earlier = static_cast<OpenClQueue&>(other).queue_.get();
    void* event = nullptr;
    cl.mark(earlier, 0, nullptr, &event);
    const std::shared_ptr<void> owner = owned(event, cl.release_event);
    cl.flush(earlier);
    cl.follow(queue_.get(), 1, &event, nullptr);
  }

  void wait() override { loader().finish(queue_.get()); }

 private:
  std::shared_ptr<void> queue_;
};

class OpenClDevice final : public gpu::Device {
 public:
  explicit OpenClDevice(std::size_t index)
      : index_(index),
        device_(all_devices().at(index)),
        context_(context_of(device_)),
        limits_(limits_of(device_)),
        builder_(context_, device_, is_nvidia()) {}

  [[nodiscard]] std::string backend() const override { return fmt::format("opencl:{}", index_); }
  [[nodiscard]] const gpu::Limits& limits() const override { return limits_; }

  gpu::Buffer allocate(std::size_t bytes) override {
    return {make_buffer(memory_read_write, bytes)};
  }

  std::shared_ptr<void> allocate_pinned(std::size_t bytes) override {
    const auto buffer = make_buffer(memory_read_write | memory_on_host, bytes);
    const auto queue = make_command_queue(context_, device_);
    return {create("mapping", loader().map, queue.get(), buffer.get(), 1, map_read_write, 0,
                   std::max<std::size_t>(bytes, 1), 0, nullptr, nullptr),
            [buffer, queue](void* mapped) {
              loader().unmap.unchecked(queue.get(), buffer.get(), mapped, 0, nullptr, nullptr);
              loader().finish.unchecked(queue.get());
            }};
  }

  std::unique_ptr<gpu::Kernel> compile(const gpu::Source& source,
                                       const std::string& entry) override {
    return std::make_unique<OpenClKernel>(builder_.build(source).get(), entry, device_,
                                          is_nvidia());
  }

  [[nodiscard]] bool is_cached(const gpu::Source& source) const override {
    return builder_.is_cached(source);
  }

  std::unique_ptr<gpu::Queue> make_queue() override {
    return std::make_unique<OpenClQueue>(context_, device_);
  }

  void on_stream(void* /*stream*/, std::initializer_list<const void*> /*pointers*/,
                 const std::function<void(gpu::Queue&)>& /*enqueue*/) override {
    throw BackendError("device pointers need the cuda back end, but this decoder uses " +
                       backend());
  }

  void wait_for_streams() override {}

 private:
  [[nodiscard]] bool is_nvidia() const { return limits_.nvidia_architecture > 0; }

  [[nodiscard]] std::shared_ptr<void> make_buffer(Loader::Flags flags, std::size_t bytes) const {
    return owned(create("buffer", loader().create_buffer, context_, flags,
                        std::max<std::size_t>(bytes, 1), nullptr),
                 loader().release_buffer);
  }

  std::size_t index_;
  void* device_;
  void* context_;
  gpu::Limits limits_;
  ProgramBuilder builder_;
};

}  // namespace

std::vector<gpu::Limits> list_devices() {
  if (all_devices().empty()) throw BackendError("no OpenCL driver with a device is installed");
  std::vector<gpu::Limits> all;
  for (void* const device : all_devices()) all.push_back(limits_of(device));
  return all;
}

std::shared_ptr<gpu::Device> open_device(std::size_t index) {
  return std::make_shared<OpenClDevice>(index);
}

}  // namespace ldpc::opencl
