//===- Case.cpp - One loop, as the rules see it ---------------------------===//

#include "tools/diagnose/Case.h"

#include "tools/support/Strings.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {
namespace {

/// A longer loop is quoted a statement at a time.
constexpr uint32_t MostLines = 200;
/// How far a statement may reach from the line that it is known by.
constexpr uint32_t Reach = 3;

const machine::Figures NoFigures;

Excerpt textOf(const Loop &Of, Sources &Text) {
  if (!Of.Where.Line || facts::isSystemHeader(Of.Where.File))
    return {};
  uint32_t Last = Of.Where.Line;
  if (!Of.Regions.empty() && Of.Regions.front().File == Of.Where.File)
    Last = std::max(Last, Of.Regions.front().Last);
  if (Last - Of.Where.Line > MostLines)
    return {};
  return {Text.lines(Of.Where.File), Of.Where.Line, Last,
          isFortranFile(Of.Where.File)};
}

bool isUsers(const Location &Where) {
  return Where.Line && !facts::isSystemHeader(Where.File);
}

std::string quotedOr(const std::string &Quote, StringRef Otherwise) {
  return Quote.empty() ? Otherwise.str() : "`" + Quote + "`";
}

} // namespace

Context::Context(const Report &Whole, Sources &Text, const Settings &With)
    : Whole(Whole), Text(Text), With(With), Children(Whole.Loops.size()) {
  for (const Loop &Each : Whole.Loops) {
    ShortFiles.try_emplace(Each.Where.File, Each.Where.ShortFile);
    if (Each.Parent && Each.Code && !Each.neverRan())
      Children[*Each.Parent].push_back(&Each);
  }
}

Case::Case(const Context &In, uint32_t Index)
    : In(In), Ran(In.Whole.Ran), Loop(In.Whole.Loops[Index]), Code(*Loop.Code),
      Machine(Code.Machine ? *Code.Machine : NoFigures),
      Children(In.Children[Index]),
      Speaks(Loop.Compiler, Loop.UserSite.value_or(Loop.Where).File),
      Text(textOf(Loop, In.Text)), Blocked(*this) {}

Figure Case::gain(machine::Change By) const {
  return Machine.Model ? Figure(Machine.Model->speedup(By)) : std::nullopt;
}

const Remark *Case::remark(std::initializer_list<StringRef> Names) const {
  auto Found = find_if(Loop.Remarks, [&](const Remark &Said) {
    return is_contained(Names, Said.Name);
  });
  return Found == Loop.Remarks.end() ? nullptr : &*Found;
}

bool Case::inSystemHeader() const {
  return facts::isSystemHeader(Loop.Where.File);
}

bool Case::builtForThisCpu() const {
  if (!Loop.TargetCPU.empty() &&
      (Loop.TargetCPU == Ran.ModelCpu || Loop.TargetCPU == "native"))
    return true;
  return std::max(Loop.TargetVectorBits, Machine.WidestBits) >= Ran.VectorBits;
}

bool Case::callsEachTrip() const {
  return any_of(Machine.Calls, std::mem_fn(&machine::Call::OnMainPath));
}

Figure Case::ownSeconds() const {
  if (!Loop.Timing)
    return std::nullopt;
  return std::max(0.0, Loop.Timing->Self - Loop.Calls.value_or(0));
}

Location Case::place(const Place &At) const {
  Location Where =
      isUsers(At.Where) ? At.Where : Loop.UserSite.value_or(Loop.Where);
  if (Where.ShortFile.empty())
    Where.ShortFile = In.ShortFiles.lookup(Where.File);
  if (Where.ShortFile.empty())
    Where.ShortFile = sys::path::filename(Where.File);
  return Where;
}

std::string Case::at(const Place &At) const {
  Location Where = place(At);
  if (!Where.Line)
    return "";
  return Where.File == Loop.Where.File ? " at line " + utostr(Where.Line)
                                       : " at " + Where.label();
}

Excerpt Case::around(const Location &Where) const {
  ArrayRef<StringRef> Lines;
  if (isUsers(Where))
    Lines = In.Text.lines(Where.File);
  if (Where.Line > Lines.size() || Lines.empty())
    return {};
  // Go back to the line on which the statement starts.
  bool Fortran = isFortranFile(Where.File);
  auto GoesOn = [&](StringRef Line) {
    Line = Line.rtrim();
    return !Line.empty() && !Line.contains("//") && !Line.ends_with("*/") &&
           StringRef(Fortran ? "&" : "=+-*/,(&|?").contains(Line.back());
  };
  uint32_t First = Where.Line;
  while (First > 1 && Where.Line - First < Reach && GoesOn(Lines[First - 2]))
    --First;
  return {Lines, First, std::min<uint32_t>(Where.Line + Reach, Lines.size()),
          Fortran};
}

std::string Case::statement(const Place &At, StringRef Otherwise) const {
  const Location &Where = At.Where;
  return quotedOr(around(Where).statementAt(Where.Line, Where.Column),
                  Otherwise) +
         at(At);
}

std::string Case::access(const Place &At, StringRef Otherwise) const {
  const Location &Where = At.Where;
  return quotedOr(around(Where).accessAt(Where.Line, Where.Column), Otherwise) +
         at(At);
}

std::string Case::loopAt(const Location &Where) const {
  std::string Counter = around(Where).counter();
  return "the loop" + (Counter.empty() ? "" : " over `" + Counter + "`") +
         at(Where);
}

std::string Case::instructions(machine::Sort Of, StringRef One,
                               StringRef Many) const {
  const machine::Spot &First = first(Of);
  return formatv("{0} ({1}`{2}`{3})", counted(count(Of), One, Many),
                 count(Of) > 1 ? "first " : "", First.Mnemonic, at(First));
}

std::string Case::add(StringRef Pragma) const {
  return formatv("add `{0}` before the loop{1}", Pragma,
                 inSystemHeader() ? "" : at(Loop.Where));
}

std::string Case::addSimd(StringRef Clauses) const {
  return formatv(
      "{0} and compile with `{1}`",
      add(Speaks.omp(Clauses.empty() ? "simd" : "simd " + Clauses.str())),
      Speaks.simdFlag());
}

std::string listed(ArrayRef<std::string> Names) {
  constexpr size_t Most = 4;
  std::vector<std::string> Parts;
  for (const std::string &Name :
       Names.take_front(Names.size() > Most ? Most - 1 : Most))
    Parts.push_back("`" + Name + "`");
  if (Parts.size() < Names.size())
    Parts.push_back(utostr(Names.size() - Parts.size()) + " others");
  if (Parts.size() < 2)
    return join(Parts, "");
  return join(drop_end(Parts), ", ") + " and " + Parts.back();
}

std::string rounded(double Value) {
  if (Value >= 100)
    return formatv("{0:F0}", Value);
  std::string Digits = formatv(Value < 1 ? "{0:F2}" : "{0:F1}", Value);
  return StringRef(Digits).rtrim('0').rtrim('.').str();
}

} // namespace loopreport::diagnose
