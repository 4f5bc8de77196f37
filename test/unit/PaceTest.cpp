//===- PaceTest.cpp - A loop's mean pace ----------------------------------===//

#include "tools/report/Pace.h"

#include <gmock/gmock.h>

using namespace loopreport::report;
using testing::DoubleEq;
using testing::Optional;

namespace {

TEST(Pace, WeighsEachTraceByThePartOfTheRunAroundIt) {
  // The parts are 0 to 2, 2 to 6 and 6 to 10; the loop has half of the second.
  EXPECT_THAT(
      meanPace({{1, 1, 0.003, 100}, {3, 0.5, 0.003, 104}, {9, 1, 0.003, 110}},
               {1, 3, 9}, 10),
      Optional(DoubleEq((2 * 100 + 2 * 104 + 4 * 110) / 8.0)));
}

TEST(Pace, LeavesOutThePartsWhereOtherCodeWasTraced) {
  EXPECT_THAT(meanPace({{1, 1, 0.003, 100}, {3, 1, 0.003, 106}}, {1, 3, 9}, 10),
              Optional(DoubleEq((2 * 100 + 4 * 106) / 6.0)));
}

TEST(Pace, IsUnknownWithTooLittleEvidence) {
  EXPECT_TRUE(meanPace({{6, 1, 0.003, 100}}, {6}, 10));
  EXPECT_FALSE(meanPace({{6, 1, 0.001, 100}}, {6}, 10));
  EXPECT_FALSE(meanPace({{4, 1, 0.003, 100}}, {4}, 10));
  EXPECT_FALSE(meanPace({{1, 1, 0.003, 100}, {6, 1, 0.003, 200}}, {1, 6}, 10));
  EXPECT_FALSE(meanPace({}, {6}, 10));
}

} // namespace
