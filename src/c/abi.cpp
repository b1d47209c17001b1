#include "c/abi.hpp"

#include <cstdio>
#include <new>

namespace ldpc::c {
namespace {

// Of a fixed size, so that reporting a lack of memory needs none.
thread_local char last_error[1024];

ldpc_result fail(ldpc_result result, const char* message) {
  std::snprintf(last_error, sizeof last_error, "%s", message);
  return result;
}

}  // namespace

ldpc_result record_exception() noexcept {
  try {
    throw;
  } catch (const InputError& error) {
    return fail(LDPC_ERROR_INPUT, error.what());
  } catch (const BackendError& error) {
    return fail(LDPC_ERROR_BACKEND, error.what());
  } catch (const QueueFull& error) {
    return fail(LDPC_ERROR_QUEUE_FULL, error.what());
  } catch (const std::bad_alloc&) {
    return fail(LDPC_ERROR_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return fail(LDPC_ERROR_INTERNAL, error.what());
  } catch (...) {
    return fail(LDPC_ERROR_INTERNAL, "unknown error");
  }
}

}  // namespace ldpc::c

const char* ldpc_version() { return LDPC_VERSION; }
const char* ldpc_last_error() { return ldpc::c::last_error; }
