#include "ldpc/eigen.hpp"

#include <gtest/gtest.h>

#include "support/frames.hpp"

namespace ldpc {
namespace {

using Bytes = Eigen::Matrix<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic>;

TEST(Matrix, GivesItsCodeAndComesBack) {
  Eigen::SparseMatrix<int> h(2, 4);
  h.insert(0, 0) = h.insert(0, 2) = h.insert(1, 1) = h.insert(1, 2) = h.insert(1, 3) = 1;
  h.insert(0, 1) = 0;
  const Code code = eigen::to_code(h);
  EXPECT_EQ(code.rows(), (std::vector<std::vector<std::uint32_t>>{{0, 2}, {1, 2, 3}}));
  const Eigen::SparseMatrix<int> back = eigen::to_matrix(code);
  EXPECT_EQ(back.cols(), 4);
  EXPECT_EQ(back.nonZeros(), 5);
  EXPECT_EQ(eigen::to_code(back).rows(), code.rows());

  h.coeffRef(1, 3) = 2;
  EXPECT_THROW(eigen::to_code(h), InputError);
}

class Batch : public testing::Test {
 protected:
  static constexpr int frames = 5, sent = 648, bytes = 41;
  Code code = Code::named("wifi:648:1/2");
  Decoder decoder{code, {}, {.backend = "cpu"}};
  test::NoisyFrames noisy = test::noisy_frames(code, frames, 3.5);
  Eigen::MatrixXf llrs = Eigen::MatrixXf::Map(noisy.llrs.data(), sent, frames);
  Bytes bits = Bytes::Zero(bytes, frames);

  std::vector<std::uint8_t> decoded() { return {bits.data(), bits.data() + bits.size()}; }
};

TEST_F(Batch, DecodesColumnsInBlocks) {
  std::vector<FrameStatus> status(2);
  eigen::decode(decoder, llrs.leftCols(2), bits.leftCols(2), status);
  eigen::decode(decoder, llrs.rightCols(3), bits.rightCols(3));
  EXPECT_EQ(decoded(), noisy.messages);
  EXPECT_TRUE(status[1].converged);
}

TEST_F(Batch, DecodesRowsOfHalves) {
  using Rows = Eigen::Matrix<Eigen::half, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const Rows rows = llrs.transpose().cast<Eigen::half>();
  eigen::decode(decoder, rows, bits);
  EXPECT_EQ(decoded(), noisy.messages);
}

TEST_F(Batch, GivesPosteriors) {
  Decoder soft(code, {.output = Output::llr}, {.backend = "cpu"});
  Eigen::MatrixXf posteriors(sent, frames);
  eigen::decode(soft, llrs, posteriors);
  for (int bit = 0; bit < 324; ++bit) {
    ASSERT_EQ(posteriors(bit, 0) < 0, test::bit_at(noisy.messages, bit));
  }
}

TEST_F(Batch, RefusesFramesThatAreAcrossOrApart) {
  EXPECT_THROW(eigen::decode(decoder, Eigen::MatrixXf(frames, sent), bits), InputError);
  const Eigen::MatrixXf padded(sent + 1, frames);
  EXPECT_THROW(eigen::decode(decoder, padded.topRows(sent), bits), InputError);
}

}  // namespace
}  // namespace ldpc
