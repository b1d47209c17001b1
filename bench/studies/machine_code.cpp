#include "studies/machine_code.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <memory>
#include <vector>

namespace ldpc::bench {
namespace {

/// The lines of cuobjdump's listing, or none if it cannot run.
std::vector<std::string> disassemble(const std::string& cubin) {
  const std::shared_ptr<FILE> file(std::tmpfile(), [](FILE* open) {
    if (open != nullptr) std::fclose(open);
  });
  if (!file || std::fwrite(cubin.data(), 1, cubin.size(), file.get()) != cubin.size()) return {};
  std::fflush(file.get());
  const std::string command = fmt::format("cuobjdump -res-usage -sass /proc/{}/fd/{} 2>/dev/null",
                                          getpid(), fileno(file.get()));
  FILE* const listing = popen(command.c_str(), "r");
  if (listing == nullptr) return {};
  std::vector<std::string> lines;
  for (char line[512]; std::fgets(line, sizeof(line), listing) != nullptr;)
    lines.emplace_back(line);
  return pclose(listing) == 0 ? lines : std::vector<std::string>();
}

struct Instruction {
  std::size_t address = 0;
  std::string text;

  [[nodiscard]] bool has(const char* part) const { return text.find(part) != std::string::npos; }
  [[nodiscard]] bool is_branch() const { return has(" BRA"); }
  [[nodiscard]] std::size_t target() const {
    return std::stoul(text.substr(text.rfind("0x")), nullptr, 16);
  }
};

}  // namespace

std::optional<MachineCode> inspect_cubin(const std::string& cubin) {
  MachineCode found;
  std::vector<Instruction> since_last_loop;
  for (const std::string& line : disassemble(cubin)) {
    std::sscanf(line.c_str(), " REG:%zu", &found.registers);
    Instruction instruction{.text = line.substr(0, line.find(';'))};
    if (instruction.text == line ||
        std::sscanf(line.c_str(), " /*%zx*/", &instruction.address) != 1)
      continue;
    since_last_loop.push_back(instruction);
    if (!instruction.is_branch() || instruction.target() >= instruction.address) continue;

    const std::size_t start = instruction.target();
    const bool holds_no_loop = start >= since_last_loop.front().address;
    std::erase_if(since_last_loop, [&](const Instruction& one) { return one.address < start; });
    if (holds_no_loop && since_last_loop.size() > found.loop_instructions) {
      found = {.loop_instructions = since_last_loop.size(), .registers = found.registers};
      since_last_loop.pop_back();
      for (const Instruction& one : since_last_loop) {
        found.loop_branches += one.is_branch() ? 1 : 0;
        found.loop_spills += one.has(" LDL") || one.has(" STL") ? 1 : 0;
      }
    }
    since_last_loop.clear();
  }
  return found.loop_instructions > 0 ? std::optional(found) : std::nullopt;
}

}  // namespace ldpc::bench
