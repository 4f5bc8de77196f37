//===- BinaryTest.cpp - Tags, call targets and streams --------------------===//
//
// The parts of reading a binary that need no file.
//
//===----------------------------------------------------------------------===//

#include "tools/binary/ModuleImage.h"
#include "tools/binary/Tags.h"
#include "tools/machine/Architecture.h"
#include "tools/machine/Function.h"

#include <gmock/gmock.h>
#include <link.h>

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

namespace {

/// One function at address 0, and globals at 0x1000 and 0x2000.
struct BareCode : machine::Image {
  explicit BareCode(llvm::ArrayRef<uint8_t> Code) : Code(Code) {}

  llvm::ArrayRef<uint8_t> bytesAt(uint64_t Address) const override {
    return Code.drop_front(std::min<uint64_t>(Address, Code.size()));
  }
  std::optional<uint64_t> pointerAt(uint64_t) const override { return {}; }
  bool isConstant(uint64_t) const override { return false; }
  bool isCounter(uint64_t) const override { return false; }
  std::optional<machine::Global> globalAround(uint64_t Address) const override {
    if (Address < 0x1000 || Address >= 0x3000)
      return {};
    return Address < 0x2000 ? machine::Global{"First", 0x1000}
                            : machine::Global{"Second", 0x2000};
  }
  std::optional<machine::Global> globalInSlot(uint64_t) const override {
    return {};
  }
  bool isAttach(uint64_t) const override { return false; }
  std::string calleeName(uint64_t) const override { return {}; }
  llvm::ArrayRef<uint8_t> functionAt(uint64_t) const override { return {}; }
  bool isKnownNotToReturn(uint64_t) const override { return false; }

  llvm::ArrayRef<uint8_t> Code;
};

} // namespace

TEST(Streams, EveryAccessHasItsStepInTheOuterLoop) {
  // Out[I] = In[I][J] + *Bias, for rows of 100 doubles.
  static constexpr uint8_t Bytes[] = {
      0x90,                         // nop, since no branch can go to address 0
      0x48, 0x89, 0xf8,             // outer: mov %rdi,%rax
      0x48, 0x89, 0xf2,             // mov %rsi,%rdx
      0xb9, 0x64, 0x00, 0x00, 0x00, // mov $0x64,%ecx
      0xf2, 0x0f, 0x10, 0x00,       // inner: movsd (%rax),%xmm0
      0xf2, 0x41, 0x0f, 0x58, 0x00, // addsd (%r8),%xmm0
      0xf2, 0x0f, 0x11, 0x02,       // movsd %xmm0,(%rdx)
      0x48, 0x05, 0x20, 0x03, 0x00, 0x00, // add $0x320,%rax
      0x48, 0x83, 0xc2, 0x08,             // add $0x8,%rdx
      0xff, 0xc9,                         // dec %ecx
      0x75, 0xe5,                         // jne inner
      0x48, 0x83, 0xc7, 0x08,             // add $0x8,%rdi
      0x41, 0xff, 0xc9,                   // dec %r9d
      0x75, 0xd1,                         // jne outer
      0xc3,                               // ret
  };
  BareCode Image(Bytes);
  auto Decoder =
      machine::Architecture::of(llvm::Triple::x86_64)->createDecoder();
  machine::Callees Called(*Decoder, Image);
  machine::Function Nest(*Decoder, Image, Called, {0, std::size(Bytes)});
  ASSERT_EQ(Nest.numLoops(), 2U);

  using enum loopreport::facts::StreamKind;
  auto IsStream = [](auto Kind, uint64_t Step, uint64_t OuterStep) {
    return testing::AllOf(
        testing::Field(&machine::Stream::Kind, Kind),
        testing::Field(&machine::Stream::StepBytes, Step),
        testing::Field(
            &machine::Stream::OuterSteps,
            ElementsAre(FieldsAre(1, testing::Optional(OuterStep)))));
  };
  machine::SampleCounts NoSamples;
  EXPECT_THAT(Nest.read(1, {NoSamples, nullptr, "", 128}).Code.Streams,
              ElementsAre(IsStream(Constant, 800, 8), IsStream(Invariant, 0, 0),
                          IsStream(Unit, 8, 0)));
}

TEST(Streams, HaveTheirInstructionsStepsAndObjects) {
  // %rax counts up from 0, %rdx is unknown, and %rsi is loaded in each trip.
  static constexpr uint8_t Bytes[] = {
      0x31, 0xc0,                                     // 0: xor %eax,%eax
      0xf2, 0x0f, 0x10, 0x04, 0xc5, 0x08, 0x10, 0, 0, // 2: First[1 + rax]
      0xf2, 0x0f, 0x11, 0x04, 0xc5, 0x08, 0x10, 0, 0, // 11: the same, stored
      0xf2, 0x0f, 0x58, 0x04, 0xd5, 0x00, 0x20, 0, 0, // 20: Second[rdx]
      0xf2, 0x0f, 0x58, 0x04, 0xc5, 0xf8, 0x1f, 0, 0, // 29: Second[rax - 1]
      0x48, 0x8b, 0x34, 0xc7,       // 38: mov (%rdi,%rax,8),%rsi
      0xf2, 0x0f, 0x58, 0x06,       // 42: addsd (%rsi),%xmm0
      0xf2, 0x0f, 0x58, 0x04, 0xd7, // 46: addsd (%rdi,%rdx,8),%xmm0
      0xf2, 0x0f, 0x11, 0x01,       // 51: movsd %xmm0,(%rcx)
      0x48, 0x83, 0xe9, 0x10,       // sub $0x10,%rcx
      0x48, 0xff, 0xc0,             // inc %rax
      0x4c, 0x39, 0xc0,             // cmp %r8,%rax
      0x75, 0xbf,                   // jne 2
      0xc3,                         // ret
  };
  BareCode Image(Bytes);
  auto Decoder =
      machine::Architecture::of(llvm::Triple::x86_64)->createDecoder();
  machine::Callees Called(*Decoder, Image);
  machine::Function Code(*Decoder, Image, Called, {0, std::size(Bytes)});
  ASSERT_EQ(Code.numLoops(), 1U);

  using Summary = std::tuple<std::vector<uint64_t>, std::optional<int64_t>,
                             uint32_t, std::string, uint64_t>;
  std::vector<Summary> Found;
  machine::SampleCounts NoSamples;
  machine::AnalysedLoop Loop = Code.read(0, {NoSamples, nullptr, "", 128});
  Found.reserve(Loop.Code.Streams.size());
  for (const machine::Stream &Stream : Loop.Code.Streams)
    Found.emplace_back(Stream.Instructions, Stream.TripBytes, Stream.Object,
                       Stream.ObjectName, Stream.ObjectAddress);
  EXPECT_THAT(Found, ElementsAre(Summary({2, 11}, 8, 1, "First", 0x1000),
                                 // It starts in First, but is not First's.
                                 Summary({29}, 8, 0, "", 0),
                                 Summary({20}, 0, 2, "Second", 0x2000),
                                 Summary({38}, 8, 3, "", 0),
                                 Summary({42}, std::nullopt, 0, "", 0),
                                 Summary({46}, 0, 3, "", 0),
                                 Summary({51}, -16, 4, "", 0)));
}

namespace sample {
double Table[100];
} // namespace sample

TEST(ModuleImage, NamesTheGlobalAroundAnAddress) {
  OpenElf Self = llvm::cantFail(openElf("/proc/self/exe", ""));
  std::vector<Symbol> NoFunctions;
  ModuleImage Image(*Self.File, NoFunctions);
  uint64_t Begin =
      reinterpret_cast<uintptr_t>(sample::Table) - _r_debug.r_map->l_addr;
  machine::Global Table{"sample::Table", Begin};
  EXPECT_EQ(Image.globalAround(Begin), Table);
  EXPECT_EQ(Image.globalAround(Begin + 799), Table);
  EXPECT_NE(Image.globalAround(Begin + 800), Table);
  EXPECT_NE(Image.globalAround(Begin - 1), Table);
}
