#include "programs/shell.hpp"

namespace ldpc::test {
namespace {

using Commands = Shell;

TEST_F(Commands, ListCodesAndDevices) {
  EXPECT_EQ(output_of("ldpc codes | wc -l"), "337\n");
  EXPECT_EQ(output_of("ldpc codes CCSDS:TC"), "ccsds:tc128\nccsds:tc256\nccsds:tc512\n");
  EXPECT_EQ(output_of("ldpc devices | grep -c '^reference  *available'"), "1\n");
}

TEST_F(Commands, DescribeACode) {
  EXPECT_CONTAINS(output_of("ldpc info nr:bg1:z384 --json"),
                  R"("n":26112,"m":17664,"k":8448,"edges":121344,"punctured":768,"shortened":0,)"
                  R"("sent":25344,"circulant_size":384)");
  EXPECT_CONTAINS(output_of("ldpc info ft8"), "row_degrees     59 of 6, 24 of 7\n");
  // The last two columns are equal, and the third row is the sum of the others.
  write("a \"b\".csv", "1,1,0,0\n0,1,1,1\n1,0,1,1\n");
  const std::string json = output_of("ldpc info a*.csv --json --positions");
  EXPECT_CONTAINS(json, R"({"name":"a \"b\".csv","n":4,"m":3,"k":2,)");
  EXPECT_CONTAINS(json, R"("info_positions":[0,2])");
}

TEST_F(Commands, ConvertByExtension) {
  expect_warning("ldpc convert nr:bg2:z8 h.alist", "loses the puncturing of 16 bits");
  EXPECT_EQ(output_of("ldpc convert h.alist h.mtx; ldpc convert h.mtx h.qc; head -1 h.qc"),
            "52 42 8\n");
  output_of("tail -n +2 h.qc >base; ldpc convert base --z 8 again.alist; cmp h.alist again.alist");
  expect_error("ldpc convert ft8 h.qc", "cannot hold");
  EXPECT_EQ(read("h.qc").substr(0, 7), "52 42 8");
  expect_error("ldpc convert ft8 h.png", ".alist, .qc or .mtx");
}

TEST_F(Commands, RefuseBadUsageInOneLine) {
  expect_error("ldpc", "subcommand");
  expect_error("ldpc decoed ft8", "unexpected \"decoed\"");
  expect_error("ldpc info wifi:1994:1/2", "nearest is wifi:1944:1/2");
  expect_error("ldpc info missing.alist", "missing.alist: No such file");
  expect_error("ldpc decode ft8 -i missing", "missing: No such file");
  expect_error("ldpc decode ft8 -i .", "directory");
  expect_error("ldpc decode ft8 --iterations -1", "iterations");
  expect_error("ldpc decode ft8 --scale nan", "scale");
  expect_error("ldpc decode ft8 --scale 0,75", "--scale: expected a number");
  expect_error("ldpc decode ft8 --rule n-best --best 33", "best");
  expect_error("ldpc decode ft8 --status -", "same place");
  expect_error("ldpc decode ft8 --backend cuda:99", "ldpc: ", 3);
}

TEST_F(Commands, KernelPrintsTheExampleOfTheManualWithNoDevice) {
  const std::string source = output_of(
      "printf '0 1 -1 0 -1\\n2 -1 3 1 0\\n' > small.txt && ldpc kernel small.txt --z 4 --batch 1");
  EXPECT_CONTAINS(source, "FORWARD_POSTERIOR(3, 0)");
  EXPECT_CONTAINS(output_of("ldpc kernel ft8 --target sm_86"), "The table decoder for sm_86");
  expect_error("ldpc kernel ft8 --target sm_1", "sm_86");
}

TEST_F(Commands, ATuningFileGoesFromTuneToTheSimulator) {
  const std::string simulate = "ldpc_sim wifi:648:1/2 --ebn0 2 --max-frames 50 --json -";
  EXPECT_CONTAINS(output_of(simulate), R"("layers": "standard")");
  const std::string tuned =
      output_of("ldpc tune wifi:648:1/2 --iterations 3 --effort 0.01 -o t 2>log && " + simulate +
                " --tuning t --scale auto --iterations 1e1");
  EXPECT_EQ(tuned.find(R"("layers": "standard")"), std::string::npos);
  EXPECT_CONTAINS(tuned, R"("iterations": 10)");
  expect_error("ldpc info ft8 --tuning t", "it is for wifi:648:1/2");
}

}  // namespace
}  // namespace ldpc::test
