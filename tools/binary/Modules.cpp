//===- Modules.cpp - Loading a profile's modules --------------------------===//
//
// The profile's own copy of a module comes first. The file that the program
// loaded serves only if its build ID shows that it is still the same.
//
//===----------------------------------------------------------------------===//

#include "tools/binary/Binary.h"
#include "tools/profile/Profile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

#include <unordered_map>

using namespace llvm;

namespace loopreport::binary {
namespace {

void addSamples(const profile::Profile &Profile,
                MutableArrayRef<Request> ByModule) {
  struct Seen {
    uint64_t Samples = 0;
    bool Calls = false;

    void add(Seen More) {
      Samples += More.Samples;
      Calls |= More.Calls;
    }
  };
  std::vector<std::unordered_map<uint64_t, Seen>> All(ByModule.size());
  for (const profile::Process &Process : Profile.Processes)
    for (const profile::Thread &Thread : Process.Threads) {
      std::vector<Seen> ByFrame(Thread.Frames.size());
      for (const profile::Stack &Stack : Thread.Stacks)
        ByFrame[Stack.Leaf].Samples += Stack.Samples;
      // A frame comes after its caller, so its sum is complete when it is read.
      for (size_t Index : reverse(seq(ByFrame.size()))) {
        const profile::Frame &Frame = Thread.Frames[Index];
        if (ByFrame[Index].Samples == 0)
          continue;
        if (Frame.Caller)
          ByFrame[*Frame.Caller].add({ByFrame[Index].Samples, true});
        if (Frame.Module)
          All[*Frame.Module][Frame.Address].add(ByFrame[Index]);
      }
    }
  for (auto [Request, Own] : zip(ByModule, All))
    for (auto [Address, At] : Own) {
      Request.Samples[Address] = At.Samples;
      if (At.Calls)
        Request.Calls.insert(Address);
    }
}

bool hasCounters(const profile::Profile &Profile, uint32_t Module) {
  for (const profile::Process &Process : Profile.Processes)
    for (const profile::Thread &Thread : Process.Threads)
      for (const profile::CounterBlock &Block : Thread.Counters)
        if (Block.Module == Module)
          return true;
  return false;
}

Expected<Binary> loadModule(const profile::Module &Module,
                            const Request &Request) {
  std::string Why = "the profile holds no copy of it";
  if (!Module.StoredCopy.empty()) {
    Expected<Binary> Stored = load(Module.StoredCopy, Module, Request);
    if (Stored)
      return Stored;
    Why = "its copy " + Module.StoredCopy + " is damaged (" +
          toString(Stored.takeError()) + ")";
  }
  if (!Module.BuildId.empty())
    if (std::optional<Binary> Original =
            expectedToStdOptional(load(Module.Path, Module, Request)))
      return std::move(*Original);
  return createStringError(Why + ", and the file that ran is gone or may have "
                                 "changed; run the program again");
}

} // namespace

Settings settingsFor(const profile::Profile &Profile, Settings Given) {
  if (Given.Cpu) {
    Given.VectorBits = Given.Cpu->VectorBits;
    return Given;
  }
  if (Profile.Processes.empty())
    return Given;
  const profile::Process &Busiest = *std::ranges::max_element(
      Profile.Processes, {}, &profile::Process::CpuNs);
  Given.VectorBits = Busiest.VectorBits;
  Given.Cpu = machine::identifyCpu(Busiest.CpuVendor, Busiest.CpuSignature);
  if (!Given.Cpu)
    Given.WhyNoCpu = (Busiest.CpuVendor.empty()
                          ? "the profile does not identify its CPU"
                          : formatv("no model is known for the CPU {0} {1:x}",
                                    Busiest.CpuVendor, Busiest.CpuSignature)
                                .str()) +
                     "; name one with --cpu";
  return Given;
}

std::vector<Binary> loadModules(const profile::Profile &Profile,
                                const Settings &Settings) {
  std::vector<Request> Requests(Profile.Modules.size(), Request{Settings});
  addSamples(Profile, Requests);
  std::vector<Binary> Binaries(Profile.Modules.size());
  for (auto [Index, Module] : enumerate(Profile.Modules)) {
    Binary &Result = Binaries[Index];
    if (Error Failure = loadModule(Module, Requests[Index]).moveInto(Result)) {
      // A system library that is gone costs only names: offsets stand in.
      std::string Why = toString(std::move(Failure));
      if (!Module.StoredCopy.empty() || hasCounters(Profile, Index))
        Result.Problem = Why;
    }
    if (!Result.Problem.empty())
      Result.Problem =
          "cannot read the loops of " + Module.Path + ": " + Result.Problem;
  }
  return Binaries;
}

} // namespace loopreport::binary
