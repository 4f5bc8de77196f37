//===- RoundsTest.cpp - The order of repeated runs ------------------------===//

#include "tools/launch/Rounds.h"

#include <gmock/gmock.h>

#include <set>

using namespace llvm;
using namespace loopreport::launch;

namespace {

/// The subjects in the order that they ran, with a `|` after each round.
std::string traceOf(RunOrder Order, const std::vector<Round<char>> &Plans,
                    char Fails = 0) {
  std::string Trace;
  Error Failure = runRounds<char>(
      Order,
      [&](size_t Number) {
        return Number < Plans.size() ? Plans[Number] : Round<char>();
      },
      [&](char Subject, size_t) -> Error {
        Trace += Subject;
        if (Subject == Fails)
          return createStringError(" failed");
        return Error::success();
      },
      [&] { Trace += '|'; });
  return Trace + toString(std::move(Failure));
}

TEST(Rounds, FollowEachPlanUntilOneHasNoSubject) {
  EXPECT_EQ(traceOf(RunOrder::AsPlanned,
                    {{{'a', 'b'}, {'c'}}, {{}, {'b'}}, {{}}, {{'d'}}}),
            "abc|b|");
}

TEST(Rounds, EndAtTheFirstFailure) {
  EXPECT_EQ(
      traceOf(RunOrder::AsPlanned, {{{'a'}}, {{'a', 'b', 'c'}}, {{'a'}}}, 'b'),
      "a|ab failed");
}

// Two blocks of two have 2 x 2 x 2 orders. 300 rounds miss one of those with a
// probability under 8 x (7/8)^300, which is 3e-17.
TEST(Rounds, ShuffleBlocksAndKeepEachTogether) {
  std::string Trace =
      traceOf(RunOrder::Shuffled,
              std::vector<Round<char>>(300, {{'a', 'b'}, {'c', 'd'}}));
  std::set<std::string> Orders;
  for (size_t Start = 0; Start < Trace.size(); Start += 5)
    Orders.insert(Trace.substr(Start, 4));
  EXPECT_THAT(Orders, testing::ElementsAre("abcd", "abdc", "bacd", "badc",
                                           "cdab", "cdba", "dcab", "dcba"));
}

} // namespace
