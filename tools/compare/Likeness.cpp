//===- Likeness.cpp - How alike two loops are -----------------------------===//
//
// The weights are such that two loops of one shape, matched in order, outweigh
// one match of equal counts. Counts follow the input, and can agree by chance.
//
//===----------------------------------------------------------------------===//

#include "tools/compare/Likeness.h"

#include "tools/diagnose/Dialect.h"
#include "tools/diagnose/Tokens.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/Hashing.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::compare {
namespace {

/// Of a longer loop, the first so many lines stand for it.
constexpr size_t MostLines = 200;
/// A loop can end this far below the last line that its code has.
constexpr size_t UnseenLines = 20;

/// Nothing if either is unknown.
template <typename T>
double weigh(const std::optional<T> &A, const std::optional<T> &B,
             double IfEqual, double IfNot = 0) {
  if (!A || !B)
    return 0;
  return *A != *B ? IfNot : *A > 0 ? IfEqual : 0;
}

Count known(uint32_t Number) { return Number ? Count(Number) : std::nullopt; }

double byShape(const Traits &A, const Traits &B) {
  // Machine code does not show the line of a closing brace.
  int64_t Stretch =
      (int64_t{A.LastLine} - A.At->Line) - (B.LastLine - B.At->Line);
  if (A.Loop->Described != B.Loop->Described &&
      Stretch == (A.Loop->Described ? 1 : -1))
    Stretch = 0;
  return (A.Loop->Innermost == B.Loop->Innermost ? 1 : -2) +
         (A.Depth == B.Depth ? 0.5 : -1) +
         (A.Loop->Function == B.Loop->Function ? 1 : 0) +
         (Stretch == 0 ? 1 : 0) +
         weigh(known(A.At->Line), known(B.At->Line), 0.25) +
         weigh(known(A.At->Column), known(B.At->Column), 1) +
         weigh(known(A.GapBefore), known(B.GapBefore), 0.5) +
         weigh(known(A.GapAfter), known(B.GapAfter), 0.5);
}

double byCounts(const Loop &A, const Loop &B) {
  double Work = weigh(A.Work.Iterations, B.Work.Iterations, 3) +
                weigh(A.Work.Flops, B.Work.Flops, 1.5) +
                weigh(A.FlopsPerIteration, B.FlopsPerIteration, 1.5) +
                weigh(A.BytesPerIteration, B.BytesPerIteration, 1);
  // No count agrees, though both did some work.
  if (Work == 0 && A.FlopsPerIteration && B.FlopsPerIteration &&
      (A.FlopsPerIteration != B.FlopsPerIteration ||
       A.BytesPerIteration != B.BytesPerIteration))
    Work = -3;
  return Work + weigh(A.Entries, B.Entries, 1, -0.5);
}

double byCode(const Loop &A, const Loop &B) {
  const machine::Figures *First = A.Code ? A.Code->Machine.get() : nullptr;
  const machine::Figures *Second = B.Code ? B.Code->Machine.get() : nullptr;
  if (!First || !Second)
    return 0;
  using enum machine::InstructionClass;
  double Score = 0;
  // These survive a change of compiler.
  for (machine::InstructionClass Class :
       {Load, Store, ExpensiveFp, IntegerDivide, Call})
    Score += !First->count(Class) == !Second->count(Class) ? 0.1 : -0.5;
  auto Multiplies = [](const machine::Figures &Code) {
    return Code.count(FpMultiply) || Code.count(Fma);
  };
  Score += Multiplies(*First) == Multiplies(*Second) ? 0.1 : -0.5;
  if (A.Code->Strides && B.Code->Strides) {
    auto Streams = [](const facts::Strides &All) {
      return std::pair(All.Unit + All.Constant + All.Unknown, All.Indirect);
    };
    Score += Streams(*A.Code->Strides) == Streams(*B.Code->Strides) ? 1 : 0;
  }
  bool SameMix = std::ranges::equal(
      First->Mix, Second->Mix, [](const auto &One, const auto &Other) {
        return One.first == Other.first &&
               One.second.Count == Other.second.Count;
      });
  return Score + (SameMix ? 2 : 0);
}

double byTime(const Loop &A, const Loop &B) {
  if (!A.Timing || !B.Timing ||
      !(A.Timing->TotalSamples + B.Timing->TotalSamples))
    return 0;
  auto [Less, More] = std::minmax(A.Timing->TotalPct, B.Timing->TotalPct);
  return More > 0 ? 1.5 * Less / More : 0;
}

/// By Dice's coefficient, which is about 0.3 for any two `for` loops.
double byText(const Traits &A, const Traits &B) {
  if (A.Text.empty() || B.Text.empty())
    return 0;
  std::vector<uint64_t> Shared;
  std::ranges::set_intersection(A.Text, B.Text, std::back_inserter(Shared));
  return 8 * (2.0 * Shared.size() / (A.Text.size() + B.Text.size())) - 3;
}

} // namespace

std::vector<Traits> traitsOf(const Report &Run) {
  std::vector<Traits> All(Run.Loops.size());
  for (auto [Index, Loop, Traits] : enumerate(Run.Loops, All)) {
    Traits.Index = Index;
    Traits.Loop = &Loop;
    Traits.At = Loop.UserSite ? &*Loop.UserSite : &Loop.Where;
    Traits.Function = bareFunctionName(Loop.Function);
    Traits.LastLine = Traits.At->Line;
    if (!Loop.UserSite && !Loop.Regions.empty() &&
        Loop.Regions.front().File == Loop.Where.File)
      Traits.LastLine = std::max(Traits.LastLine, Loop.Regions.front().Last);
    for (auto Outer = Loop.Parent;
         Outer && Run.Loops[*Outer].Function == Loop.Function;
         Outer = Run.Loops[*Outer].Parent)
      ++Traits.Depth;
  }
  auto Place = [](const Traits &Traits) {
    return std::tuple(StringRef(Traits.At->File), Traits.At->Line,
                      Traits.At->Line ? Traits.Depth : 0, Traits.At->Column,
                      Traits.Loop->Where.Line, Traits.Loop->Ordinal,
                      StringRef(Traits.Loop->Id));
  };
  sort(All,
       [&](const Traits &A, const Traits &B) { return Place(A) < Place(B); });
  for (auto [Before, After] : zip(All, drop_begin(All, !All.empty())))
    if (Before.At->File == After.At->File &&
        Before.Function == After.Function) {
      Before.GapAfter = After.GapBefore = After.At->Line - Before.At->Line;
      if (After.Depth > Before.Depth)
        Before.FirstInner = After.Loop;
    }
  return All;
}

void addText(Traits &To, Sources &From) {
  if (!To.Text.empty() || !To.At->Line)
    return;
  ArrayRef<StringRef> Lines = From.certainLines(To.At->File);
  if (To.LastLine > Lines.size())
    return;
  bool Fortran = diagnose::isFortranFile(To.At->File);
  std::vector<diagnose::Token> Tokens =
      diagnose::tokenize(Lines.take_front(To.LastLine + UnseenLines)
                             .drop_front(To.At->Line - 1)
                             .take_front(MostLines),
                         To.At->Line, Fortran);
  uint32_t Last = diagnose::lastLineOfLoop(Tokens, Fortran);
  erase_if(Tokens, [&](const diagnose::Token &Token) {
    return Token.Line > (Last ? Last : To.LastLine);
  });
  for (auto [First, Second] : zip(Tokens, drop_begin(Tokens, !Tokens.empty())))
    To.Text.push_back(hash_combine(First.Text, Second.Text));
  sort(To.Text);
}

double likeness(const Traits &A, const Traits &B) {
  // One outer loop's code is much like another's, so its first inner loop is
  // compared in its place.
  double Code = A.FirstInner && B.FirstInner
                    ? byCode(*A.FirstInner, *B.FirstInner)
                    : byCode(*A.Loop, *B.Loop);
  return 1 + byShape(A, B) + byCounts(*A.Loop, *B.Loop) + Code +
         byTime(*A.Loop, *B.Loop) + byText(A, B);
}

std::vector<uint64_t> textMark(const Traits &Traits) {
  // A line that uses a library can hold several of its loops.
  return Traits.Loop->UserSite ? std::vector<uint64_t>() : Traits.Text;
}

std::vector<uint64_t> codeMark(const Traits &Traits) {
  const Loop &Representative =
      Traits.FirstInner ? *Traits.FirstInner : *Traits.Loop;
  if (!Representative.Code || !Representative.Code->Machine)
    return {};
  std::vector<uint64_t> Mark = {Traits.Depth, Traits.FirstInner != nullptr};
  for (const auto &[Class, Seen] : Representative.Code->Machine->Mix)
    Mark.insert(Mark.end(), {static_cast<uint64_t>(Class), Seen.Count});
  return Mark;
}

std::vector<uint64_t> countsMark(const Traits &Traits) {
  const Counts &Work = Traits.Loop->Work;
  if (!Traits.Loop->Entries || !Work.Iterations.value_or(0))
    return {};
  return {*Traits.Loop->Entries, *Work.Iterations, Work.Flops.value_or(0),
          Work.Bytes.value_or(0), Traits.LastLine - Traits.At->Line};
}

} // namespace loopreport::compare
