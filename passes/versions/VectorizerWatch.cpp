//===- VectorizerWatch.cpp - Following the loop vectorizer ----------------===//

#include "passes/versions/VectorizerWatch.h"

#include "passes/analysis/Paths.h"
#include "passes/ledger/Cycles.h"
#include "passes/ledger/Transfer.h"
#include "passes/versions/Census.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace loopreport {
namespace {

using facts::VersionKind;

constexpr StringLiteral WhyInDoubt =
    "the vectorizer merged its iterations with those of other code";
constexpr StringLiteral WhyMasked =
    "the vectorizer masked its last trip before the link; -flto=thin keeps "
    "such counts";

/// What the first integer phi of \p Vector, its canonical one, steps by.
std::optional<int64_t> stepOf(const Loop &Vector) {
  for (const PHINode &Index : Vector.getHeader()->phis()) {
    if (!Index.getType()->isIntegerTy())
      continue;
    const APInt *Step = nullptr;
    if (!match(Index.getIncomingValueForBlock(Vector.getLoopLatch()),
               m_Add(m_Specific(&Index), m_APInt(Step))))
      break;
    return Step->getZExtValue();
  }
  return std::nullopt;
}

/// Whether \p Vector never leaves anything over for the scalar loop.
bool runsToTheEnd(const Loop &Vector) {
  const BasicBlock *Middle = Vector.getUniqueExitBlock();
  return Middle && match(Middle->getTerminator(),
                         m_Br(m_One(), m_BasicBlock(), m_BasicBlock()));
}

/// The number of the last iteration, taken from the mask that hides later ones.
Value *lastIteration(const Loop &Vector, IRBuilder<> &Builder) {
  for (Instruction &I : *Vector.getHeader()) {
    Value *Bound = nullptr;
    if (match(&I, m_Intrinsic<Intrinsic::get_active_lane_mask>(m_Value(),
                                                               m_Value(Bound))))
      return Builder.CreateSub(Bound, ConstantInt::get(Bound->getType(), 1));
    if (const auto *Mask = dyn_cast<ICmpInst>(&I);
        Mask && Mask->getPredicate() == ICmpInst::ICMP_ULE) {
      Bound = Mask->getOperand(1);
      if (Bound->getType()->isVectorTy())
        Bound = getSplatValue(Bound);
      return Bound && Vector.isLoopInvariant(Bound) ? Bound : nullptr;
    }
  }
  return nullptr;
}

} // namespace

VectorizerWatch::VectorizerWatch(Ledger &Books, Function &F, Pinning Pins)
    : Books(Books), F(F), Pins(Pins) {
  Analyses A(F);
  DenseMap<const Loop *, AccountId> Versions;
  if (!Books.page(F)->HasVersions)
    Versions = takeCensus(Books, F, A);
  const Sheet &S = *Books.page(F)->Current;
  for (const Loop *L : A.LI.getLoopsInPreorder()) {
    ScalarLoop &Scalar = Scalars[L->getHeader()];
    if (auto Version = Versions.find(L); Version != Versions.end()) {
      Scalar.Version = Version->second;
      Scalar.Explained = !Books[Version->second].Version->Remarks.empty();
    }
    // The vectorizer's own remark would blame its cost model.
    Scalar.Forbidden =
        getOptionalIntLoopAttribute(L, "llvm.loop.vectorize.width") == 1;
    if (Account *Version = Scalar.Version ? &Books[*Scalar.Version] : nullptr;
        Version && Scalar.Forbidden)
      Version->Version->Remarks.push_back(
          {"DisabledByPragma",
           "loop not vectorized: a pragma has explicitly disabled it",
           Version->Loop->Begin});
    Scalar.Innermost = L->isInnermost();
    Scalar.Trip = oneTrip(S, *L);
    if (Scalar.Innermost)
      Scalar.Trips = A.constantTrips(*L);
    for (const BasicBlock *Block : L->blocks())
      Headers[Block] = L->getHeader();
  }
  Tap.emplace(F.getContext(), [this](const auto &Remark) { hear(Remark); });
}

void VectorizerWatch::hear(const DiagnosticInfoIROptimization &Remark) {
  auto Found = Scalars.find(Headers.lookup(Remark.getCodeRegion()));
  if (Found == Scalars.end())
    return;
  ScalarLoop &Scalar = Found->second;
  for (const auto &Argument : Remark.getArgs())
    if (Argument.Key == "VectorizationFactor")
      StringRef(Argument.Val).getAsInteger(10, Scalar.Lanes);
  if (!Scalar.Version || Scalar.Forbidden ||
      (Scalar.Explained && Scalar.Lanes == 1))
    return;
  if (std::exchange(Scalar.Explained, false))
    Books[*Scalar.Version].Version->Remarks.clear();

  // A remark keeps no more of its place than the line and the file's name.
  Account &Version = Books[*Scalar.Version];
  Position Where = Version.Loop->Begin;
  DiagnosticLocation Said = Remark.getLocation();
  if (const auto *Block = dyn_cast<BasicBlock>(Remark.getCodeRegion());
      Block && Said.isValid())
    for (const auto &[Member, Header] : Headers)
      if (Header == Found->first)
        for (const Instruction &I : *cast<BasicBlock>(Member))
          if (Position Here = Position::of(I.getDebugLoc());
              Here.Line != 0 && Here.Line == Said.getLine() &&
              Here.Column == Said.getColumn() &&
              Here.File->getFilename() == Said.getRelativePath())
            Where = Here;
  Version.Version->Remarks.push_back(
      {Remark.getRemarkName().str(), Remark.getMsg(), Where});
}

void VectorizerWatch::finish() {
  Tap.reset();
  const Sheet &Old = *Books.page(F)->Current;
  if (Old.describes(F))
    return;
  DominatorTree DT(F);
  LoopInfo LI(DT);

  // Past a new loop come only new blocks, then its scalar loop or its exit.
  MapVector<const BasicBlock *, SmallVector<Loop *, 2>> Made;
  for (Loop *L : LI.getLoopsInPreorder()) {
    if (Scalars.contains(L->getHeader()) ||
        !getBooleanLoopAttribute(L, "llvm.loop.isvectorized"))
      continue;
    SetVector<const BasicBlock *> Reached;
    Reached.insert(L->getHeader());
    for (size_t Index = 0; Index < Reached.size(); ++Index)
      if (Scalars.contains(Reached[Index])) {
        Made[Reached[Index]].push_back(L);
        break;
      } else if (!Old.firstNode(Reached[Index])) {
        Reached.insert(succ_begin(Reached[Index]), succ_end(Reached[Index]));
      }
  }

  transfer(Books, {&F}, habitsOf("LoopVectorizePass"));
  for (auto &[Header, Vectors] : Made)
    book(Scalars[Header], *Header, Vectors, LI);
  if (!Books.page(F)->Current->describes(F))
    transfer(Books, {&F}, {});
}

void VectorizerWatch::book(const ScalarLoop &Scalar, const BasicBlock &Header,
                           ArrayRef<Loop *> Vectors, const LoopInfo &LI) {
  Sheet &S = *Books.page(F)->Current;

  int64_t Widest = 1;
  for (const Loop *Vector : Vectors)
    Widest = std::max(Widest, stepOf(*Vector).value_or(1));

  for (Loop *Vector : Vectors) {
    std::optional<NodeId> Top = S.firstNode(Vector->getHeader());
    if (!Top)
      continue;
    std::optional<int64_t> Step = stepOf(*Vector);
    Events Trip = Scalar.Trip;
    VersionNotes *Made = nullptr;
    if (Scalar.Version) {
      AccountId Fresh = Books.open(Books[*Scalar.Version]);
      VersionNotes &Notes = *Books[Fresh].Version;
      Made = &Notes;
      bool Main = Step.value_or(1) == Widest;
      Notes.Kind = Scalar.Lanes == 1 ? VersionKind::Scalar
                   : Main            ? VersionKind::Vector
                                     : VersionKind::Epilogue;
      // The epilogue is never interleaved.
      Notes.Lanes = Main ? Scalar.Lanes : Step.value_or(1);
      if (Scalar.Lanes != 1)
        Notes.Paths = countPaths(*Vector, LI);
      Trip.set(S.Accounts.emplace_back(Fresh), Trip.get(*Scalar.Version));
      Trip.set(*Scalar.Version, {});
    }
    bool Exact = Step && Scalar.Innermost &&
                 (Pins == Pinning::Needless || !runsToTheEnd(*Vector) ||
                  refundMaskedLanes(Scalar, *Vector, *Step, Trip));
    if (Made)
      Made->HidesLanes = !Exact && runsToTheEnd(*Vector);
    StringRef Why = Pins == Pinning::Forbidden && runsToTheEnd(*Vector)
                        ? WhyMasked
                        : WhyInDoubt;
    for (const auto &[Id, Each] : Trip) {
      S.Nodes[*Top].Happens.append(Id, Each.repeated(Step.value_or(1)));
      if (!Exact || Each.Doubt)
        Books.doubt(S.Nodes[*Top].Happens, Id, Why);
    }
  }

  if (!Scalar.Version)
    return;
  // The scalar loop is entered after each vector loop, when there are too few
  // iterations for one, and from each run-time check.
  const BasicBlock *Before = LI.getLoopFor(&Header)->getLoopPredecessor();
  bool Checked = Before && pred_size(Before) > Vectors.size() + 1;
  bool OnlyFallback = Checked && runsToTheEnd(*Vectors.front());
  VersionNotes &Notes = *Books[*Scalar.Version].Version;
  Notes.Kind = OnlyFallback ? VersionKind::Fallback : VersionKind::Remainder;
  Notes.AlsoFallback = Checked && !OnlyFallback;
}

bool VectorizerWatch::refundMaskedLanes(const ScalarLoop &Scalar,
                                        const Loop &Vector, int64_t Step,
                                        const Events &Trip) {
  if (Scalar.Trips && *Scalar.Trips % Step == 0)
    return true;
  if (Pins == Pinning::Forbidden)
    return false;
  IRBuilder<> Builder(Vector.getLoopPredecessor()->getTerminator());
  Value *Last = Scalar.Trips ? Builder.getInt64(*Scalar.Trips - 1)
                             : lastIteration(Vector, Builder);
  if (!Last)
    return false;
  insertPin(Books, Last, &*Builder.GetInsertPoint(),
            {Trip, PinnedEvents::Rule::LessMaskedLanes, Step});
  return true;
}

} // namespace loopreport
