//===- LedgerTest.cpp - Effects, transfers and the verifier ---------------===//
//
// The oracle is a direct simulation of starts and iterations. Passes are played
// by edits of the IR, between the calls that pass instrumentation would make.
//
//===----------------------------------------------------------------------===//

#include "passes/Tracker.h"
#include "passes/ledger/PathFinder.h"
#include "passes/ledger/Verifier.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#include <gmock/gmock.h>

using namespace llvm;
using testing::HasSubstr;

namespace loopreport {
namespace {

/// Entries, then iterations.
using LoopCounts = std::pair<int64_t, int64_t>;

/// In \p Sequence, `s` is a start and `i` an iteration.
LoopCounts simulate(StringRef Sequence) {
  return {Sequence.count("si"), Sequence.count('i')};
}

Effect effectOf(StringRef Sequence) {
  Effect Sum;
  for (char Event : Sequence)
    Sum = Sum.then(Event == 's' ? Effect::start() : Effect::iterate());
  return Sum;
}

LoopCounts countsOf(const Effect &Sum) { return {Sum.Entries, Sum.Iterations}; }

std::vector<std::string> sequencesUpTo(size_t Length) {
  std::vector<std::string> Sequences = {""};
  for (size_t Index = 0; Sequences[Index].size() < Length; ++Index)
    for (char Event : {'s', 'i'})
      Sequences.push_back(Sequences[Index] + Event);
  return Sequences;
}

TEST(Effects, ComposeAsTheirSequencesConcatenate) {
  for (const std::string &First : sequencesUpTo(4))
    for (const std::string &Second : sequencesUpTo(4)) {
      Effect Sum = effectOf(First).then(effectOf(Second));
      EXPECT_EQ(countsOf(Sum), simulate(First + Second)) << First << Second;
      EXPECT_EQ(Sum, effectOf(First + Second)) << First << ' ' << Second;
    }
}

TEST(Effects, RepeatAsTheirSequencesDo) {
  for (const std::string &Trip : sequencesUpTo(4)) {
    std::string Whole;
    for (int64_t Times = 0; Times < 5; ++Times, Whole += Trip)
      EXPECT_EQ(effectOf(Trip).repeated(Times), effectOf(Whole)) << Whole;
  }
}

TEST(Effects, CountTheSameWithTheLastIterationTakenOffAndPutBack) {
  for (const std::string &Sequence : sequencesUpTo(5)) {
    std::optional<Effect> Rest = effectOf(Sequence).withoutLastIteration();
    ASSERT_EQ(Rest.has_value(), Sequence.ends_with('i')) << Sequence;
    if (Rest) {
      EXPECT_EQ(Rest->then(Effect::iterate()), effectOf(Sequence)) << Sequence;
    }
  }
}

TEST(Effects, StayInexact) {
  EXPECT_TRUE(Effect::inexact().then(effectOf("si")).repeated(3).Inexact);
  EXPECT_TRUE(effectOf("si").then(Effect::inexact()).Inexact);
}

constexpr StringLiteral ForLoop = R"(
define void @fill(ptr %out, i64 %n, i1 %odd) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %step ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  br i1 %odd, label %left, label %right
left:
  store volatile i64 %i, ptr %out
  br label %step
right:
  store volatile i64 0, ptr %out
  br label %step
step:
  %next = add i64 %i, 1
  br label %head
done:
  ret void
}
)";

class LedgerTest : public testing::Test {
protected:
  LedgerTest()
      : M(parseAssemblyString(ForLoop, Diagnostic, Context)),
        F(*M->getFunction("fill")), Tracking(*M, Ledger(*M), Pinning::Allowed),
        TheLedger(Tracking.ledger()) {}

  ShadowCFG &cfg() { return *TheLedger.stateOf(F)->CFG; }

  BasicBlock *block(StringRef Name) {
    return &*find_if(F, [&](auto &Block) { return Block.getName() == Name; });
  }

  NodeId node(StringRef Name) { return cfg().firstNode(block(Name)).value(); }

  /// The effect on the loop of a run through the blocks that \p Path names.
  Effect along(StringRef Path) {
    Effect Sum;
    NodeId From = ShadowCFG::Entry;
    for (StringRef Name : split(Path, ' ')) {
      NodeId To = node(Name);
      Sum = Sum.then(cfg().at({From, To}).get(0))
                .then(cfg().Nodes[To].Effects.get(0));
      From = To;
    }
    return Sum;
  }

  void runPass(StringRef Name, function_ref<void()> Edit,
               const PreservedAnalyses &Kept = PreservedAnalyses::none()) {
    Tracking.beforePass(Name, Any(static_cast<const Function *>(&F)));
    Edit();
    Tracking.afterPass(Name, Kept);
  }

  void dropRightSide() {
    block("body")->getTerminator()->setSuccessor(1, block("left"));
    DeleteDeadBlock(block("right"));
  }

  /// Checks that the verifier finds \p Problem, and that the loop then is
  /// inexact for that reason, on a shadow CFG that is valid.
  void expectRecoveryFrom(const std::string &Problem) {
    EXPECT_THAT(toString(verifyLedger(TheLedger, F)), HasSubstr(Problem));
    Tracking.finish();
    EXPECT_EQ(toString(verifyLedger(TheLedger, F)), "");
    EXPECT_TRUE(along("entry").Inexact);
    EXPECT_THAT(TheLedger[0].WhyInexact, HasSubstr(Problem));
  }

  LLVMContext Context;
  SMDiagnostic Diagnostic;
  std::unique_ptr<Module> M;
  Function &F;
  Tracker Tracking;
  Ledger &TheLedger;
};

TEST_F(LedgerTest, CountsEachPathOfTheSource) {
  EXPECT_EQ(toString(verifyLedger(TheLedger, F)), "");
  EXPECT_EQ(countsOf(along("entry head done")), LoopCounts(0, 0));
  EXPECT_EQ(countsOf(along("entry head body left step head body right step "
                           "head done")),
            LoopCounts(1, 2));
}

TEST_F(LedgerTest, KeepsTheCountsOfMergedBlocks) {
  runPass("GVNPass", [&] {
    dropRightSide();
    ASSERT_TRUE(MergeBlockIntoPredecessor(block("left")));
    ASSERT_TRUE(MergeBlockIntoPredecessor(block("step")));
  });
  Effect Sum = along("entry head body head body head body head done");
  EXPECT_EQ(countsOf(Sum), LoopCounts(1, 3));
  EXPECT_FALSE(Sum.Inexact);
}

TEST_F(LedgerTest, LetsAnUnlistedPassSplitAnEdge) {
  runPass("UnlistedPass", [&] {
    SplitBlock(block("done"), block("done")->begin())->setName("tail");
  });
  Effect Sum = along("entry head body left step head done tail");
  EXPECT_EQ(countsOf(Sum), LoopCounts(1, 1));
  EXPECT_FALSE(Sum.Inexact);
}

TEST_F(LedgerTest, DistrustsAnUnlistedPassThatDoesMore) {
  runPass("UnlistedPass", [&] { dropRightSide(); });
  EXPECT_TRUE(along("entry").Inexact);
  EXPECT_THAT(TheLedger[0].WhyInexact, HasSubstr("cannot follow"));
}

TEST_F(LedgerTest, PathsThatCountDifferentlyAreInexactWhereTheyJoin) {
  auto BodyToStep = [&] {
    auto IsSide = [&](NodeId Id) { return Id != node("step"); };
    return PathFinder(cfg()).from(node("body"), IsSide)[node("step")].get(0);
  };
  cfg().Nodes[node("left")].Effects.append(0, Effect::iterate());
  EXPECT_TRUE(BodyToStep().Inexact);
  cfg().Nodes[node("right")].Effects.append(0, Effect::iterate());
  EXPECT_EQ(BodyToStep(), Effect::iterate());
}

TEST_F(LedgerTest, SurvivesAPassThatHidesItsChange) {
  runPass("GVNPass", [&] { dropRightSide(); }, PreservedAnalyses::all());
  runPass("SimplifyCFGPass", [] {});
  EXPECT_TRUE(along("entry").Inexact);
  EXPECT_EQ(TheLedger[0].WhyInexact,
            "the plugin lost track of its function: before SimplifyCFGPass, "
            "its control flow is not what the ledger recorded");
  // The body is still the loop's, and so is its time.
  EXPECT_EQ(along("entry head body").Iterations, 1);
}

TEST_F(LedgerTest, StaysExactIfAPassHidesAConstantCondition) {
  auto FoldCondition = [&] {
    cast<BranchInst>(block("body")->getTerminator())
        ->setCondition(ConstantInt::getTrue(Context));
  };
  runPass("InstCombinePass", FoldCondition, PreservedAnalyses::all());
  runPass("SimplifyCFGPass", [&] { dropRightSide(); });
  Effect Sum = along("entry head body left step head done");
  EXPECT_EQ(countsOf(Sum), LoopCounts(1, 1));
  EXPECT_FALSE(Sum.Inexact);
}

TEST_F(LedgerTest, RecoversFromAChangeOutsideAnyPass) {
  dropRightSide();
  expectRecoveryFrom("its control flow is not what the ledger recorded");
}

TEST_F(LedgerTest, RecoversFromAHalfListedEdge) {
  cfg().Nodes[node("step")].In.pop_back();
  expectRecoveryFrom("an edge is not listed once at each of its ends");
}

TEST_F(LedgerTest, RecoversFromAnUnknownLoop) {
  cfg().TrackedLoops.push_back(7);
  expectRecoveryFrom("L7 is unknown or listed twice");
}

TEST_F(LedgerTest, RecoversFromTheEventsOfAnotherFunction) {
  cfg().Nodes[node("body")].Effects.set(TheLedger.add({}), Effect::iterate());
  expectRecoveryFrom("L1 belongs to another function");
}

TEST_F(LedgerTest, RecoversFromEventsWhereNoCounterCanGo) {
  cfg().Nodes[ShadowCFG::Exit].Effects.set(0, Effect::iterate());
  expectRecoveryFrom("L0 has events outside the function's code");
}

TEST_F(LedgerTest, RecoversFromANegativeCount) {
  cfg().Nodes[node("left")].Effects.set(0, Effect::iterations(-1));
  expectRecoveryFrom("L0 has a negative count");
}

TEST_F(LedgerTest, RecoversFromAnInexactLoopWithoutAReason) {
  cfg().Nodes[node("left")].Effects.set(0, Effect::inexact());
  expectRecoveryFrom("L0 is inexact without a reason");
}

TEST_F(LedgerTest, RecoversFromAVersionOfNoLoop) {
  TrackedLoop Version;
  Version.Version.emplace().Parent = 7;
  cfg().TrackedLoops.push_back(TheLedger.add(Version));
  expectRecoveryFrom("L1 is a version of no loop here");
}

TEST_F(LedgerTest, RecoversFromAVersionWithEntries) {
  TrackedLoop Version;
  Version.Version.emplace().Parent = 0;
  cfg().TrackedLoops.push_back(TheLedger.add(Version));
  cfg().Nodes[node("left")].Effects.set(1, Effect::start());
  expectRecoveryFrom("L1 is no source loop but has entries");
}

} // namespace
} // namespace loopreport
