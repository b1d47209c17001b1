#include "programs/shell.hpp"
#include "support/test_data.hpp"

namespace ldpc::test {
namespace {

class Captures : public Shell {
 protected:
  std::string capture(const std::string& file) {
    return read(std::filesystem::absolute(data_folder() / "captures" / file));
  }

  /// Decodes a capture times `gain`, and counts the frames that converge to the known answer.
  int recovered(const std::string& name, const std::string& flags = "", float gain = 1) {
    auto llrs = values_of<float>(capture(name + ".f32"));
    for (float& llr : llrs) llr *= gain;
    write("in", bytes_of(llrs));
    const std::string code = name == "ft8" ? name : "\"$DATA\"/captures/" + name + "_*.alist";
    const auto words = rows_of(
        output_of("echo; ldpc decode " + code + " -i in --bit-format hex --status s " + flags));
    const auto status = rows_of(read("s"));
    const auto answers = rows_of(capture(name + ".tsv"));
    EXPECT_EQ(words.size(), answers.size());
    int count = 0;
    for (std::size_t i = 0; i < words.size(); ++i) {
      count += status.at(i)[1] == "1" && words[i][0] == answers.at(i)[1] ? 1 : 0;
    }
    return count;
  }

  /// The words and statuses of the last run.
  std::string results() { return read(".out") + read("s"); }
};

TEST_F(Captures, DefaultsRecoverThemAtAnyScaleAsTheReferenceDoes) {
  SKIP_WITHOUT_TEST_DATA();
  for (const auto& [name, least] : {std::pair{"ft8", 970}, {"freedv700d", 216}, {"datac1", 9}}) {
    const int count = recovered(name);
    EXPECT_GE(count, least) << name;
    RecordProperty(name, count);
    const std::string by_default = results();
    recovered(name, "--backend reference");
    EXPECT_TRUE(results() == by_default) << name;
    for (const float gain : {0.01F, 100.0F}) {
      EXPECT_NEAR(recovered(name, "", gain), count, 0.02 * count) << name << " times " << gain;
    }
  }
}

TEST_F(Captures, OutliersHarmNoArithmetic) {
  SKIP_WITHOUT_TEST_DATA();
  EXPECT_EQ(recovered("freedv700d", "--arithmetic i8"), 216);
  EXPECT_EQ(recovered("freedv700d", "--arithmetic f32"), 216);
}

TEST_F(Captures, TheOtherSignIsAFlagAndGetsAHint) {
  SKIP_WITHOUT_TEST_DATA();
  recovered("ft8");
  const std::string as_recorded = results();
  EXPECT_EQ(read(".err").find("warning"), std::string::npos);
  recovered("ft8", "--positive-is-one", -1);
  EXPECT_TRUE(results() == as_recorded);
  expect_warning("ldpc decode ft8 -i in", "the sign may be wrong");
}

}  // namespace
}  // namespace ldpc::test
