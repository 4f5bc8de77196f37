//===- BinaryTest.cpp - Tags and call targets -----------------------------===//
//
// The parts of reading a binary that need no file.
//
//===----------------------------------------------------------------------===//

#include "tools/binary/Tags.h"
#include "tools/machine/Architecture.h"

#include <gmock/gmock.h>

using namespace loopreport::binary;
namespace machine = loopreport::machine;
using testing::ElementsAre;
using testing::FieldsAre;

TEST(Tags, UntaggedRowsGoWithTheNextExceptAtTheEnds) {
  std::vector<TagRow> Rows = {{100, 0}, {110, 2}, {120, 0},
                              {130, 3}, {140, 3}, {150, 0}};
  EXPECT_THAT(tagRanges(Rows, 100, 160, 7),
              ElementsAre(FieldsAre(100, 110, 7, 1), FieldsAre(110, 120, 7, 2),
                          FieldsAre(120, 160, 7, 3)));
}

TEST(Tags, MergedRowsGoWithTheNeighbourThatHasTheirLine) {
  loopreport::facts::Function Facts;
  for (auto [Tag, First, Last] : {std::tuple(2U, 10U, 30U), {3U, 15U, 20U}}) {
    auto &Loop = Facts.Loops.emplace_back();
    Loop.Regions.push_back({0, First, Last});
    Loop.Versions.emplace_back().Tag = Tag;
  }
  std::vector<TagRow> Rows = {{100, 3, 16}, {110, 0, 17}, {120, 0, 25},
                              {130, 2, 26}, {140, 0, 40}, {150, 1, 41}};
  tagMergedRows(Rows, Facts);
  EXPECT_THAT(tagRanges(Rows, 100, 160, 0),
              ElementsAre(FieldsAre(100, 120, 0, 3), FieldsAre(120, 140, 0, 2),
                          FieldsAre(140, 160, 0, 1)));
}

TEST(Tags, OnlyTheLastRowAtAnAddressCounts) {
  std::vector<TagRow> Rows = {{100, 5}, {100, 2}};
  EXPECT_THAT(tagRanges(Rows, 100, 110, 0),
              ElementsAre(FieldsAre(100, 110, 0, 2)));
}

TEST(Tags, ATableWithoutTagsCoversNothing) {
  std::vector<TagRow> Rows = {{100, 0}, {110, 0}};
  EXPECT_TRUE(tagRanges(Rows, 100, 120, 0).empty());
}

TEST(Ranges, HoldTheirStartButNotTheirEnd) {
  std::vector<TagRange> Ranges = {{10, 20, 0, 1}, {30, 40, 0, 2}};
  EXPECT_EQ(rangeAt(Ranges, 9), nullptr);
  EXPECT_EQ(rangeAt(Ranges, 10), Ranges.data());
  EXPECT_EQ(rangeAt(Ranges, 20), nullptr);
  EXPECT_EQ(rangeAt(Ranges, 39), &Ranges[1]);
}

TEST(X86, FindsTheTargetOfACall) {
  const machine::Architecture &X86 = machine::x86Architecture();
  EXPECT_EQ(X86.callBefore("\x90\xe8\xf0\xff\xff\xff", 0x100), 0xf0U);
  EXPECT_EQ(X86.callBefore("\xff\x15\x01\x01\x01\x01", 0x100), 0x01010201U);
  EXPECT_FALSE(X86.callBefore("\x90\x90\x90\x90\xff\xd0", 0x100));
  EXPECT_FALSE(X86.callBefore("\xe8\x01", 0x100));
}

TEST(X86, FindsTheSlotOfAStub) {
  const machine::Architecture &X86 = machine::x86Architecture();
  EXPECT_EQ(X86.stubSlot("\xff\x25\x01\x01\x01\x01", 0), 0x01010101U + 6);
  EXPECT_EQ(X86.stubSlot("\xf3\x0f\x1e\xfa\xf2\xff\x25\x01\x01\x01\x01", 0),
            0x01010101U + 11);
  EXPECT_FALSE(X86.stubSlot("\xff\x25\x01", 0));
}
