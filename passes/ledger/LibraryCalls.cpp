//===- LibraryCalls.cpp - Loops that became memset or memcpy --------------===//

#include "passes/ledger/LibraryCalls.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace loopreport {
namespace {

constexpr StringLiteral MarkKind = "loopreport.call";
constexpr StringLiteral LengthKind = "loopreport.length";

/// Whether \p I is the call of tracked loop \p Tracked, and not of another
/// inlined copy.
bool belongsTo(const Instruction &I, const TrackedLoop &Tracked) {
  if (!isa<MemIntrinsic>(I) || I.getMetadata(MarkKind) != Tracked.Call->Mark ||
      !I.getDebugLoc())
    return false;
  CallChain Calls = callChain(I.getDebugLoc().getInlinedAt());
  return Calls.size() >= Tracked.InlinedAt.size() &&
         std::equal(Tracked.InlinedAt.rbegin(), Tracked.InlinedAt.rend(),
                    Calls.rbegin());
}

} // namespace

IdiomObserver::IdiomObserver(const Loop &L)
    : Header(L.getHeader()), Preheader(L.getLoopPreheader()) {
  const DataLayout &Layout = Header->getModule()->getDataLayout();
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      // 0 bytes stands for a size that is not a constant.
      if (const auto *Plain = dyn_cast<StoreInst>(&I)) {
        TypeSize Size =
            Layout.getTypeStoreSize(Plain->getValueOperand()->getType());
        Stores.push_back({&I, I.getDebugLoc(),
                          Size.isScalable() ? 0 : Size.getFixedValue()});
      } else if (const auto *Bulk = dyn_cast<MemIntrinsic>(&I)) {
        const auto *Length = dyn_cast<ConstantInt>(Bulk->getLength());
        Stores.push_back(
            {&I, I.getDebugLoc(), Length ? Length->getZExtValue() : 0});
      }
    }
  if (Preheader)
    for (const Instruction &I :
         make_filter_range(*Preheader, IsaPred<MemIntrinsic>))
      EarlierCalls.insert(&I);
}

std::optional<Idiom> IdiomObserver::result() const {
  SmallVector<Store> Replaced;
  copy_if(Stores, std::back_inserter(Replaced),
          [](const Store &Write) { return !Write.Instruction; });
  if (Replaced.empty() || !Preheader ||
      any_of(Replaced, [](const Store &Write) { return Write.Bytes == 0; }))
    return std::nullopt;
  SmallVector<Instruction *> Calls;
  for (Instruction &I : make_filter_range(*Preheader, IsaPred<MemIntrinsic>))
    if (!EarlierCalls.contains(&I))
      Calls.push_back(&I);

  // One call for adjacent stores, or one for each store, at that store's place.
  if (Calls.size() == 1) {
    uint64_t Bytes = 0;
    for (const Store &Write : Replaced)
      Bytes += Write.Bytes;
    return Idiom{Header, Calls.front(), Bytes};
  }
  if (Calls.size() != Replaced.size())
    return std::nullopt;
  erase_if(Replaced, [&](const Store &Write) {
    return Write.Where != Calls.front()->getDebugLoc().get();
  });
  if (Replaced.empty() || any_of(Replaced, [&](const Store &Write) {
        return Write.Bytes != Replaced.front().Bytes;
      }))
    return std::nullopt;
  return Idiom{Header, Calls.front(), Replaced.front().Bytes};
}

TrackedId trackCall(Ledger &TheLedger, const Idiom &Idiom, const Events &Trip) {
  auto *Call = cast<Instruction>(Idiom.Call);
  MDNode *Mark = MDNode::getDistinct(Call->getContext(), {});
  Call->setMetadata(MarkKind, Mark);
  TrackedLoop Tracked;
  Tracked.Call = {Trip, Idiom.BytesPerTrip, Mark};
  return TheLedger.add(std::move(Tracked));
}

void rememberLengths(Function &F) {
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<MemIntrinsic>(&I);
        Call && Call->hasMetadata(MarkKind))
      if (auto *Length = dyn_cast<ConstantInt>(lengthAsMade(*Call)))
        Call->setMetadata(
            LengthKind,
            MDNode::get(F.getContext(), ConstantAsMetadata::get(Length)));
}

Value *lengthAsMade(const MemIntrinsic &Call) {
  const MDNode *Remembered = Call.getMetadata(LengthKind);
  return Remembered ? mdconst::extract<ConstantInt>(Remembered->getOperand(0))
                    : Call.getLength();
}

CountingCalls findCountingCalls(Ledger &TheLedger, ShadowCFG &CFG) {
  CountingCalls Found;
  ShadowCFG::forEachPlace(CFG, [&](ShadowCFG::Place Where, Events &Effects) {
    for (const auto &[Id, Value] : Events(Effects)) {
      if (!TheLedger[Id].Call)
        continue;
      size_t Before = Found.size();
      if (!Where.To && !Value.Inexact)
        for (Instruction &I : CFG.instructions(Where.From))
          if (belongsTo(I, TheLedger[Id]))
            Found.emplace_back(cast<MemIntrinsic>(&I), Id);
      if (!Value.Inexact &&
          std::cmp_equal(Found.size() - Before, Value.Iterations))
        continue;
      Found.resize(Before);
      for (TrackedId Loop : make_first_range(TheLedger[Id].Call->Trip))
        TheLedger.markInexact(Effects, Loop, WhyRemoved);
    }
  });

  return Found;
}

} // namespace loopreport
