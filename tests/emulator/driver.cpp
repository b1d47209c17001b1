// The emulated CUDA driver. Device 0 is like an H100 with two multiprocessors, and device 1 like a
// T4, which lacks the instructions of kernels/ptx.h. Every command is done when its call returns.
// EMULATED_SM makes device 0 the only one, with that architecture.
#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <vector>

#include "emulator.hpp"

namespace {

constexpr int invalid_value = 1;
constexpr int out_of_memory = 2;
constexpr int launch_failed = 719;

std::atomic<long> calls_until_fault = -1;
std::atomic<std::size_t> largest_allocation = 1 << 30;
std::atomic<long> live_objects = 0;
std::atomic<long> loaded_modules = 0;
std::atomic<long> unawaited_copies = 0;

std::mutex memory_mutex;
std::map<const char*, std::vector<char>> memory;

/// Counts a call that can fail on a real device, and tells whether this one should.
bool faults() { return calls_until_fault >= 0 && calls_until_fault-- == 0; }

bool is_allocated(const void* address, std::size_t bytes) {
  const std::lock_guard lock(memory_mutex);
  const char* const start = static_cast<const char*>(address);
  const auto after = memory.upper_bound(start);
  if (after == memory.begin()) return false;
  const auto& [base, block] = *std::prev(after);
  return start + bytes <= base + block.size();
}

int copy(void* to, const void* from, std::size_t bytes, const void* on_device) {
  if (faults()) return launch_failed;
  if (bytes == 0) return 0;
  if (!is_allocated(on_device, bytes)) return invalid_value;
  std::memcpy(to, from, bytes);
  ++unawaited_copies;
  return 0;
}

int create_object(std::string** handle, const char* contents = "") {
  if (faults()) return out_of_memory;
  *handle = new std::string(contents);
  ++live_objects;
  return 0;
}

int destroy_object(std::string* handle) {
  delete handle;
  --live_objects;
  return 0;
}

int given_architecture() {
  const char* const text = std::getenv("EMULATED_SM");
  return text != nullptr ? std::stoi(text) : 0;
}

int architecture_of(int device) {
  return given_architecture() != 0 ? given_architecture() : device == 0 ? 90 : 75;
}

template <typename Value>
int answer(Value* place, Value value) {
  *place = value;
  return 0;
}

}  // namespace

extern "C" {

/// Makes one call fail after this many more, or none if negative. Returns what was left before.
long emulator_fail_after(long calls) { return calls_until_fault.exchange(calls); }
/// Makes every larger allocation fail.
long emulator_limit_memory(long bytes) {
  return static_cast<long>(largest_allocation.exchange(bytes));
}
/// Allocations, modules, streams and events.
long emulator_live_objects() { return live_objects; }
/// In all, so far.
long emulator_loaded_modules() { return loaded_modules; }
/// Since the last wait for any stream. On a real device they could still be under way.
long emulator_unawaited_copies() { return unawaited_copies; }

int cuInit(unsigned /*flags*/) { return faults() ? 100 : 0; }
int cuDriverGetVersion(int* version) { return answer(version, 13000); }

int cuGetErrorString(int status, const char** text) {
  return answer(text, status == out_of_memory ? "out of memory" : "emulated failure");
}

int cuDeviceGetCount(int* count) { return answer(count, given_architecture() != 0 ? 1 : 2); }
int cuDeviceGet(int* device, int index) { return answer(device, index); }

int cuDeviceGetName(char* name, int size, int device) {
  std::snprintf(name, size, "emulated sm_%d", architecture_of(device));
  return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
  if (attribute == 75) return answer(value, architecture_of(device) / 10);
  if (attribute == 76) return answer(value, architecture_of(device) % 10);
  const std::map<int, std::pair<int, int>> values = {
      {1, {1024, 1024}}, {16, {2, 1}}, {18, {0, 0}}, {81, {233472, 65536}}, {97, {232448, 65536}}};
  return answer(value, device == 0 ? values.at(attribute).first : values.at(attribute).second);
}

int cuDeviceTotalMem_v2(std::size_t* bytes, int /*device*/) {
  return answer(bytes, std::size_t{1} << 30);
}
int cuDevicePrimaryCtxRetain(void** context, int /*device*/) {
  return faults() ? out_of_memory : answer<void*>(context, &memory);
}
int cuCtxPushCurrent_v2(void* /*context*/) { return 0; }
int cuCtxPopCurrent_v2(void** /*context*/) { return 0; }

int cuMemAlloc_v2(void** address, std::size_t bytes) {
  if (faults() || bytes > largest_allocation) return out_of_memory;
  std::vector<char> garbage(bytes, 0x5b);
  *address = garbage.data();
  const std::lock_guard lock(memory_mutex);
  memory[static_cast<const char*>(*address)] = std::move(garbage);
  ++live_objects;
  return 0;
}

int cuMemFree_v2(void* address) {
  const std::lock_guard lock(memory_mutex);
  live_objects -= static_cast<long>(memory.erase(static_cast<const char*>(address)));
  return 0;
}

int cuMemHostAlloc(void** address, std::size_t bytes, unsigned /*flags*/) {
  return cuMemAlloc_v2(address, bytes);
}
int cuMemFreeHost(void* address) { return cuMemFree_v2(address); }

int cuPointerGetAttribute(void* /*value*/, int /*attribute*/, const void* address) {
  return is_allocated(address, 1) ? 0 : invalid_value;
}

int cuMemcpyHtoDAsync_v2(void* to, const void* from, std::size_t bytes, void* /*stream*/) {
  return copy(to, from, bytes, to);
}

int cuMemcpyDtoHAsync_v2(void* to, const void* from, std::size_t bytes, void* /*stream*/) {
  return copy(to, from, bytes, from);
}

int cuMemsetD8Async(void* to, unsigned char value, std::size_t bytes, void* /*stream*/) {
  return copy(to, std::vector(bytes, value).data(), bytes, to);
}

int cuModuleLoadData(std::string** module, const char* source) {
  constexpr int no_binary_for_gpu = 209;
  const std::string_view text = source;
  const bool fits = given_architecture() == 0 || text.starts_with("// compute_") ||
                    text.starts_with("// sm_" + std::to_string(given_architecture()) + '\n');
  if (!fits) return no_binary_for_gpu;
  ++loaded_modules;
  return create_object(module, std::strchr(source, '\n'));
}

int cuModuleUnload(std::string* module) { return destroy_object(module); }

int cuModuleGetFunction(emulator::Entry* entry, std::string* module, const char* name) {
  *entry = emulator::load_kernel(*module, name);
  return *entry != nullptr ? 0 : invalid_value;
}

int cuFuncGetAttribute(int* value, int attribute, void* /*function*/) {
  return answer(value, attribute == 0 ? 1024 : 0);
}

int cuFuncSetAttribute(void* /*function*/, int /*attribute*/, int /*value*/) { return 0; }

int cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, void* /*function*/, int /*threads*/,
                                                std::size_t /*shared*/) {
  return answer(blocks, 1);
}

int cuLaunchKernelEx(const unsigned* launch, emulator::Entry entry, void** arguments,
                     void** /*extra*/) {
  // A CUlaunchConfig starts with three sizes of the grid, three of a block, and its shared memory.
  const unsigned blocks = launch[0];
  const unsigned threads = launch[3];
  const unsigned shared_bytes = launch[6];
  if (blocks == 0 || threads == 0 || threads > 1024 || shared_bytes > 232448) return invalid_value;
  return !faults() && emulator::run_grid(entry, arguments, blocks, threads, shared_bytes)
             ? 0
             : launch_failed;
}

int cuStreamCreate(std::string** stream, unsigned /*flags*/) { return create_object(stream); }
int cuStreamDestroy_v2(std::string* stream) { return destroy_object(stream); }
int cuStreamSynchronize(void* /*stream*/) {
  if (faults()) return launch_failed;
  unawaited_copies = 0;
  return 0;
}

int cuStreamIsCapturing(void* /*stream*/, int* status) { return answer(status, 0); }
int cuStreamWaitEvent(void* /*stream*/, void* /*event*/, unsigned /*flags*/) { return 0; }
int cuEventCreate(std::string** event, unsigned /*flags*/) { return create_object(event); }
int cuEventDestroy_v2(std::string* event) { return destroy_object(event); }
int cuEventRecord(void* /*event*/, void* /*stream*/) { return 0; }
int cuEventSynchronize(void* event) { return cuStreamSynchronize(event); }
}
