//===- StringsTest.cpp - Names and numbers as text ------------------------===//
//
// Escaping, fitting and rounding.
//
//===----------------------------------------------------------------------===//

#include "tools/support/Strings.h"
#include "tools/views/text/Numbers.h"

#include <gmock/gmock.h>

using namespace loopreport;
using namespace loopreport::views::text;
using testing::ElementsAre;

TEST(Strings, OnlyPrintableUTF8IsLeftAlone) {
  EXPECT_EQ(printable("d\u00e9j\u00e0 \u884c"), "d\u00e9j\u00e0 \u884c");
  EXPECT_EQ(printable("\x1b[2J\n\x7f"), R"(\x1b[2J\x0a\x7f)");
  EXPECT_EQ(printable("\xff\xe2\x80"), R"(\xff\xe2\x80)");
  EXPECT_EQ(printable("\xc2\x9b"), R"(\xc2\x9b)");
  EXPECT_EQ(printable("\xe2\x80\x8f"), R"(\xe2\x80\x8f)");
}

TEST(Strings, ElideByColumns) {
  EXPECT_EQ(elideEnd("abcdef", 6), "abcdef");
  EXPECT_EQ(elideEnd("abcdefg", 6), "abc...");
  EXPECT_EQ(elideStart("abcdefg", 6), "...efg");
  EXPECT_EQ(elideEnd("\u884c\u884c\u884c\u884c", 6), "\u884c...");
}

TEST(Strings, WrapAtSpacesOrWhereTheyMust) {
  EXPECT_THAT(wrap("one two three", 7), ElementsAre("one two", "three"));
  EXPECT_THAT(wrap("a bcdefghij", 4), ElementsAre("a", "bcde", "fghi", "j"));
}

TEST(Strings, ShortenFunctionNames) {
  EXPECT_EQ(shortFunctionName("main"), "main");
  EXPECT_EQ(shortFunctionName("step(int) (.omp_outlined)"),
            "step.omp_outlined");
  EXPECT_EQ(shortFunctionName("Grid::at(int, int) const"), "Grid::at");
  EXPECT_EQ(shortFunctionName(
                "unsigned long std::sum<std::pair<int, int>>(int (*)(int))"),
            "std::sum");
  EXPECT_EQ(shortFunctionName("(anonymous namespace)::step(Mesh&)"), "step");
  EXPECT_EQ(shortFunctionName("main::$_0::operator()(int) const"),
            "main::$_0::operator()");
  EXPECT_EQ(shortFunctionName("operator<<(Out&, int)"), "operator<<");
  EXPECT_EQ(shortFunctionName("operator=<Eigen::Product<int>>"), "operator=");
  EXPECT_EQ(shortFunctionName("operator new(unsigned long)"), "operator new");
}

TEST(Strings, QuoteCommandsOnlyWhereNeeded) {
  EXPECT_EQ(commandLine({"./app", "-n=3", "a b", "it's", ""}),
            R"(./app -n=3 'a b' 'it'\''s' '')");
}

TEST(Numbers, KeepThreeDigits) {
  EXPECT_EQ(scaled(9999), "9999");
  EXPECT_EQ(scaled(12345), "12.3k");
  EXPECT_EQ(scaled(999'999), "1.00M");
  EXPECT_EQ(duration(0.0123), "12 ms");
  EXPECT_EQ(duration(0.9999), "1.00 s");
  EXPECT_EQ(grouped(UINT64_MAX), "18,446,744,073,709,551,615");
}

TEST(Numbers, NeitherUnknownNorSmallReadsAsZero) {
  EXPECT_EQ(percentage(std::nullopt), "n/a");
  EXPECT_EQ(percentage(0.01), "<0.1%");
  EXPECT_EQ(duration(1e-5), "<1 ms");
  EXPECT_EQ(number(1e-5), "<0.001");
}
