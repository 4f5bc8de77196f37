//===- ExcerptTest.cpp - Reading the text of a loop -----------------------===//

#include "tools/diagnose/Excerpt.h"

#include <gmock/gmock.h>

#include <random>

namespace {

using namespace loopreport::diagnose;
using llvm::StringRef;
using testing::ElementsAre;
using testing::IsEmpty;

Excerpt read(StringRef Text, bool Fortran = false) {
  llvm::SmallVector<StringRef> Lines;
  Text.split(Lines, '\n');
  return {Lines, 1, static_cast<uint32_t>(Lines.size()), Fortran};
}

/// The access at the first \p Mark of a line.
std::string accessAt(StringRef Line, StringRef Mark) {
  return read(Line).accessAt(1, Line.find(Mark) + 1);
}

std::vector<std::string> reductions(StringRef Text, bool Fortran = false) {
  std::vector<std::string> Found;
  for (const Accumulation &Accumulation : read(Text, Fortran).reductions())
    Found.push_back(Accumulation.Operator.str() + ":" + Accumulation.Target);
  return Found;
}

TEST(Excerpt, QuotesStatementsWithoutCommentsOrLineBreaks) {
  Excerpt Loop = read("for (i = 0; i < n; ++i) if (a[i] > 0) // a; b\n"
                      "  s += /* ; */ a[i] *\n"
                      "       b[i];");
  EXPECT_EQ(Loop.statementAt(1, 34), "if (a[i] > 0)");
  EXPECT_EQ(Loop.statementAt(3, 0), "s += a[i] * b[i]");
  EXPECT_EQ(Loop.statementAt(1, 0), "");
  EXPECT_EQ(Loop.counter(), "i");
  EXPECT_EQ(Loop.bound(), "n");
}

TEST(Excerpt, FindsTheWholeAccess) {
  EXPECT_EQ(accessAt("s += p->cells[i][j].x * 2;", "x *"), "p->cells[i][j].x");
  EXPECT_EQ(accessAt("if (c) out[idx[i]] = 1;", "="), "out[idx[i]]");
  EXPECT_EQ(accessAt("s += a[b[i]];", "b"), "b[i]");
  EXPECT_EQ(accessAt("s += a[i][j];", "[j"), "a[i][j]");
  EXPECT_EQ(accessAt("s += mesh.x(n);", "x"), "mesh.x(n)");
  EXPECT_EQ(accessAt("s += t;", "t"), "");
}

TEST(Excerpt, ListsEveryReduction) {
  EXPECT_THAT(reductions("for (i = 0; i < n; i += 2) { x += a[i]; y = y - a[i];"
                         "p *= a[i]; if (a[i]) ++count; x -= 1; }"),
              ElementsAre("+:x", "+:y", "*:p", "+:count"));
  EXPECT_THAT(reductions("for (;;) { if (a[i] > m) m = a[i];"
                         "l = std::min(l, a[i]); h = h < b[i] ? b[i] : h; }"),
              ElementsAre("max:m", "min:l", "max:h"));
  EXPECT_THAT(reductions("for (i = 0; i < n; ++i) y[j] += a[i];"),
              ElementsAre("+:y[j]"));
  EXPECT_THAT(
      reductions("do i = 1, n ! s = 0\n s = s + &\n a(i)\nend do", true),
      ElementsAre("+:s"));
}

TEST(Excerpt, TakesNothingElseForAReduction) {
  for (const char *Text :
       {"for (i = 0; i < n; ++i) y[i] += a[i];",
        "for (;;) { s += a[i]; b[i] = s; }", "for (;;) s = s * x + a[i];",
        "for (;;) { float t = 0; t += a[i]; }", "for (;;) { s += 1; s *= 2; }",
        "for (;;) s += s * a[i];",
        "for (;;) if (a[i] > m) { m = a[i]; k = i; }"})
    EXPECT_THAT(reductions(Text), IsEmpty()) << Text;
}

TEST(Excerpt, NamesArraysDivisorsAndDoubles) {
  Excerpt Loop = read("for (i = 0; i < n; ++i) {\n"
                      "  t = sqrt(a[k[i]]) * 0.5 + 2.0f + 1e-3 + 0xE;\n"
                      "  o[i] = a[i] / t + 1 / a[i] + t / total;\n"
                      "}");
  EXPECT_THAT(Loop.arrays().Written, ElementsAre("o"));
  EXPECT_THAT(Loop.arrays().OnlyRead, ElementsAre("a", "k"));
  EXPECT_TRUE(Loop.arrays().Plain);
  EXPECT_FALSE(read("o[i][j] = 1;").arrays().Plain);
  EXPECT_EQ(Loop.invariantDivisor(3), "total");
  EXPECT_THAT(Loop.doubles(2), ElementsAre("sqrt", "0.5", "1e-3"));
}

TEST(Excerpt, FindsWhereALoopEnds) {
  auto LastLine = [](llvm::ArrayRef<StringRef> Lines, bool Fortran = false) {
    return lastLineOfLoop(tokenize(Lines, 1, Fortran), Fortran);
  };
  EXPECT_EQ(LastLine({"for (;;)", "if (a) b;", "else { c; }", "d;"}), 3U);
  EXPECT_EQ(LastLine({"while (a) {", "{ b; }", "}", "d;"}), 3U);
  EXPECT_EQ(LastLine({"for (;;) {", "a;"}), 0U);
  EXPECT_EQ(LastLine({"do i = 1, n", "do", "enddo", "END DO", "x = 1"}, true),
            4U);
}

TEST(Excerpt, QuotesOnlyWhatIsThereInAnyText) {
  const std::vector<StringRef> Words = {
      "for", "if", "do", "(", ")",  "[", "]", "{", "}", ";",  "=",   "+=", "a",
      "b",   ".",  "/",  "<", "++", "?", ":", "*", "1", "::", "max", "\"", "&"};
  std::minstd_rand Random(1);
  for (int Round = 0; Round < 20000; ++Round) {
    std::string Text;
    for (unsigned Left = Random() % 14; Left; --Left)
      Text += Words[Random() % Words.size()].str() + " ";
    Excerpt Soup = read(Text, Round % 4 == 0);
    std::vector<std::string> Quotes = Soup.arrays().Written;
    for (const Accumulation &Accumulation : Soup.reductions())
      Quotes.push_back(Accumulation.Target);
    uint32_t Column = Random() % (Text.size() + 1);
    Quotes.insert(Quotes.end(), {Soup.accessAt(1, Column), Soup.bound(),
                                 Soup.statementAt(1, Column), Soup.counter(),
                                 Soup.invariantDivisor(1)});
    for (const std::string &Quote : Quotes)
      ASSERT_TRUE(Round % 4 == 0 || StringRef(Text).contains(Quote)) << Text;
  }
}

} // namespace
