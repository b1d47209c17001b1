#pragma once

#include <gtest/gtest.h>

#include <filesystem>

namespace ldpc::test {

/// The folder of outside test data: LDPC_TEST_DATA, or `shared` beside the checkout.
std::filesystem::path data_folder();

/// Files that earlier releases wrote, in tests/stored.
std::filesystem::path stored_folder();

}  // namespace ldpc::test

#define SKIP_WITHOUT_TEST_DATA()                           \
  if (!std::filesystem::exists(ldpc::test::data_folder())) \
  GTEST_SKIP() << "no test data at " << ldpc::test::data_folder()
