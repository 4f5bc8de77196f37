//===- Obstacles.cpp - What keeps a loop from being vectorized ------------===//
//
// LLVM stops at the first stage that fails, and one remark can have several
// causes. NonReductionValueUsedOutsideLoop is any value carried between
// iterations that it does not know: a recurrence, a floating-point maximum, or
// a plain sum in a loop with two exits. UnsafeDep is a dependence that it has
// proved, or one that it cannot rule out.
//
//===----------------------------------------------------------------------===//

#include "tools/diagnose/Obstacles.h"

#include "runtime/ProbeFormat.h"
#include "tools/diagnose/FlagsInEffect.h"
#include "tools/diagnose/IndexWraps.h"
#include "tools/diagnose/RuleContext.h"
#include "tools/report/Hotspots.h"
#include "tools/report/Projections.h"
#include "tools/support/Strings.h"

using namespace llvm;
using namespace loopreport::report;
using loopreport::machine::Recurrence;

namespace loopreport::diagnose {
namespace {

using Names = std::initializer_list<StringRef>;

constexpr Names ReductionRemarks = {"CantReorderFPOps"};
constexpr Names CarriedRemarks = {"NonReductionValueUsedOutsideLoop",
                                  "CantVectorizeStoreToLoopInvariantAddress"};
constexpr Names AliasRemarks = {"CantIdentifyArrayBounds", "CantReorderMemOps",
                                "CantCheckMemDepsAtRunTime", "UnsafeDep"};
constexpr Names ExitRemarks = {
    "CantComputeNumberOfIterations",
    "UnsupportedUncountableLoop",
    "TooManyUncountableEarlyExits",
    "WritesInEarlyExitLoop",
    "NoLatchEarlyExit",
    "EarlyExitTooManySuccessors",
    "EarlyExitNotLatchPredecessor",
    "UncountableEarlyExitUnsupported",
    "RecurrencesInEarlyExitLoop",
    "NonReadOnlyEarlyExitLoop",
    "NoConditionLoadForEarlyExitLoop",
    "PotentiallyFaultingEarlyExitLoop",
    "UnsafeOperationsEarlyExitLoop",
    "UnknownLatchExitCountEarlyExitLoop",
    "EarlyExitLoadInvariantAddress",
    "ConditionalUncountableExitLoad",
    "CantVectorizeAliasWithCriticalUncountableExitLoad"};
constexpr Names WrapRemarks = {"CantIdentifyArrayBounds",
                               "TooManySCEVRunTimeChecks"};
constexpr Names CallRemarks = {"CantVectorizeLibcall", "CantVectorizeCall"};

bool startsWithAny(StringRef Name, Names Prefixes) {
  return any_of(Prefixes, [&](StringRef P) { return Name.starts_with(P); });
}

CalleeKind kindOf(StringRef Name) {
  auto IsMath = [&](Names Functions) {
    return is_contained(Functions, Name) ||
           (Name.ends_with("f") && is_contained(Functions, Name.drop_back()));
  };
  if (Name.empty())
    return CalleeKind::Pointer;

  if (IsMath({"sqrt", "floor", "ceil", "trunc", "rint", "nearbyint", "round",
              "fma", "fmin", "fmax", "lrint"}))
    return CalleeKind::Instruction;
  if (IsMath({"exp", "log", "pow", "sin", "cos"}))
    return CalleeKind::VectorMath;
  if (report::isComplexRoutine(Name))
    return CalleeKind::Complex;
  if (IsMath({"tan",   "tanh",  "sinh",   "cosh",   "asin",  "acos",   "atan",
              "atan2", "erf",   "erfc",   "cbrt",   "hypot", "exp2",   "exp10",
              "expm1", "log2",  "log10",  "log1p",  "fmod",  "sincos", "lround",
              "ldexp", "frexp", "lgamma", "tgamma", "cabs",  "cexp"}))
    return CalleeKind::OtherMath;
  if (is_contained<StringRef>(
          {"malloc",  "calloc", "realloc", "free",    "rand",   "random",
           "drand48", "puts",   "putchar", "putc",    "fputc",  "fputs",
           "fwrite",  "fread",  "fgets",   "getc",    "fflush", "read",
           "write",   "memcpy", "memmove", "memset",  "memcmp", "memchr",
           "bcmp",    "strlen", "strcmp",  "strncmp", "strcpy", "strchr",
           "qsort",   "bsearch"},
          Name) ||
      Name.ends_with("printf") || Name.ends_with("scanf") ||
      startsWithAny(Name, {"std::", "operator new", "operator delete", "__",
                           "pthread_", "_gfortran_", "_Fortran"}))
    return CalleeKind::Library;
  return CalleeKind::Users;
}

/// Vector math is the fix for a call, and waiting and probes get no advice.
bool needsNoAdvice(StringRef Name) {
  return startsWithAny(Name, {"_ZGV", "__svml_", "amd_vr", "__kmpc_", "GOMP_",
                              "omp_", "MPI_", "PMPI_", "mpi_", "loopreport_"});
}

const Recurrence *floatingReduction(const RuleContext &C) {
  auto Found = find_if(C.Machine.Recurrences, [](const Recurrence &Recurrence) {
    return Recurrence.Floating && Recurrence.Reduction;
  });
  return Found == C.Machine.Recurrences.end() ? nullptr : &*Found;
}

/// An exit whose test rests on data. A counter that is spilled, or stepped in
/// several places, looks like data; so the text must not rule it out.
std::optional<Location> dataExit(const RuleContext &C) {
  if (C.Machine.DataExits.empty() ||
      (!C.Text.bound().empty() && !C.firstJump()))
    return std::nullopt;
  return C.Machine.DataExits.front();
}

/// Whether the flags already let the compiler reorder that reduction.
bool mayBeReordered(const RuleContext &C, const Recurrence &Reduction) {
  return areInEffect(C, Reduction.Reduction == '<'
                            ? "-ffinite-math-only -fno-signed-zeros"
                            : "-fassociative-math");
}

/// GCC stops at the first obstacle, which need not be one that machine code
/// shows.
void readGccReason(const RuleContext &C, Obstacles &Found) {
  const Remark *Reason = gccReason(C);
  if (!Reason)
    return;
  if (Reason->Name == "ControlFlow" ? pathsOf(C) > 1 && !Found.Exit
                                    : !Found.any() && !needsO3(C))
    (Reason->Name == "TooManyAliasChecks" ? Found.Alias : Found.Other) = Reason;
}

void readMachineCode(const RuleContext &C, Obstacles &Found) {
  if (const Recurrence *Sum = floatingReduction(C);
      Sum && !mayBeReordered(C, *Sum)) {
    Found.Extremum = Sum->Reduction == '<';
    // No flag helps a loop that also notes where the extremum is.
    bool Plain =
        !Found.Extremum || C.Text.empty() ||
        any_of(C.Text.reductions(), std::mem_fn(&Accumulation::isExtremum));
    (Plain ? Found.Reduction : Found.Dependence) = Sum->At;
  }
  // Without optimization every variable goes round through memory.
  if (const Recurrence *Carried = trueRecurrence(C);
      Carried && !C.unoptimized())
    Found.Dependence = Carried->At;
  Found.Exit = dataExit(C);
  // The machine code's exits leave out those that end the program.
  if (const Token *Jump = C.firstJump();
      !Found.Exit && Jump && Jump->isAny({"exit", "abort", "throw", "stop"}))
    Found.Exit = C.Loop.Where;
  const Remark *Reason = gccReason(C);
  Found.Reloaded = findReloads(C, Reason && Reason->Name == "UnknownTripCount");
  // Clang vectorizes such a loop with a run-time check.
  if (C.Dialect.isGcc())
    Found.WrappingIndices = findWrappingIndices(C);
  readGccReason(C, Found);
}

/// The line of the one of \p Written that has a floating-point add, or 0. An
/// add that was moved above its test has the line of that.
uint32_t floatingSum(const RuleContext &C, ArrayRef<Accumulation> Written) {
  SmallVector<uint32_t, 3> Lines;
  if (const Recurrence *Sum = floatingReduction(C))
    Lines.push_back(Sum->At.Line);
  for (machine::InstructionClass Adds :
       {machine::InstructionClass::FpAdd, machine::InstructionClass::Fma})
    if (C.count(Adds))
      Lines.push_back(C.first(Adds).Line);
  for (const Accumulation &Accumulation : Written)
    if (is_contained(Lines, Accumulation.Line) ||
        is_contained(Lines, Accumulation.Line - 1))
      return Accumulation.Line;
  return 0;
}

void explainCarriedValue(const RuleContext &C, const Remark &Remark,
                         Obstacles &Found) {
  std::vector<Accumulation> Written = C.Text.reductions();
  auto Extremum = find_if(Written, std::mem_fn(&Accumulation::isExtremum));
  const Recurrence *Sum = floatingReduction(C);
  const Recurrence *Carried = trueRecurrence(C);
  if (Extremum != Written.end() &&
      (!Carried || Carried->At.Line == Extremum->Line)) {
    Found.Reduction = Location{C.Loop.Where.File, "", Extremum->Line, 0};
    Found.Extremum = true;
  } else if (Carried) {
    Found.Dependence = Carried->At;
  } else if (Sum && Sum->Reduction == '<' && C.Text.empty()) {
    Found.Reduction = Sum->At;
    Found.Extremum = true;
  } else if ((Found.Reloaded || !Found.WrappingIndices.empty()) &&
             (!Sum || pathsOf(C) == 1)) {
    // What is carried is a value that was loaded again, or a narrow counter.
    if (Sum && !mayBeReordered(C, *Sum))
      Found.Reduction = Sum->At;
  } else if (uint32_t Line = floatingSum(C, Written); Line && !Found.Exit) {
    Found.Reduction = Location{C.Loop.Where.File, "", Line, 0};
    Found.Conditional = true;
  } else if (!Found.Exit) {
    // Such as a running sum that each iteration also stores.
    Found.Dependence = C.Machine.Recurrences.empty()
                           ? Remark.Where
                           : Location(C.Machine.Recurrences.front().At);
  }
}

bool isExplained(const Remark &Remark, const Obstacles &Found) {
  StringRef Name = Remark.Name;
  for (Names Known :
       {ReductionRemarks, CarriedRemarks, AliasRemarks, ExitRemarks})
    if (is_contained(Known, Name))
      return true;
  if (is_contained(CallRemarks, Name) || Name == "CantVectorizeInstruction")
    return Found.Call.has_value();
  if (Name == "TooManySCEVRunTimeChecks")
    return !Found.WrappingIndices.empty();
  if (Name == "CFGNotUnderstood" || Name == "NoCFGForSelect")
    return Found.Exit || Found.Call;
  // These are no reasons, or are about another copy.
  return startsWithAny(Name, {"Vectorized", "Interleav", "NotInnermost",
                              "FullyUnrolled", "Deleted", "LibraryCall"});
}

void readRemarks(const RuleContext &C, Obstacles &Found) {
  if (const Remark *Remark = C.remark(ReductionRemarks))
    Found.Reduction = Remark->Where;
  Found.Exit = dataExit(C);
  const Remark *Uncountable = C.remark(ExitRemarks);
  bool HasOneExit = !Found.Exit && !C.firstJump() && C.Machine.Checks.empty();
  Found.Reloaded = findReloads(C, Uncountable && HasOneExit);
  if (!Found.Reloaded && (Uncountable || C.remark(WrapRemarks)))
    Found.WrappingIndices = findWrappingIndices(C);
  bool ExplainsCount =
      (Found.Reloaded && (!Found.Reloaded->Bounds.empty() || !C.source())) ||
      !Found.WrappingIndices.empty();
  if (!Found.Exit && Uncountable && !(HasOneExit && ExplainsCount))
    Found.Exit = Uncountable->Where;
  // The vectorizer may give up at a reloaded value before it comes to an exit.
  if (!Found.Exit && Found.Reloaded && C.firstJump())
    Found.Exit = C.Loop.Where;
  if (const Remark *Remark = C.remark(CarriedRemarks))
    explainCarriedValue(C, *Remark, Found);
  if (const Remark *Remark = C.remark(AliasRemarks)) {
    StringRef Message = Remark->Message;
    if (Message.contains("Backward loop") || Message.contains("Forward loop"))
      Found.Dependence = Remark->Where;
    else if (Remark->Name != "CantIdentifyArrayBounds" ||
             C.Code.strides().Indirect ||
             (!Found.Reloaded && Found.WrappingIndices.empty()))
      Found.Alias = Remark;
  }
  auto Other = find_if(C.Loop.Remarks, [&](const Remark &Remark) {
    return !isExplained(Remark, Found);
  });
  if (Other != C.Loop.Remarks.end())
    Found.Other = &*Other;
}

} // namespace

std::string calleeName(StringRef Symbol) {
  std::string Name = shortFunctionName(Symbol);
  return Name.substr(0, Name.find_first_of("@."));
}

bool mayHaveEffects(StringRef Name) {
  // The source shows a memcpy that it has; any other was a loop. A failed check
  // does not come back.
  bool Accessor =
      startsWithAny(Name, {"std::vector", "std::array", "std::span"}) &&
      (Name.ends_with("::operator[]") || Name.ends_with("::size"));
  return kindOf(Name) > CalleeKind::OtherMath && !Accessor &&
         !startsWithAny(Name, {"_ZGV", "__svml_", "amd_vr", "loopreport_",
                               "memcpy", "memmove", "memset", "__assert_fail",
                               "__powi", "__kmpc_dispatch", "__kmpc_for_static",
                               "GOMP_loop", "_gfortran_pow_"});
}

bool onlySetsErrno(const RuleContext &C, const machine::Call &Call) {
  // The instruction is there too, unless the code is not optimized.
  return is_contained<StringRef>({"sqrt", "sqrtf"}, calleeName(Call.Callee)) &&
         (!Call.OnMainPath || C.count(machine::InstructionClass::ExpensiveFp));
}

std::vector<Callee> calleesOf(const RuleContext &C) {
  std::vector<Callee> Found;
  StringMap<size_t> Index;
  for (const machine::Call &Call : C.Machine.Calls) {
    std::string Name = calleeName(Call.Callee);
    if (needsNoAdvice(Name))
      continue;
    Callee Added{Name, kindOf(Name), Call.At, Call.OnMainPath};
    if (onlySetsErrno(C, Call))
      Added = {Name, CalleeKind::ErrnoOnly, Call.At, false};
    auto [Known, Fresh] = Index.try_emplace(Name, Found.size());
    if (Fresh)
      Found.push_back(std::move(Added));
    else if (Added.OnMainPath && !Found[Known->second].OnMainPath)
      Found[Known->second] = std::move(Added);
  }
  StringMap<double> Seconds;
  for (const report::Callee &Callee : C.Loop.Callees)
    Seconds[calleeName(Callee.Name)] += Callee.Seconds;
  auto Rank = [&](const Callee &Callee) {
    return std::tuple(-Seconds.lookup(Callee.Name), !Callee.OnMainPath,
                      Callee.At.Address);
  };
  sort(Found,
       [&](const Callee &A, const Callee &B) { return Rank(A) < Rank(B); });
  return Found;
}

Obstacles::Obstacles(const RuleContext &C) {
  if (C.Loop.IsBody || !isScalar(C))
    return;
  for (const Callee &Callee : calleesOf(C))
    Call = std::max(Call.value_or(Callee.Kind), Callee.Kind);
  if (C.Loop.Described)
    readRemarks(C, *this);
  else
    readMachineCode(C, *this);
}

bool isScalar(const RuleContext &C) {
  return C.Loop.Innermost && !C.Code.vectorized() &&
         !C.Loop.bypassesVectorCode();
}

bool isBelowO2(const RuleContext &C) {
  return is_contained<StringRef>({"O0", "O1", "Og", "Os", "Oz"},
                                 C.Loop.OptLevel);
}

bool needsO3(const RuleContext &C) {
  return isBelowO2(C) || (C.Dialect.isGcc() && C.Loop.OptLevel == "O2");
}

uint64_t pathsOf(const RuleContext &C) {
  size_t Added = count_if(C.Machine.Calls, [&](const machine::Call &Call) {
    return onlySetsErrno(C, Call);
  });
  if (C.Code.vectorized())
    Added += C.count(machine::InstructionClass::Masked);
  if (!C.Loop.Described && Added && Added >= C.Machine.Forks.size())
    return 1;
  return C.Code.Paths.value_or(1);
}

bool mayKeepBranches(const RuleContext &C) {
  if (!C.Dialect.isGcc() || pathsOf(C) < 2)
    return false;
  // GCC looks at control flow before it looks at reductions.
  const Remark *Reason = gccReason(C);
  return !Reason || Reason->Name != "UnsupportedCycle";
}

bool mayNotPay(const RuleContext &C) {
  return C.Code.strides().Indirect &&
         (pathsOf(C) > 1 ||
          any_of(C.Code.Streams, std::mem_fn(&Stream::Stores)));
}

bool needsManyOverlapTests(const RuleContext &C) {
  // The default of `vect-max-version-for-alias-checks`.
  constexpr size_t MostTests = 10;
  size_t Stores = count_if(C.Code.Streams, std::mem_fn(&Stream::Stores));
  size_t Loads = C.Code.Streams.size() - Stores;
  return C.Dialect.isGcc() && !C.Dialect.isFortran() &&
         (Stores * Loads) + (Stores * (Stores - 1) / 2) > MostTests;
}

const Remark *gccReason(const RuleContext &C) {
  return C.Loop.Described || C.Loop.Remarks.empty() ? nullptr
                                                    : &C.Loop.Remarks.front();
}

double withItsStrides(const RuleContext &C, double Gain) {
  // The model supposes unit strides. Any other takes about a cycle an element,
  // and a walk down a column waits for a whole line from L2 each time.
  constexpr double LineCycles = 2;
  facts::Strides Streams = C.Code.strides();
  double Least =
      (1.5 * Streams.Indirect) + Streams.Unknown + Streams.Constant / 2.0;
  Least = std::max(
      Least,
      LineCycles * count_if(C.Code.strided(), [](const Stream &Stream) {
        return Stream.StepBytes >= format::CacheLineBytes ||
               (Stream.Kind == facts::StreamKind::Unknown && Stream.UnitIn);
      }));
  if (Least > 0 && C.Machine.Model)
    Gain = std::min(Gain, C.Code.ModelledCycles.value_or(
                              C.Machine.Model->Cycles / C.Code.Lanes) /
                              entryOverlap(C.Loop) / Least);
  return std::max(Gain, 1.0);
}

Figure vectorGain(const RuleContext &C) {
  Figure Gain = C.gain(machine::Change::FullyVectorized);
  if (!Gain)
    return Gain;
  // An entry costs a vector loop about two scalar iterations at least.
  if (C.Loop.IterationsPerEntry)
    Gain =
        std::min(*Gain, *C.Loop.IterationsPerEntry / 2 / entryOverlap(C.Loop));
  return withItsStrides(C, *Gain);
}

const Recurrence *trueRecurrence(const RuleContext &C) {
  auto Found = find_if(C.Machine.Recurrences, [](const Recurrence &Recurrence) {
    return !Recurrence.Reduction;
  });
  return Found == C.Machine.Recurrences.end() ? nullptr : &*Found;
}

} // namespace loopreport::diagnose
