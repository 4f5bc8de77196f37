// One GoogleTest case, which ends the way the variable OUTCOME says.

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

TEST(Suite, Case) {
  const char *Outcome = std::getenv("OUTCOME");
  ASSERT_NE(Outcome, nullptr);
  if (std::string(Outcome) == "skip")
    GTEST_SKIP();
  if (std::string(Outcome) == "quit")
    std::exit(0);
  EXPECT_STREQ(Outcome, "pass");
}
