//===- FactsTest.cpp - The payload that profiles store --------------------===//

#include "passes/facts/Facts.h"

#include <gmock/gmock.h>

namespace {

using namespace loopreport::facts;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::Optional;

// Stored profiles hold such text. Never change it to fit the reader.
constexpr llvm::StringLiteral Version2 = R"json({
  "symbol": "_Z1fv", "compiler": "clang", "opt_level": "O3", "cpu": "znver3",
  "vector_bits": 256, "counters": 3, "from_a_later_release": [1],
  "files": [{"path": "/a.c", "md5": "00ff"}, {"path": {"hex": "2FFF"}}],
  "loops": [
    {"id": "outer", "where": {"line": 4, "column": 3}, "why_uncounted": "gone",
     "versions": [{"kind": "library-call"}]},
    {"id": "inner", "where": {"file": 1, "line": 5}, "function": "f()",
     "ordinal": 2, "parent": 0, "inlined_at": [{"line": 9}],
     "user_site": {"line": 9}, "regions": [{"file": 1, "first": 5, "last": 7}],
     "entries": [0, 1], "iterations": [1, 8, 2, -1], "doubts": [2, 1],
     "remarks": [{"name": "N", "message": "M", "where": {"line": 6}}],
     "versions": [{"kind": "remainder", "also_fallback": true, "tag": 2,
                   "per_trip": 8, "lanes": 4, "by": "slp", "packable": 5,
                   "packed": 3, "bits": 640, "static_flops": 16,
                   "static_bytes": 96, "paths": 2,
                   "strides": {"invariant": 1, "unit": 2, "constant": 3,
                               "unknown": 4, "indirect": 5},
                   "iterations": [1, 8], "flops": [1, 16], "int_ops": []}]}]
})json";

void expectVersion2(const Function &Read) {
  EXPECT_THAT(Read, FieldsAre("_Z1fv", "clang", "O3", "znver3", "", 256, 3,
                              testing::IsEmpty(),
                              ElementsAre(FieldsAre("/a.c", "00ff"),
                                          FieldsAre("/\xff", "")),
                              testing::SizeIs(2)));
  const Loop &Outer = Read.Loops.at(0);
  EXPECT_EQ(Outer.Iterations, std::nullopt);
  EXPECT_EQ(Outer.WhyUncounted, "gone");
  EXPECT_EQ(Outer.Versions.at(0).Kind, VersionKind::LibraryCall);

  const Version &Version = Read.Loops.at(1).Versions.at(0);
  EXPECT_THAT(
      std::tuple(Version.Kind, Version.AlsoFallback, Version.Tag,
                 Version.IterationsPerTrip, Version.Lanes,
                 Version.VectorizedBy),
      FieldsAre(VersionKind::Remainder, true, 2, 8, 4, Vectorizer::SLP));
  EXPECT_THAT(
      std::tuple(Version.StaticFlops, Version.StaticBytes, Version.Paths),
      FieldsAre(16, 96, Optional(2)));
  EXPECT_THAT(Version.Streams, Optional(FieldsAre(1, 2, 3, 4, 5)));
  EXPECT_THAT(
      std::tuple(Version.Iterations, Version.Flops, Version.IntOps,
                 Version.Bytes),
      FieldsAre(Formula{{1, 8}}, Formula{{1, 16}}, Formula{}, std::nullopt));
  EXPECT_THAT(Read.Loops.at(1),
              FieldsAre("inner", FieldsAre(1, 5, 0), "f()", 2,
                        ElementsAre(FieldsAre(0, 9, 0)),
                        Optional(FieldsAre(0, 9, 0)), Optional(0),
                        ElementsAre(FieldsAre(1, 5, 7)), Formula{{0, 1}},
                        Formula{{1, 8}, {2, -1}}, Formula{{2, 1}}, "",
                        ElementsAre(FieldsAre("N", "M", FieldsAre(0, 6, 0))),
                        testing::SizeIs(1)));
}

TEST(Facts, Version2StaysReadable) {
  Function Read = llvm::cantFail(decode(Version2));
  expectVersion2(Read);
  expectVersion2(llvm::cantFail(decode(encode(Read))));
}

TEST(Facts, StreamsKeepTheirDetails) {
  Function Read = llvm::cantFail(decode(R"json({"files": [{}], "loops": [
    {"versions": [{"strided": [
      {"kind": "constant", "where": {"line": 6, "column": 9}, "step": 24,
       "element": 8, "stores": true, "unit_in": {"line": 4}, "spoils": 2,
       "object": 3, "name": "grid",
       "outer": [{"loop": {"line": 4}, "step": 0}, {"loop": {"line": 2}}]},
      {"kind": "indirect"}]}]}]})json"));
  EXPECT_THAT(
      llvm::cantFail(decode(encode(Read))).Loops.at(0).Versions.at(0).Strided,
      ElementsAre(
          FieldsAre(StreamKind::Constant, FieldsAre(0, 6, 9), 24, 8, true,
                    Optional(FieldsAre(0, 4, 0)), 2, 3, "grid",
                    ElementsAre(FieldsAre(FieldsAre(0, 4, 0), Optional(0)),
                                FieldsAre(FieldsAre(0, 2, 0),
                                          testing::Eq(std::nullopt)))),
          FieldsAre(StreamKind::Indirect, FieldsAre(0, 0, 0), 0, 0, false,
                    testing::Eq(std::nullopt), 0, 0, "", ElementsAre())));
}

TEST(Facts, EachCounterHasAStepOrNoneHas) {
  Function Read = llvm::cantFail(decode(R"({"counters": 2, "steps": [1, 8]})"));
  EXPECT_THAT(llvm::cantFail(decode(encode(Read))).Steps, ElementsAre(1, 8));
  for (const char *Bad : {R"({"counters": 2, "steps": [1]})",
                          R"({"counters": 2, "steps": [1, 0]})"})
    EXPECT_TRUE(llvm::errorToBool(decode(Bad).takeError())) << Bad;
}

TEST(Facts, IndicesMustBeInRange) {
  for (const char *Loop : {R"({"where": {"file": 1}})",
                           R"({"entries": [1, 1]})", R"({"parent": 0})"}) {
    auto Read =
        decode(std::string(R"({"counters": 1, "files": [{}], "loops": [)") +
               Loop + "]}");
    EXPECT_TRUE(llvm::errorToBool(Read.takeError())) << Loop;
  }
}

} // namespace
