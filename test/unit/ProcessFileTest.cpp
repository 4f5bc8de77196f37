//===- ProcessFileTest.cpp - The chunks that a process may lack -----------===//
//
// Files are built here from the layouts in docs/profile-format.md.
//
//===----------------------------------------------------------------------===//

#include "tools/profile/ProcessFile.h"

#include "llvm/Support/MathExtras.h"

#include <gmock/gmock.h>

using namespace llvm;
using namespace loopreport;
using testing::HasSubstr;

namespace {

template <typename... Ts> std::string bytes(Ts... Values) {
  return (std::string(reinterpret_cast<const char *>(&Values), sizeof(Values)) +
          ...);
}

std::string padded(std::string Bytes, size_t Alignment) {
  Bytes.resize(alignTo(Bytes.size(), Alignment));
  return Bytes;
}

std::string chunk(uint32_t Kind, const std::string &Payload) {
  return padded(bytes(Kind, static_cast<uint32_t>(Payload.size())) + Payload,
                128);
}

/// A process that ran for 1000 ns, with module 3, thread 7 and these chunks.
Expected<profile::ProcessFile> parseWith(std::string Chunks) {
  Chunks += chunk(5, bytes(3, 1) + padded("ab", 136) + "/bin/app") +
            chunk(6, bytes(7, 0, 99UL, 1UL, 0UL, 0UL));
  std::string Header =
      "loopprof" +
      bytes(1, 128, 0, 0, 0UL, 128 + Chunks.size(), 99UL, 0UL, 0UL, 1000UL);
  return profile::parseProcessFile(padded(Header, 128) + Chunks);
}

} // namespace

TEST(ProcessFile, WhatAnOlderRuntimeDidNotRecordIsUnknown) {
  profile::ProcessFile File = cantFail(parseWith(""));
  const profile::Process &Read = File.Contents;
  EXPECT_EQ(Read.CpuVendor, "");
  EXPECT_EQ(Read.CpuSignature, 0U);
  EXPECT_EQ(Read.ClockHz, 0U);
  EXPECT_FALSE(Read.HasFma.has_value());
  EXPECT_FALSE(Read.Job.has_value());
  EXPECT_FALSE(Read.Threads.at(0).AliveNs.has_value());
  EXPECT_FALSE(Read.Threads.at(0).Moves.has_value());
  EXPECT_EQ(File.Modules.at(0).ModifiedNs, 0U);
}

TEST(ProcessFile, ReadsTheCpuTimesAndSchedule) {
  profile::ProcessFile File =
      cantFail(parseWith(chunk(9, padded("GenuineIntel", 16) +
                                      bytes(0x806f8, 1, 3'100'000'000UL)) +
                         chunk(10, bytes(3, 0, 12345UL)) +
                         chunk(11, bytes(7, 0, 5UL, 200UL, 700UL))));
  const profile::Process &Read = File.Contents;
  EXPECT_EQ(Read.CpuVendor, "GenuineIntel");
  EXPECT_EQ(Read.CpuSignature, 0x806f8U);
  EXPECT_EQ(Read.ClockHz, 3'100'000'000U);
  EXPECT_EQ(Read.HasFma, true);
  EXPECT_EQ(Read.Threads.at(0).AliveNs, 200U + (1000 - 700));
  EXPECT_EQ(Read.Threads.at(0).Moves, 5U);
  EXPECT_EQ(File.Modules.at(0).ModifiedNs, 12345U);
}

TEST(ProcessFile, RefusesRecordsThatAreShortOrReferToNothing) {
  auto Refusal = [](const std::string &Chunk) {
    return toString(parseWith(Chunk).takeError());
  };
  EXPECT_THAT(Refusal(chunk(9, "short")), HasSubstr("a bad CPU record"));
  EXPECT_THAT(Refusal(chunk(10, bytes(4, 0, 1UL))), HasSubstr("a bad time"));
  EXPECT_THAT(Refusal(chunk(11, bytes(8, 0, 0UL, 0UL, 0UL))),
              HasSubstr("a bad schedule"));
  EXPECT_THAT(Refusal(chunk(12, bytes(2, 2))), HasSubstr("a bad rank"));
}
