//===- Stacks.cpp - Call stacks, with loops as frames ---------------------===//

#include "tools/report/Stacks.h"

#include "tools/report/Query.h"
#include "tools/support/Strings.h"

using namespace llvm;

namespace loopreport::report {
namespace {

/// A loop that was inlined into \p Holder also names its own function.
std::string loopFrame(const Loop &Sampled, StringRef Holder) {
  std::string Own = shortFunctionName(Sampled.Function);
  return "loop " + label(Sampled) +
         (Own == Holder || !Sampled.Where.Line ? "" : " in " + Own);
}

} // namespace

std::map<std::vector<std::string>, uint64_t> foldStacks(const Report &Result) {
  std::vector<std::string> FunctionNames;
  FunctionNames.reserve(Result.Functions.size());
  for (const Function &Sampled : Result.Functions)
    FunctionNames.push_back(shortFunctionName(Sampled.Name));
  // By loop, and the function that holds it.
  std::map<std::pair<uint32_t, uint32_t>, std::string> LoopNames;

  std::map<std::vector<std::string>, uint64_t> NsByStack;
  for (auto [Id, Leaf] : enumerate(Result.Calls.Nodes)) {
    if (!Leaf.Samples)
      continue;
    std::vector<std::string> Chain;
    uint32_t Holder = 0;
    for (const ContextNode *Node : Result.Calls.pathTo(Id)) {
      if (Node->Kind == ContextKind::UnknownCallers) {
        Chain.emplace_back("[unknown callers]");
      } else if (Node->Kind == ContextKind::Function) {
        Holder = Node->Index;
        Chain.push_back(FunctionNames[Holder]);
      } else if (Node->Kind == ContextKind::Loop) {
        std::string &Name = LoopNames[{Node->Index, Holder}];
        if (Name.empty())
          Name = loopFrame(Result.Loops[Node->Index], FunctionNames[Holder]);
        Chain.push_back(Name);
      }
    }
    NsByStack[std::move(Chain)] += Leaf.CpuNs;
  }
  return NsByStack;
}

} // namespace loopreport::report
