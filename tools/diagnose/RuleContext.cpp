//===- RuleContext.cpp - One loop, as the rules see it --------------------===//

#include "tools/diagnose/RuleContext.h"

#include "tools/diagnose/AccessNames.h"
#include "tools/diagnose/Reordering.h"
#include "tools/report/Projections.h"
#include "tools/support/Strings.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {
namespace {

/// A longer loop is quoted a statement at a time.
constexpr uint32_t MostLines = 200;
/// How far a loop may reach past the last line that has instructions.
constexpr uint32_t UnseenLines = 12;
/// How far a statement may reach from the line that it is known by.
constexpr uint32_t Reach = 3;

const machine::Figures NoFigures;

bool isUsers(const Location &Where) {
  return Where.Line && !facts::isSystemHeader(Where.File);
}

Excerpt textOf(const Loop &Loop, Sources &Text) {
  if (Loop.IsBody || !isUsers(Loop.Where))
    return {};
  uint32_t Last = Loop.Where.Line;
  if (!Loop.Regions.empty() && Loop.Regions.front().File == Loop.Where.File)
    Last = std::max(Last, Loop.Regions.front().Last);
  if (Last - Loop.Where.Line > MostLines)
    return {};
  ArrayRef<StringRef> Lines = Text.lines(Loop.Where.File);
  bool Fortran = isFortranFile(Loop.Where.File);
  // Machine code shows neither a closing brace nor the lines of a way out.
  if (!Loop.Described && Last <= Lines.size()) {
    ArrayRef<StringRef> Ahead =
        Lines.take_front(Last + UnseenLines).drop_front(Loop.Where.Line - 1);
    Last =
        std::max(Last, lastLineOfLoop(tokenize(Ahead, Loop.Where.Line, Fortran),
                                      Fortran));
  }
  return {Lines, Loop.Where.Line, Last, Fortran};
}

std::string quotedOr(const std::string &Quote, StringRef Otherwise) {
  return Quote.empty() ? Otherwise.str() : "`" + Quote + "`";
}

/// Whether the loop's source shows why a check for overlap would fail.
bool sourceExplainsOverlap(dependence::Program &Program, const Loop &Checked) {
  auto Source = dependence::LoopAnalysis::at(Program, Checked.Where);
  return Source && (Source->worksInPlace() || Source->feedsLaterIterations());
}

} // namespace

ReportContext::ReportContext(const Report &Whole, Sources &Text,
                             const Settings &With)
    : Whole(Whole), Text(Text), With(With), Children(Whole.Loops.size()),
      Program(Whole, Text) {
  for (const Loop &Loop : Whole.Loops) {
    ShortFiles.try_emplace(Loop.Where.File, Loop.Where.ShortFile);
    if (Loop.Parent && Loop.Code && !Loop.neverRan())
      Children[*Loop.Parent].push_back(&Loop);
    if (failedOverlapCheck(Loop) && !sourceExplainsOverlap(Program, Loop))
      Overlapping.insert(Loop.Function);
  }
}

RuleContext::RuleContext(const ReportContext &In, std::optional<uint32_t> Index,
                         const report::Loop &Loop, dependence::Program *Own)
    : In(In), Program(Own ? *Own : In.Program), Ran(In.Whole.Ran), Loop(Loop),
      Code(*Loop.Code), Machine(Code.Machine ? *Code.Machine : NoFigures),
      Children(Index ? ArrayRef(In.Children[*Index])
                     : ArrayRef<const report::Loop *>()),
      Dialect(Loop.Compiler, Loop.UserSite.value_or(Loop.Where).File, Ran.Kind),
      Text(textOf(Loop, In.Text)), Blocked(*this) {}

const dependence::LoopAnalysis *RuleContext::source() const {
  if (!Source)
    Source.emplace(Loop.IsBody
                       ? std::nullopt
                       : dependence::LoopAnalysis::at(Program, Loop.Where));
  return *Source ? &**Source : nullptr;
}

Figure RuleContext::gain(machine::Change Change) const {
  return Machine.Model ? Figure(speedupOf(Change, *Machine.Model, Loop))
                       : std::nullopt;
}

const Remark *
RuleContext::remark(std::initializer_list<StringRef> Names) const {
  auto Found = find_if(Loop.Remarks, [&](const Remark &Remark) {
    return is_contained(Names, Remark.Name);
  });
  return Found == Loop.Remarks.end() ? nullptr : &*Found;
}

bool areFew(double Iterations, uint64_t PerTrip) {
  return Iterations < std::max(FewestIterations, 2.0 * PerTrip);
}

bool RuleContext::hasShortEntries(uint64_t PerTrip) const {
  return Loop.IterationsPerEntry && areFew(*Loop.IterationsPerEntry, PerTrip);
}

bool RuleContext::inSystemHeader() const {
  return isLibraryFile(Loop.Where.File);
}

bool RuleContext::isCompilersOwn() const {
  if (Loop.Described || Loop.Regions.empty() || Code.vectorized())
    return false;
  // It ends on the directive, where the user's loop only starts.
  ArrayRef<StringRef> Lines = In.Text.lines(Loop.Regions.front().File);
  uint32_t Last = Loop.Regions.front().Last;
  return Last && Last <= Lines.size() &&
         Lines[Last - 1].contains_insensitive("omp ") &&
         Lines[Last - 1].contains_insensitive(" simd");
}

bool RuleContext::builtForThisCpu() const {
  if (!Loop.TargetCPU.empty() &&
      (Loop.TargetCPU == Ran.ModelCpu || Loop.TargetCPU == "native"))
    return true;
  return std::max(Loop.TargetVectorBits, Machine.WidestBits) >= Ran.VectorBits;
}

bool RuleContext::callsEachTrip() const {
  return any_of(Machine.Calls, [&](const machine::Call &Call) {
    return Call.OnMainPath && !onlySetsErrno(*this, Call);
  });
}

bool RuleContext::mostlyCalls() const {
  constexpr double LeastShare = 0.9;
  return Loop.Timing && Loop.Timing->supportsRates() &&
         Loop.Calls > LeastShare * Loop.Timing->Self;
}

bool RuleContext::reducesInOrder() const {
  const std::optional<machine::Estimate> &Model = Machine.Model;
  return Model && Model->chainBound() && Model->Chain->Floating &&
         Model->Chain->Reduction && Model->Chain->Reduction != '<' &&
         !Model->Chain->Packed && Code.vectorized() && !writtenAsVectors();
}

bool RuleContext::writtenAsVectors() const {
  return Code.VectorizedBy == facts::Vectorizer::Intrinsics ||
         Text.mentions("_mm");
}

bool RuleContext::standsUnder(StringRef Directive) const {
  ArrayRef<StringRef> Lines = In.Text.lines(Loop.Where.File);
  // It is known by its own line, by its directive's, or in a collapsed nest by
  // that of an inner loop.
  return Loop.Where.Line <= Lines.size() &&
         any_of(Lines.take_front(Loop.Where.Line)
                    .take_back(Directive == "collapse" ? 4 : 2),
                [&](StringRef Line) {
                  return Line.ltrim().find_first_of("#!") == 0 &&
                         Line.contains_insensitive(Directive);
                });
}

bool RuleContext::isShared(const report::Loop &Candidate) const {
  ArrayRef<StringRef> Lines = In.Text.lines(Candidate.Where.File);
  // It is known by its own line or by its directive's.
  return Candidate.Where.Line <= Lines.size() &&
         any_of(Lines.take_front(Candidate.Where.Line).take_back(2),
                [&](StringRef Line) {
                  Line = Line.ltrim();
                  bool Directive =
                      Line.starts_with_insensitive("!$omp") ||
                      (Line.starts_with("#") && Line.contains(" omp "));
                  return Directive && !Line.contains_insensitive(" end ") &&
                         (Line.contains(" for") ||
                          Line.contains_insensitive(" do"));
                });
}

Figure RuleContext::ownSeconds() const {
  if (!Loop.Timing)
    return std::nullopt;
  return std::max(0.0, Loop.Timing->Self - Loop.Calls.value_or(0));
}

Location RuleContext::place(const Location &At) const {
  Location Where = isUsers(At) ? At : Loop.servedLine().value_or(Loop.Where);
  if (Where.ShortFile.empty())
    Where.ShortFile = In.ShortFiles.lookup(Where.File);
  if (Where.ShortFile.empty())
    Where.ShortFile = sys::path::filename(Where.File);
  return Where;
}

std::string RuleContext::at(const Location &At) const {
  Location Where = place(At);
  if (!Where.Line)
    return "";
  return Where.File == Loop.Where.File ? " at line " + utostr(Where.Line)
                                       : " at " + Where.label();
}

const Excerpt &RuleContext::around(const Location &Where) const {
  auto [Known, Fresh] = Nearby.try_emplace({Where.Line, Where.File});
  if (Fresh)
    Known->second = readAround(Where);
  return Known->second;
}

Excerpt RuleContext::readAround(const Location &Where) const {
  ArrayRef<StringRef> Lines;
  if (isUsers(Where))
    Lines = In.Text.lines(Where.File);
  if (Where.Line > Lines.size() || Lines.empty())
    return {};
  // Go back to the line on which the statement starts.
  bool Fortran = isFortranFile(Where.File);
  auto Continues = [&](uint32_t Line) {
    std::vector<Token> Both =
        tokenize(Lines.slice(Line - 2, 2), Line - 1, Fortran);
    auto First = find_if(Both, [&](const Token &T) { return T.Line == Line; });
    if (First == Both.begin() || First == Both.end() ||
        First[-1].isAny({";", "{", "}", ":", "else"}))
      return false;
    return !First[-1].is(")") ||
           !(First->isName() || First->isAny({"{", "++", "--", "(", "*"}));
  };
  uint32_t First = Where.Line;
  while (First > 1 && Where.Line - First < Reach && Continues(First))
    --First;
  return {Lines, First, std::min<uint32_t>(Where.Line + Reach, Lines.size()),
          Fortran};
}

std::string RuleContext::statement(const Location &Where,
                                   StringRef Otherwise) const {
  return quotedOr(around(Where).statementAt(Where.Line, Where.Column),
                  Otherwise) +
         at(Where);
}

std::string RuleContext::access(const Location &Where,
                                StringRef Otherwise) const {
  return quotedOr(around(Where).accessAt(Where.Line, Where.Column), Otherwise) +
         at(Where);
}

std::string RuleContext::accessOf(const Stream &Stream) const {
  return nameStream(*this, Stream).Name;
}

std::string RuleContext::access(const Stream &Stream) const {
  NamedAccess Named = nameStream(*this, Stream);
  if (!Named.Name.empty())
    return "`" + Named.Name + "`" + at(Named.Where);
  std::string Quote =
      around(Stream.Where).statementAt(Stream.Where.Line, Stream.Where.Column);
  bool InHeader = Stream.Where.Line == Loop.Where.Line &&
                  StringRef(Quote).starts_with("for");
  return "an access" +
         (Quote.empty() || InHeader ? "" : " in `" + Quote + "`") +
         at(Stream.Where);
}

std::string RuleContext::loopAt(const Location &Where) const {
  std::string Counter = around(Where).counter();
  return "the loop" + (Counter.empty() ? "" : " over `" + Counter + "`") +
         at(Where);
}

std::string RuleContext::instructions(machine::InstructionClass Class,
                                      StringRef One, StringRef Many) const {
  const machine::InstructionLocation &First = first(Class);
  return formatv("{0} ({1}`{2}`{3})", counted(count(Class), One, Many),
                 count(Class) > 1 ? "first " : "", First.Mnemonic, at(First));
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
