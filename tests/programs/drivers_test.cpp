// Drivers and compilers as users have them, on the stand-ins of tests/emulator.
#include <random>

#include "link/link_support.hpp"
#include "link/nr_support.hpp"
#include "programs/shell.hpp"

namespace ldpc::test {
namespace {

class Drivers : public Shell {
 protected:
  /// Writes the file `in`, and returns the message that it holds.
  std::string send(const std::string& encoder, std::size_t bits) {
    std::string message = bytes_of(random_packed_bits(bits, random_));
    write("message", message);
    const auto coded = values_of<std::uint8_t>(output_of(encoder + " -i message"));
    write("in", bytes_of(received(coded, 8 * coded.size(), 4, random_)));
    return message;
  }

  /// The start of a script, for a machine with this card and these compilers.
  static std::string machine(int card, const std::string& nvrtc_13, const std::string& nvrtc_12) {
    return "E=$PROGRAMS/../tests/emulator; export LD_LIBRARY_PATH=$E CUDA_HOME=$PWD/toolkit "
           "OCL_ICD_VENDORS=/dev/null OCL_ICD_FILENAMES= LDPC_CACHE_DIR=$PWD/cache EMULATED_SM=" +
           std::to_string(card) + " EMULATED_NVRTC_13='" + nvrtc_13 + "' EMULATED_NVRTC_12='" +
           nvrtc_12 + "'\n";
  }

  void expect_cuda_to_decode(const std::string& setup) {
    const std::string message = send("ldpc encode ccsds:tc128", 64);
    EXPECT_EQ(output_of(setup + "\nldpc decode ccsds:tc128 --backend cuda -i in"), message)
        << setup;
  }

  static constexpr const char* with_12 = "LD_LIBRARY_PATH+=:$E/cuda12\n";

 private:
  std::mt19937 random_;
};

TEST_F(Drivers, AnOldCardTakesTheCompilerThatStillKnowsIt) {
  expect_cuda_to_decode(machine(70, "75 90 120", "70 75 90") + with_12);
}

TEST_F(Drivers, ACardNewerThanEveryCompilerGetsPtx) {
  expect_cuda_to_decode(machine(120, "", "70 75 90") + with_12);
}

TEST_F(Drivers, ACardThatNoCompilerKnowsIsReportedAndAutoSaysWhy) {
  const std::string setup = machine(37, "75 90", "");
  const std::string listed = output_of(setup + "ldpc devices | grep ^cuda");
  EXPECT_CONTAINS(listed, "unavailable");
  EXPECT_CONTAINS(listed, "cannot compile for sm_37; install CUDA 12");
  expect_error(setup + "ldpc decode ft8 --backend cuda", "cannot compile for sm_37", 3);
  expect_warning(setup + "ldpc_sim nr:bg1:z384 --ebn0 -5",
                 "on the CPU, not on cuda:0 (emulated sm_37): NVRTC");
}

// No real compiler knows this card, and the builtins lie only beside the one that does.
TEST_F(Drivers, ACompilerFromPipOrOneThatIsLoadedIsFoundWithItsBuiltins) {
  const std::string setup = machine(37, "", "37") + R"(
    pip=$PWD/venv/lib/python3.11/site-packages/nvidia/cuda_nvrtc/lib
    rm -rf cache; mkdir -p driver $pip
    cp $E/libcuda.so.1 driver
    cp $E/cuda12/libnvrtc.so.12 $E/libnvrtc-builtins.so.0.0 $pip
    LD_LIBRARY_PATH=$PWD/driver
  )";
  expect_cuda_to_decode(setup + "export VIRTUAL_ENV=$PWD/venv");
  expect_cuda_to_decode(setup + "export LD_PRELOAD=$pip/libnvrtc.so.12");
}

class OpenClDrivers : public Drivers {
 protected:
  void SetUp() override {
    if (run(layer + "ldpc devices | grep quirky").status != 0)
      GTEST_SKIP() << "no OpenCL with layers";
  }

  const std::string layer =
      "export OPENCL_LAYERS=$PROGRAMS/../tests/emulator/libopencl_quirks.so "
      "LDPC_CACHE_DIR=$PWD/cache "
      "POCL_WORK_GROUP_SPECIALIZATION=0\n";
};

TEST_F(OpenClDrivers, AKernelThatAllowsFewThreadsIsDesignedAgain) {
  const std::string message = send("ldpc encode nr:bg2:z256:r4", 2560);
  EXPECT_EQ(output_of(layer + "ldpc decode nr:bg2:z256:r4 --backend opencl --no-second-try -i in"),
            message);
}

TEST_F(OpenClDrivers, SlowKernelOfA5gSlotIsToo) {
  const std::string block = " --payload-bits 1000 --rate-1024 500 --coded-bits 2000 --qm 2";
  const std::string message = send("ldpc nr-encode" + block, 1000);
  EXPECT_EQ(output_of(layer + "ldpc nr-decode --backend opencl --no-second-try -i in" + block),
            message);
}

TEST_F(OpenClDrivers, AmdRunsBlocksOfMoreThan256Threads) {
  const std::string message = send("ldpc encode nr:bg2:z384:r4", 3840);
  const Outcome outcome = run(layer + R"(ulimit -s 262144
    OPENCL_QUIRK=amd ldpc decode nr:bg2:z384:r4 --backend opencl --no-second-try -i <(cat in))");
  EXPECT_EQ(outcome.out, message) << outcome.err;
  EXPECT_CONTAINS(outcome.err, "launch of 384 threads");
}

}  // namespace
}  // namespace ldpc::test
