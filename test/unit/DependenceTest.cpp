//===- DependenceTest.cpp - Which reorderings the source allows -----------===//

#include "tools/diagnose/dependence/Legality.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

namespace {

using namespace loopreport;
using dependence::LoopAnalysis;
using llvm::StringRef;
using testing::ElementsAre;

/// A source file in which `@` stands before the loop in question, and `$`
/// before a loop inside that.
class Marked {
public:
  explicit Marked(std::string Code, StringRef Suffix = "cpp") {
    int Descriptor = -1;
    llvm::SmallString<128> Path;
    EXPECT_FALSE(
        llvm::sys::fs::createTemporaryFile("loop", Suffix, Descriptor, Path));
    Remover.setFile(Path);
    auto Take = [&](char Mark) {
      size_t At = Code.find(Mark);
      StringRef Before = StringRef(Code).take_front(At);
      report::Location Where{Path.c_str(), "", 1, 0};
      Where.Line += Before.count('\n');
      Where.Column = Before.size() - Before.rfind('\n');
      if (At != std::string::npos)
        Code.erase(At, 1);
      return Where;
    };
    Outer = Take('@');
    Inner = Take('$');
    llvm::raw_fd_ostream(Descriptor, /*shouldClose=*/true) << Code;
    Whole.Files[Outer.File].BuiltNs = INT64_MAX;
    Program.emplace(Whole, Text);
  }

  LoopAnalysis loop() { return LoopAnalysis::at(*Program, Outer).value(); }
  bool mayRestrict(StringRef Name) {
    return dependence::mayRestrict(*Program, loop().effects(), Name);
  }
  bool isReadable() { return LoopAnalysis::at(*Program, Outer).has_value(); }
  dependence::Ruling interchange() { return loop().interchange(Inner); }

private:
  llvm::FileRemover Remover;
  report::Report Whole;
  report::Sources Text{Whole};
  std::optional<dependence::Program> Program;
  report::Location Outer;
  report::Location Inner;
};

std::string inFunction(StringRef Body, StringRef Before = "") {
  return (Before +
          "\nvoid f(float *a, float *b, int *k, float **m, int n, int d) {\n" +
          Body + "\n}\n")
      .str();
}

std::string overI(StringRef Body, StringRef Before = "") {
  return inFunction(("float t = 0, s = 0; int c = 0;\n"
                     "@for (int i = 0; i < n; ++i) {" +
                     Body + "}")
                        .str(),
                    Before);
}

constexpr StringRef Helpers = R"(
#define PREVIOUS a[i - 1]
#define TWICE(x) (2 * (x))
#ifndef LAG
#define LAG 0
#endif
unsigned seed; std::map<int, float> table; std::vector<bool> flags;
float square(float x) { return x * x; }
double square(double x) { return pow(x, 2); }
int next(float x) { return x; }
int next(int x) { return ++seed; }
float draw() { seed = seed * 5 + 1; return seed; }
void put(float *to, int at, float x) { to[at] = x; }
void bump(float &x) { x += 1; }
float total; void add(float x) { total += x; }
struct Rows {
  float *cells; int length, next;
  float &operator()(int r, int c) { return cells[r * length + c]; }
  float &cell(int at) { return cells[at]; }
  void put(float x) { cells[next++] = x; }
};
Rows rows;
)";

TEST(Dependence, IndependentIterationsMayRunTogether) {
  for (StringRef Body :
       {"a[i] = a[i] + b[i - 1];",
        "a[2 * i] = a[2 * i + 1];",
        "a[i] = a[i + n];",
        "a[i] = b[k[i]];",
        "t = b[i]; a[i] = t * t;",
        "s += a[i];",
        "if (a[i] > s) s = a[i];",
        "a[i * d] = 1;",
        "float *p = a + i; *p = TWICE(*p);",
        "a[i] = square(std::sqrt(b[i]));",
        "a[i] = sqrtl(b[i]);",
        "put(a, i, 1);",
        "rows(i, 0) += rows(i, 1);",
        "rows.cell(i) *= 2;",
        "float *p = rows.cells + i; *p = 1;",
        "bump(a[i]);",
        "if (a[i] < 0) continue; b[i] = 1;",
        "float w[2]; w[0] = a[i]; b[i] = w[0];",
        "for (int j = 0; j < d; ++j) a[i * d + j] = 0;",
        "for (int j = 1; j < d; ++j) m[i][j] = m[i][j - 1];",
        "for (int j = 0; j < d; ++j) if (b[j] > a[i]) break;",
        "if (k[i]) t = 1; else t = 2; a[i] = t;",
        "switch (k[i]) { case 0: a[i] = 1; break; default: a[i] = 2; }"}) {
    Marked Source(overI(Body, Helpers));
    EXPECT_EQ(Source.loop().parallelize().Objection, "") << Body.str();
    EXPECT_TRUE(Source.loop().vectorize().isLegal()) << Body.str();
  }
}

TEST(Dependence, DependentIterationsMayNot) {
  for (StringRef Body : {"a[i] = a[i - 1];",
                         "a[i] = a[i + d];",
                         "a[i / 2] += b[i];",
                         "a[k[i]] = 1;",
                         "a[d] += b[i];",
                         "a[0] = b[i];",
                         "a[i] = a[n - 1 - i];",
                         "a[i] = PREVIOUS;",
                         "a[i + LAG] = a[i];",
                         "a[i] = t; t = b[i];",
                         "s += a[i]; b[i] = s;",
                         "if (k[i]) t = a[i]; b[i] = t;",
                         "if (k[i]) a[c++] = 1;",
                         "float *p = a + 1; p[i] = a[i];",
                         "float &x = a[0]; x = x / 2 + b[i];",
                         "a[i] = draw();",
                         "a[i] = next(i);",
                         "a[i] = rand();",
                         "put(a, 0, i);",
                         "add(a[i]);",
                         "rows(i, 0) = rows(i - 1, 0);",
                         "rows.cell(i + 1) = rows.cell(i);",
                         "rows.put(i);",
                         "Rows r; r.cells = a + 1; r.cells[i] = a[i];",
                         "bump(t); a[i] = t;",
                         "v.push_back(i);",
                         "std::cout << i;",
                         "table[i] = 1;",
                         "flags[i] = 1;",
                         "if (a[i] < 0) break;",
                         "if (a[i] < 0) return;",
                         "a[i] = 1; i += k[i];",
                         "static int calls; a[i] = calls++ / 2.f;",
                         "*m[i] += 1;",
                         "S s; s.p = &t; *s.p = *s.p / 2 + a[i];",
                         "a[(unsigned char)i] = 1;",
                         "((char *)a)[i] = a[i];",
                         "float *p = d ? a : b; p[i] = a[i + 1];",
                         "std::swap(a[i], a[i + 1]);",
                         "for (int j = 0; j <= d; ++j) a[i * d + j] = i;",
                         "for (int j = 0; j < 3; ++j) a[i * d + j] += b[j];",
                         "for (int j = 0; j < d; ++j) b[j] = m[i][j];"}) {
    Marked Source(overI(Body, Helpers));
    EXPECT_FALSE(Source.loop().parallelize().isLegal()) << Body.str();
    EXPECT_FALSE(Source.loop().vectorize().isLegal()) << Body.str();
  }
}

TEST(Dependence, AGlobalSumNeedsAClauseOrALocal) {
  Marked Source(
      overI("total += a[i]; b[i] = 1;", "typedef float Real; Real total;"));
  EXPECT_THAT(Source.loop().vectorize().SumsInMemory, ElementsAre("total"));
  EXPECT_THAT(Source.loop().parallelize().Reductions["+"],
              ElementsAre("total"));
}

TEST(Dependence, ReadsLambdasInPlace) {
  auto Allows = [](StringRef Returned) {
    return Marked(inFunction(("int c = 0; auto at = [&](int r) { return " +
                              Returned +
                              "; };\n"
                              "@for (int i = 0; i < n; ++i) a[at(i)] = 1;")
                                 .str()))
        .loop()
        .parallelize()
        .isLegal();
  };
  EXPECT_TRUE(Allows("r + d"));
  EXPECT_FALSE(Allows("d"));
  EXPECT_FALSE(Allows("c += k[r]"));
}

TEST(Dependence, NamesTheClausesThatOpenMpNeeds) {
  Marked Source(
      inFunction("int j; float t, last, sum = 0;\n"
                 "@for (int i = 0; i < n; ++i) {\n"
                 "  for (j = 0; j < d; ++j) { t = m[i][j]; sum += t; }\n"
                 "  last = a[i];\n"
                 "}\n"
                 "b[0] = last + sum;"));
  dependence::Ruling Parallel = Source.loop().parallelize();
  EXPECT_THAT(Parallel.Private, ElementsAre("j", "t"));
  EXPECT_THAT(Parallel.LastPrivate, ElementsAre("last"));
  EXPECT_THAT(Parallel.Reductions["+"], ElementsAre("sum"));
}

TEST(Dependence, CallersDecideWhetherArgumentsOverlap) {
  auto Allows = [](StringRef Arguments) {
    Marked Source(overI("a[i] = b[i] + g[i];", "float g[9], h[9], w[9];") +
                  "void caller(S *s) { float *p = h + 2; f(" + Arguments.str() +
                  ", 0, 0, 4, 0); }");
    return std::pair(Source.loop().vectorize().isLegal(),
                     Source.mayRestrict("a"));
  };
  EXPECT_EQ(Allows("h, w"), std::pair(true, true));
  EXPECT_EQ(Allows("s->x, s->y"), std::pair(true, true));
  EXPECT_EQ(Allows("h, h"), std::pair(true, false));
  for (StringRef Shifted : {"h + 1, h", "&h[1], h", "p, h", "g + 1, h"})
    EXPECT_EQ(Allows(Shifted), std::pair(false, false)) << Shifted.str();
}

TEST(Dependence, InterchangesNeedMoreThanTheirSubscripts) {
  auto Allows = [](StringRef Before, StringRef Body, StringRef After) {
    return Marked(inFunction(("Matrix q; float t = 0; int at = 0;\n"
                              "@for (int j = 0; j < n; ++j) {" +
                              Before + "\n$for (int i = 0; i < n; ++i) {" +
                              Body + "}\n" + After + "}\nk[0] = at;")
                                 .str(),
                             Helpers))
        .interchange()
        .isLegal();
  };
  EXPECT_TRUE(Allows("t = 0;", "t = t / 2 + m[i][j];", "a[j] = t;"));
  EXPECT_TRUE(Allows("a[j] = 0;", "a[j] += m[i][j];", "a[j] /= n;"));
  EXPECT_TRUE(Allows("float *c = a + j;", "c[i * n] = 1;", ""));
  EXPECT_TRUE(Allows("", "q(i, j) = q(i - 1, j);", ""));
  EXPECT_FALSE(Allows("", "q(i, j) = q(i - 1, j + 1);", ""));
  EXPECT_FALSE(Allows("", "t = t / 2 + m[i][j];", "a[j] = t;"));
  EXPECT_FALSE(Allows("a[j] = a[j - 1];", "a[j] += m[i][j];", ""));
  EXPECT_FALSE(Allows("", "m[i][j] = draw();", ""));
  EXPECT_FALSE(Allows("", "if (m[i][j] > 0) at = i;", ""));
  EXPECT_FALSE(Allows("", "if (m[i][j] > 0) break; a[j] += 1;", ""));
  EXPECT_FALSE(Allows("float w[99];", "w[i] = m[i][j];", "a[j] = w[k[j]];"));
}

TEST(Dependence, ClassesAreReadForWhatTheyDo) {
  constexpr StringRef Classes = R"(
struct Hash { unsigned h; void operator+=(float x) { h = 31 * h + x; } };
struct Plain { int w, h; float *p; float &at(int x, int y) { return p[y * w + x]; } };
struct Half { float *p; float &operator()(int r, int c) { return p[max(r, c)]; } };
std::vector<std::vector<float>> v; Plain image; Half half;)";
  auto Allows = [&](StringRef Before, StringRef Bound, StringRef Body) {
    return Marked(
               inFunction((Before + "\n@for (int j = 0; j < n; ++j)\n" +
                           "$for (int i = 0; i < " + Bound + "; ++i) " + Body)
                              .str(),
                          Classes))
        .interchange()
        .isLegal();
  };
  EXPECT_TRUE(Allows("", "v.size()", "v[i][j] *= 2;"));
  EXPECT_TRUE(Allows("", "image.h", "image.at(j, i) *= 2;"));
  EXPECT_TRUE(Allows("T s = 0;", "n", "s += m[i][j];"));
  EXPECT_TRUE(
      Allows("Matrix c(image.w, n);", "n", "c(i, j) = image.at(i, j);"));
  EXPECT_FALSE(Allows("Hash s;", "n", "s += m[i][j];"));
  EXPECT_FALSE(Allows("Eigen::Matrix2d s;", "n", "s *= g[i][j];"));
  EXPECT_FALSE(Allows("", "n", "half(i, j) = j;"));
  EXPECT_FALSE(Allows("Window w(a + 1);", "n", "w(i, j) = a[i * n + j];"));
  EXPECT_FALSE(Allows("std::span<Row> s(v);", "n", "v[i][j] = s[j][i];"));
  EXPECT_FALSE(Allows("auto s = v[0].subspan(1);", "n", "v[i][j] = s[i];"));
}

TEST(Dependence, ReadsFixedFormFortran) {
  auto Allows = [](StringRef Source) {
    return Marked(("      SUBROUTINE F(A, N)\n"
                   "      DIMENSION A(N, N)\n"
                   "      @DO 10 I = 2, N\n"
                   "C     A COMMENT\n"
                   "      $DO 10 J = 2, N\n"
                   "        IF (I.GT.1.AND.J.NE.3) A(I, J) =\n"
                   "     1    " +
                   Source + "**2\n   10 CONTINUE\n      END\n")
                      .str(),
                  "f")
        .interchange()
        .isLegal();
  };
  EXPECT_TRUE(Allows("A(I-1, J-1)"));
  EXPECT_FALSE(Allows("A(I-1, J+1)"));
}

/// Runs random nests in both orders, on values that show any change of order.
TEST(Dependence, ALegalInterchangeKeepsTheResult) {
  constexpr int Side = 7;
  std::mt19937 Random(1);
  auto Small = [&](int Most) {
    return static_cast<int>(Random() % (2 * Most + 1)) - Most;
  };
  int NumLegal = 0;
  int NumHarmful = 0;
  for (int Trial = 0; Trial < 400; ++Trial) {
    // The subscripts are `(A i + B j + C) n + D i + E j + F`.
    using Subscript = std::array<int, 6>;
    auto Draw = [&]() -> Subscript {
      if (Random() % 4)
        return {1, 0, Small(1), 0, 1, Small(2)};
      return {Small(1), Small(1), Small(1), Small(1), Small(1), Small(2)};
    };
    Subscript Write = Draw();
    Subscript Read = Draw();
    int Margin = Random() % 3;
    bool Triangular = Random() % 3 == 0;
    auto Spell = [](const Subscript &S) {
      return llvm::formatv("a[({0} * i + {1} * j + {2}) * n + {3} * i + {4} * "
                           "j + {5}]",
                           S[0], S[1], S[2], S[3], S[4], S[5])
          .str();
    };
    std::string Nest = llvm::formatv(
        "@for (int j = {0}; j < n - {0}; ++j)\n$for (int i = {1}; i < n; ++i)\n"
        "{2} = 3 * {3} + i * n + j;",
        Margin, Triangular ? "j" : "0", Spell(Write), Spell(Read));
    auto Run = [&](bool Interchanged) {
      std::vector<unsigned> Memory(400);
      std::iota(Memory.begin(), Memory.end(), 0);
      for (int Step = 0; Step < Side * Side; ++Step) {
        int I = Interchanged ? Step / Side : Step % Side;
        int J = Interchanged ? Step % Side : Step / Side;
        auto At = [&](const Subscript &S) -> unsigned & {
          return Memory.at(200 + (S[0] * I + S[1] * J + S[2]) * Side +
                           S[3] * I + S[4] * J + S[5]);
        };
        if (J >= Margin && J < Side - Margin && (!Triangular || I >= J))
          At(Write) = 3 * At(Read) + I * Side + J;
      }
      return Memory;
    };
    bool Harmful = Run(false) != Run(true);
    bool Legal = Marked(inFunction(Nest)).interchange().isLegal();
    EXPECT_FALSE(Legal && Harmful) << Nest;
    NumLegal += Legal;
    NumHarmful += Harmful;
  }
  EXPECT_GT(NumLegal, 80);
  EXPECT_GT(NumHarmful, 80);
}

/// Each statement could double the places that a member may point to.
TEST(Dependence, KeepsUpWithLinkedStructures) {
  std::string Body;
  for (int Statement = 0; Statement < 60; ++Statement)
    Body += "if (k[i]) list->next = list->next;\n";
  Marked Source(overI(Body, "Node *list;"));
  EXPECT_FALSE(Source.isReadable() && Source.loop().parallelize().isLegal());
}

TEST(Dependence, SurvivesTextThatIsNoProgram) {
  const std::pair<std::string, StringRef> Programs[] = {
      {overI("float *p = (float *)a + i; switch (k[i]) { case 1: put(p, i, "
             "TWICE(t)); } for (auto &x : v) x.y->z = c ? q(i, 2) : -*p++; "
             "do { std::vector<int> w{1}; } while (c--);",
             Helpers),
       "cpp"},
      {"subroutine f(a, n)\nreal(8), dimension(n) :: a\n@do i = 1, n, 2\n"
       "if (a(i) > 0) then\np => a(i:)\nelse if (n .lt. 2) then\ncall g(a%b)\n"
       "end if\nassociate (x => a(i))\nselect case (i)\ncase (1)\nx = size(a)\n"
       "end select\nend associate\nend do\nend\n",
       "f90"}};
  std::mt19937 Random(1);
  int NumRead = 0;
  for (int Trial = 0; Trial < 1000; ++Trial) {
    auto [Code, Suffix] = Programs[Trial % 2];
    for (int Edit = 0; Edit < 3; ++Edit)
      if (size_t At = Random() % Code.size(); Random() % 2)
        Code.erase(At, Random() % 6);
      else
        Code.insert(At, 1, "(){}[];,:=<*&\n"[Random() % 14]);
    Marked Source(Code, Suffix);
    if (Source.isReadable()) {
      ++NumRead;
      std::ignore = Source.loop().parallelize();
    }
  }
  EXPECT_GT(NumRead, 300);
}

} // namespace
