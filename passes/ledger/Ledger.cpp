//===- Ledger.cpp - The tracked loops of a module -------------------------===//
//
// Each node of a shadow CFG is tied to the IR by a debug label at its start:
//
//     #dbg_label(!DILabel(name: "loopreport.7", line: <node>), ...)
//
// Debug records are not instructions and no pass may base a decision on them,
// yet passes that copy code copy them too. None reaches the object file.
//
//===----------------------------------------------------------------------===//

#include "passes/ledger/Ledger.h"

#include "passes/facts/Compatibility.h"
#include "passes/source/LineTables.h"
#include "passes/source/LoopShape.h"
#include "passes/source/OpenMPShape.h"

#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace loopreport {

/// Whether the edge from \p From to the header of \p Found starts that loop.
static bool startsFrom(const FoundLoop &Found, const BasicBlock *From) {
  if (Found.Natural)
    return !Found.Natural->contains(From);
  // The front end lays out blocks in the order of the source.
  return Found.WhyUncounted.empty() && From == Found.Header->getPrevNode();
}

Ledger::Ledger(Module &M) {
  keepLineTables(M);
  // A function without lines could not say where a loop was inlined into it.
  bool HasLines = !M.debug_compile_units().empty();
  for (Function &F : M)
    if (!F.isDeclaration())
      trackLoops(F);
  if (!HasLines && !States.empty())
    for (Function &F : M)
      if (!F.isDeclaration())
        ensureLines(F);
}

void Ledger::trackLoops(Function &F) {
  if (F.size() == 1)
    return;
  DominatorTree DT(F);
  LoopInfo LI(DT);
  if (LI.empty() && none_of(F, [&](BasicBlock &Block) {
        return readIrreducible(Block, LI).has_value();
      }))
    return;
  ensureLines(F);

  auto CFG = std::make_unique<ShadowCFG>(F);
  for (const FoundLoop &Found : SourceLoops.add(F, LI, DT)) {
    TrackedLoop Initial;
    Initial.Loop = Found.Source;
    Initial.Function = F.getName();
    TrackedId Id = add(std::move(Initial));
    CFG->TrackedLoops.push_back(Id);
    std::optional<NodeId> Header = CFG->firstNode(Found.Header);
    std::optional<NodeId> Body =
        Found.Body ? CFG->firstNode(Found.Body) : Header;
    if (!Header || !Body)
      continue;
    for (NodeId From : CFG->Nodes[*Header].In)
      if (startsFrom(Found, CFG->Nodes[From].block()))
        CFG->edge(From, *Header)->Effects.append(Id, Effect::start());
    // Flang's body may start with the header of an inner loop.
    if (const Loop *Inner = Body != Header && LI.isLoopHeader(Found.Body)
                                ? LI.getLoopFor(Found.Body)
                                : nullptr) {
      for (NodeId From : CFG->Nodes[*Body].In)
        if (!Inner->contains(CFG->Nodes[From].block()))
          CFG->edge(From, *Body)->Effects.append(Id, Effect::iterate());
    } else {
      CFG->Nodes[*Body].Effects.append(Id, Effect::iterate());
    }
    // The middle of a loop that is not natural can be entered without passing
    // its top, and with no start waiting.
    Events &OnEntry = CFG->Nodes[ShadowCFG::FirstBlock].Effects;
    if (!Found.WhyUncounted.empty())
      markInexact(Found.Natural ? CFG->Nodes[*Header].Effects : OnEntry, Id,
                  Found.WhyUncounted);
    else if (!Found.Natural)
      OnEntry.append(Id, {.After = Effect::Pending::No});
  }
  // Without facts, the reader would list OpenMP's own loops from machine code.
  if (!CFG->TrackedLoops.empty() || openmp::isOutlined(F))
    attach(F, std::move(CFG));
}

TrackedId Ledger::add(TrackedLoop Tracked) {
  TrackedLoops.push_back(std::move(Tracked));
  return TrackedLoops.size() - 1;
}

void Ledger::markInexact(Events &Where, TrackedId Id, StringRef Why) {
  assert(!Why.empty() && "the user is told why a count is null");
  Where.append(Id, Effect::inexact());
  if (TrackedLoops[Id].WhyInexact.empty())
    TrackedLoops[Id].WhyInexact = Why;
}

FunctionState *Ledger::stateOf(const Function &F) {
  FunctionState *Found = ByFunction.lookup(&F);
  return Found && Found->Owner == &F && !F.isDeclaration() ? Found : nullptr;
}

const FunctionState *Ledger::ownerOf(const DbgRecord &Record) const {
  const auto *Label = dyn_cast<DbgLabelRecord>(&Record);
  return Label ? ByLabelName.lookup(Label->getLabel()->getRawName()) : nullptr;
}

void Ledger::attach(Function &F, std::unique_ptr<ShadowCFG> CFG) {
  CFG->normalize();
  std::vector<Instruction *> Starts(ShadowCFG::FirstBlock);
  for (const ShadowCFG::Node &Node :
       drop_begin(CFG->Nodes, ShadowCFG::FirstBlock))
    Starts.push_back(Node.AfterCall ? Node.First : &Node.block()->front());
  attach(F, std::move(CFG), Starts);
}

void Ledger::attach(Function &F, std::unique_ptr<ShadowCFG> CFG,
                    ArrayRef<Instruction *> Starts) {
  assert(Starts.size() <= CFG->Nodes.size() && "each start is a node's");
  LLVMContext &Context = F.getContext();
  FunctionState *Target = stateOf(F);
  if (!Target) {
    Target = &States.emplace_back();
    Target->Owner = &F;
    Target->LabelName = MDString::get(
        Context, LabelPrefix.str() + std::to_string(States.size()));
    ByFunction[&F] = ByLabelName[Target->LabelName] = Target;
  }
  unlabel(F);
  ensureLines(F);

  DISubprogram *Scope = F.getSubprogram();
  std::vector<DILabel *> &Labels = Target->Labels;
  if (!Labels.empty() && Labels.front()->getScope() != Scope)
    Labels.clear();
  while (Labels.size() < CFG->Nodes.size())
    Labels.push_back(
        compat::label<DILabel>(Scope, Target->LabelName, Labels.size()));
  DebugLoc Loc = DILocation::get(Context, 0, 0, Scope);
  for (auto [Id, First] : enumerate(Starts))
    if (BasicBlock *Block = First ? First->getParent() : nullptr)
      Block->insertDbgRecordBefore(new DbgLabelRecord(Labels[Id], Loc),
                                   First == &Block->front()
                                       ? Block->getFirstInsertionPt()
                                       : First->getIterator());
  Target->CFG = std::move(CFG);
  Target->Stale = false;
}

void Ledger::label(NodeId Node, BasicBlock &Block) {
  Function &F = *Block.getParent();
  Block.insertDbgRecordBefore(
      new DbgLabelRecord(
          stateOf(F)->Labels[Node],
          DebugLoc(DILocation::get(F.getContext(), 0, 0, F.getSubprogram()))),
      Block.getFirstInsertionPt());
}

void Ledger::restoreLabels(Function &F) {
  const ShadowCFG &CFG = *stateOf(F)->CFG;
  for (DbgLabelRecord *Label : labelsIn(F)) {
    NodeId Id = Label->getLabel()->getLine();
    if (Id >= CFG.Nodes.size())
      continue;
    const ShadowCFG::Node &Marked = CFG.Nodes[Id];
    auto *Call = cast_or_null<Instruction>(Marked.Call);
    BasicBlock *Block = Label->getParent();
    if (Marked.block() != Block ||
        (Marked.AfterCall && (!Call || Call->getParent() != Block)))
      continue;
    BasicBlock::iterator Where =
        Call ? std::next(Call->getIterator()) : Block->getFirstInsertionPt();
    Where.setHeadBit(true);
    Label->removeFromParent();
    Block->insertDbgRecordBefore(Label, Where);
  }
}

SmallVector<DbgLabelRecord *> Ledger::labelsIn(Function &F) const {
  SmallVector<DbgLabelRecord *> Labels;
  for (Instruction &I : instructions(F))
    for (DbgRecord &Record : I.getDbgRecordRange())
      if (ownerOf(Record))
        Labels.push_back(cast<DbgLabelRecord>(&Record));
  return Labels;
}

void Ledger::unlabel(Function &F) const {
  for (DbgLabelRecord *Label : labelsIn(F))
    Label->eraseFromParent();
}

} // namespace loopreport
