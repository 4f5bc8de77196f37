//===- Bodies.cpp - Functions whose time is in no loop --------------------===//

#include "tools/report/Bodies.h"

#include "tools/report/Versions.h"

using namespace llvm;

namespace loopreport::report {
namespace {

constexpr size_t MostBodies = 100;

void describe(Loop &Body, const Function &Owner, const binary::Body &Read,
              uint32_t Module, const Measurements &From) {
  Body.IsBody = true;
  Body.Described = false;
  Body.Where = Owner.Where.Line ? From.Loops.locate(Owner.Where) : Owner.Where;
  Body.Function = Owner.Name;
  Body.Module = Owner.Module;
  Body.Regions = Owner.Regions;
  Body.Compiler = Read.Built.Compiler;
  Body.OptLevel = Read.Built.OptLevel;
  Body.TargetCPU = Read.Built.TargetCPU;
  Body.Flags = Read.Built.Flags;
  Body.TargetVectorBits = Read.Built.TargetVectorBits;
  Body.Timing = Owner.Timing;
  Body.Wait = 0;
  Body.Callers = Owner.Callers;

  Shape &Code = Body.Code.emplace();
  Code.Paths = Read.Paths;
  Code.Machine = Read.Code;
  addPackedShares(Code, From.Ran.VectorBits);

  Version &Only = Body.Versions.emplace_back();
  Only.Function = Owner.Name;
  Only.Module = Owner.Module;
  Only.Code = Code;
  Only.Self = Owner.Timing.Self;
  Only.Origin = {Module};
}

} // namespace

void addBodies(Report &Whole, ArrayRef<binary::Binary> Binaries,
               const Measurements &From) {
  size_t Added = 0;
  for (auto [Owner, Own] : zip(Whole.Functions, From.Sampled.OwnCode)) {
    if (Added == MostBodies || !Own.Module || Own.InLoop ||
        !Binaries[*Own.Module].ReadBody)
      continue;
    auto Body = std::make_shared<Loop>();
    Own.Hotspots.describe(*Body, From.Ran);
    std::optional<binary::Body> Read =
        Binaries[*Own.Module].ReadBody(Body->Hotspots.front().Address, false);
    if (!Read)
      continue;
    ++Added;
    describe(*Body, Owner, *Read, *Own.Module, From);
    addCallees(*Body, Own);
    if (Own.CallsNs)
      Body->Timing = From.Clock.summarize(Own);
    for (const facts::SourceFile &File : Read->Built.Files)
      Whole.Files.try_emplace(
          File.Path,
          SourceStamp{File.MD5, From.Profile.Modules[*Own.Module].ModifiedNs});
    Owner.Body = std::move(Body);
  }
}

} // namespace loopreport::report
