//===- Hotspots.cpp - Tallying a loop's samples by instruction ------------===//

#include "tools/report/Hotspots.h"

#include "tools/report/Threads.h"

using namespace llvm;

namespace loopreport::report {
namespace {

/// The most samples in which one of the loop's floating-point registers held a
/// subnormal number.
uint64_t subnormalSamples(const format::SubnormalSamplesRecord &Record,
                          const machine::Figures &Code) {
  uint32_t Most = 0;
  for (auto [Mask, ByRegister] : zip(Code.FpRegisters, Record.Samples))
    for (auto [Register, Samples] : enumerate(ByRegister))
      if ((Mask >> Register) & 1)
        Most = std::max(Most, Samples);
  return Most;
}

/// Without its parameters, or `@plt`.
StringRef bareRoutineName(StringRef Name) {
  return Name.take_until([](char Next) { return Next == '(' || Next == '@'; });
}

} // namespace

RoutineKind routineKind(StringRef Name) {
  using enum RoutineKind;
  StringRef Bare = bareRoutineName(Name);
  auto StartsAs = [&](std::initializer_list<StringRef> Prefixes) {
    return any_of(Prefixes,
                  [&](StringRef Prefix) { return Bare.starts_with(Prefix); });
  };
  auto IsMember = [&](std::initializer_list<StringRef> Members) {
    return Bare.contains("std::") && any_of(Members, [&](StringRef Member) {
             return Bare.contains(Member);
           });
  };
  if (is_contained<StringRef>({"malloc", "calloc", "free", "cfree",
                               "aligned_alloc", "posix_memalign", "memalign",
                               "strdup"},
                              Bare) ||
      StartsAs({"operator new", "operator delete",
                "_FortranAAllocatableAllocate",
                "_FortranAAllocatableDeallocate"}))
    return Allocator;
  if (Bare == "realloc" ||
      IsMember({"::_M_realloc_", "::_M_mutate", "::_M_rehash",
                "::__push_back_slow_path", "::__emplace_back_slow_path",
                "::__grow_by"}))
    return Growth;
  if (StartsAs(
          {"memset", "memcpy", "memmove", "__memset", "__memcpy", "__memmove"}))
    return BlockCopy;
  if (StartsAs({"_gfortran_internal_pack", "_gfortran_internal_unpack",
                "_FortranACopyInAssign", "_FortranACopyOutAssign",
                "_FortranAShallowCopy"}))
    return ArgumentCopy;
  if (StartsAs({"_gfortran_cshift", "_gfortran_eoshift", "_gfortran_spread",
                "_gfortran_reshape", "_FortranACshift", "_FortranAEoshift",
                "_FortranASpread", "_FortranAReshape", "_FortranATranspose"}))
    return Rearrangement;
  return Other;
}

bool isComplexRoutine(StringRef Name) {
  return is_contained<StringRef>(
      {"__muldc3", "__mulsc3", "__divdc3", "__divsc3"}, Name);
}

void StackDetail::add(const profile::Thread &Thread,
                      const profile::Stack &Sample,
                      const machine::Figures *Code) {
  StackDetail More{Sample.Kernel};
  if (Sample.Subnormals && Code)
    More.SubnormalNs =
        Sample.CpuNs / Sample.Samples *
        std::min(Sample.Samples, subnormalSamples(*Sample.Subnormals, *Code));
  More.KernelUnknownNs = Thread.TellsKernelTime ? 0 : Sample.CpuNs;
  More.SubnormalUnknownNs = Thread.TellsSubnormals ? 0 : Sample.CpuNs;
  add(More);
}

void StackDetail::add(const StackDetail &More) {
  Kernel.SystemNs += More.Kernel.SystemNs;
  Kernel.SystemCallNs += More.Kernel.SystemCallNs;
  Kernel.PageFaults += More.Kernel.PageFaults;
  SubnormalNs += More.SubnormalNs;
  KernelUnknownNs += More.KernelUnknownNs;
  SubnormalUnknownNs += More.SubnormalUnknownNs;
}

void HotspotTally::add(CallStack Stack, ArrayRef<Function> Functions,
                       uint64_t Ns, const StackDetail &Detail) {
  Hotspot Found{Stack.back()->Address};
  for (size_t Caller = Stack.size() - 1; Caller > 0 && Found.Routine.empty();
       --Caller) {
    StringRef Entered = Functions[Stack[Caller - 1]->Function].Name;
    StringRef Called = Stack[Caller]->Callee;
    if (Found.Callee.empty())
      Found.Callee = Called.empty() ? Entered : Called;
    // They differ after a tail call, and for a library's variant of a routine.
    for (StringRef Name : {Entered, Called})
      if (RoutineKind Kind = routineKind(Name); Kind != RoutineKind::Other) {
        Found.Kind = Kind;
        Found.Routine = Name;
      }
  }
  Hotspot &Sums =
      Hotspots.try_emplace({Found.Address, Found.Routine}, Found).first->second;
  Sums.Seconds += seconds(Ns);
  if (uint64_t TrapNs = Detail.Kernel.SystemNs - Detail.Kernel.SystemCallNs) {
    Sums.TrapSeconds += seconds(TrapNs);
    Sums.PageFaults += Detail.Kernel.PageFaults;
  }
  Total.add(Detail);
  SelfNs += Ns;
  OwnSystemNs += Stack.size() == 1 ? Detail.Kernel.SystemNs : 0;
}

void HotspotTally::describe(Loop &Result, const Run &Ran) const {
  constexpr uint64_t UnknownOneIn = 10;
  append_range(Result.Hotspots, make_second_range(Hotspots));
  sort(Result.Hotspots, [](const Hotspot &A, const Hotspot &B) {
    return std::tie(B.Seconds, A.Address, A.Routine) <
           std::tie(A.Seconds, B.Address, B.Routine);
  });
  if (Ran.TellsKernelTime && Total.KernelUnknownNs <= SelfNs / UnknownOneIn) {
    Result.System = seconds(Total.Kernel.SystemNs);
    Result.OwnSystem = seconds(OwnSystemNs);
    Result.PageFaults = 0;
    for (const Hotspot &Spot : Result.Hotspots)
      *Result.PageFaults += Spot.PageFaults;
  }
  if (Ran.TellsSubnormals && Result.Code && Result.Code->Machine &&
      Total.SubnormalUnknownNs <= SelfNs / UnknownOneIn)
    Result.Subnormal = seconds(Total.SubnormalNs);
}

} // namespace loopreport::report
