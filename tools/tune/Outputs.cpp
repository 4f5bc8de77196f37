//===- Outputs.cpp - Whether two runs gave the same result ----------------===//

#include "tools/tune/Outputs.h"

#include "tools/support/Patterns.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"

#include <charconv>
#include <cmath>

using namespace llvm;

namespace loopreport::tune {
namespace {

struct Number {
  double Value = 0;
  bool IsWhole = false;
};

/// Takes one from the front of Text, if it starts with one.
std::optional<Number> takeNumber(StringRef &Text) {
  StringRef Digits = Text.drop_front(Text.starts_with("-"));
  Digits.consume_front(".");
  if (Digits.empty() || !isDigit(Digits.front()))
    return std::nullopt;
  Number Read;
  auto [End, Fault] = std::from_chars(Text.begin(), Text.end(), Read.Value);
  if (Fault != std::errc())
    return std::nullopt;
  StringRef Taken = Text.take_front(End - Text.begin());
  // A hexadecimal checksum can look like a number with an exponent.
  Read.IsWhole = Taken.find_first_of(".+-", 1) == StringRef::npos &&
                 !Taken.starts_with(".");
  Text = Text.drop_front(Taken.size());
  return Read;
}

struct Gap {
  double Relative = 0;
  bool Allowed = true;
};

/// Absent if more differs than numbers and the spaces that pad them.
std::optional<Gap> compareNumbers(StringRef A, StringRef B,
                                  const Tolerance &Allowed) {
  Gap Found;
  for (bool InWord = false;;) {
    if (!A.empty() && !B.empty() &&
        (isSpace(A.front()) || isSpace(B.front()))) {
      // A sign may take the place of a space.
      if (InWord && isSpace(A.front()) != isSpace(B.front()) &&
          !A.starts_with("-") && !B.starts_with("-"))
        return std::nullopt;
      A = A.ltrim();
      B = B.ltrim();
      InWord = false;
    }
    if (A.empty() || B.empty())
      return A.empty() && B.empty() ? std::optional(Found) : std::nullopt;
    bool MayStart = !InWord || A.starts_with("-") || B.starts_with("-");
    std::optional<Number> Old = MayStart ? takeNumber(A) : std::nullopt;
    if (!Old) {
      if (A.front() != B.front())
        return std::nullopt;
      InWord = isAlnum(A.front()) || A.front() == '_';
      A = A.drop_front();
      B = B.drop_front();
      continue;
    }
    StringRef Before = B;
    std::optional<Number> New = takeNumber(B);
    if (!New)
      return std::nullopt;
    // By their digits, since a double does not hold every whole number.
    size_t Length = Before.size() - B.size();
    if (Old->IsWhole && New->IsWhole &&
        (Old->Value != New->Value ||
         (Old->Value != 0 &&
          StringRef(A.data() - Length, Length) != Before.take_front(Length))))
      return std::nullopt;
    InWord = true;
    double Apart = std::abs(Old->Value - New->Value);
    if (Apart <= Allowed.Absolute)
      continue;
    double Relative =
        Apart / std::max(std::abs(Old->Value), std::abs(New->Value));
    Found.Relative = std::max(Found.Relative, Relative);
    Found.Allowed &= Relative <= Allowed.Relative;
  }
}

/// The part of a line around its first difference from Other.
std::string excerpt(StringRef Line, StringRef Other) {
  constexpr size_t Lead = 40;
  constexpr size_t Longest = 70;
  size_t Same = std::ranges::mismatch(Line, Other).in1 - Line.begin();
  size_t From = Same - std::min(Same, Lead);
  return (From ? "`..." : "`") +
         elideEnd(printable(Line.substr(From, 2 * Longest).rtrim('\n')),
                  Longest) +
         "`";
}

/// With its end, if it has one; empty after the last.
StringRef firstLine(StringRef Text) {
  return Text.take_front(std::min(Text.find('\n'), Text.size()) + 1);
}

} // namespace

std::optional<Difference> compareOutputs(StringRef Expected, StringRef Actual,
                                         const Tolerance &Allowed) {
  if (Expected == Actual)
    return std::nullopt;
  if (Expected.contains('\0'))
    return Difference{"byte " +
                          utostr(std::ranges::mismatch(Expected, Actual).in1 -
                                 Expected.begin() + 1) +
                          " differs",
                      {}};
  auto IsIgnored = [&](StringRef Line) {
    return !Line.empty() &&
           any_of(Allowed.Ignored, [&](const std::string &Pattern) {
             return holdsPattern(Pattern, Line.rtrim("\r\n"));
           });
  };

  std::optional<Difference> Found;
  for (size_t Line = 1; !Expected.empty() || !Actual.empty();) {
    StringRef Old = firstLine(Expected);
    StringRef New = firstLine(Actual);
    bool SkipsOld = Old != New && IsIgnored(Old);
    bool SkipsNew = Old != New && IsIgnored(New);
    if (Old != New && !SkipsOld && !SkipsNew) {
      std::optional<Gap> Apart = compareNumbers(Old, New, Allowed);
      if (!Apart || !Apart->Allowed || Allowed.isExact()) {
        if (!Found || !Apart)
          Found = {"line " + utostr(Line) + " is " +
                       (New.empty() ? "missing" : excerpt(New, Old)) +
                       ", not " + (Old.empty() ? "the end" : excerpt(Old, New)),
                   {}};
        if (!Apart)
          return Found;
        Found->Relative =
            std::max(Found->Relative.value_or(0), Apart->Relative);
      }
    }
    if (SkipsOld || !SkipsNew)
      Expected = Expected.drop_front(Old.size());
    if (SkipsNew || !SkipsOld) {
      Actual = Actual.drop_front(New.size());
      ++Line;
    }
  }
  return Found;
}

} // namespace loopreport::tune
