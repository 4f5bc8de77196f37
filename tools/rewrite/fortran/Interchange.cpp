//===- Interchange.cpp - Reordering Fortran's `do` loops ------------------===//

#include "tools/rewrite/fortran/Interchange.h"

#include "tools/rewrite/InPlace.h"
#include "tools/rewrite/Transforms.h"
#include "tools/rewrite/fortran/Compiler.h"
#include "tools/rewrite/fortran/Writer.h"
#include "tools/support/Files.h"

using namespace llvm;

namespace loopreport::rewrite::fortran {
namespace {

/// How far the accesses in \p Body move as \p Counter steps: 0 if each stays or
/// goes to the next element, and more for later subscripts and for writes.
int64_t strideCost(const Nest &Loops, const Nodes &Body, SymbolId Counter) {
  int64_t Cost = 0;
  for (const Node &Leaf : Body)
    for (const Access &Use : Loops.accessesOf(Leaf))
      for (auto [Position, Subscript] : enumerate(reverse(Use.Subscripts))) {
        int64_t Step = std::abs(*coefficientOf(Subscript, Counter).constant());
        if (Step && !Loops.Arrays[Use.Array].Address.empty())
          Cost += (Position + (Step > 1)) * (Use.Writes ? 2 : 1);
      }
  return Cost;
}

/// The orders to try for the band at \p Piece: by falling cost, and with only
/// the best loop moved in. None unless that is better than the innermost.
std::vector<std::vector<SymbolId>> ordersFor(const Nest &Loops, Node &Piece) {
  std::vector<Node *> Band = bandOf(Piece);
  const Nodes &Body = Band.back()->Body;
  if (!all_of(Body, std::mem_fn(&Node::isLeaf)))
    return {};
  std::vector<SymbolId> Moved;
  transform(Band, std::back_inserter(Moved), std::mem_fn(&Node::Counter));
  std::vector<SymbolId> Sorted = Moved;
  std::ranges::sort(Sorted, {}, [&](SymbolId Counter) {
    return std::pair(-strideCost(Loops, Body, Counter), Counter);
  });
  if (Sorted.back() == Moved.back())
    return {};
  std::erase(Moved, Sorted.back());
  Moved.push_back(Sorted.back());
  return {Sorted, Moved};
}

/// Reorders the pieces that distribution leaves of \p Loops, and says what it
/// did. That is empty if the outermost loop stays, since the nests within it
/// are offered the same in fewer lines.
std::string interchange(Nest &Loops, const Settings &With,
                        std::string &Objection) {
  const Nest Original = Loops;
  Prover Proof(Original, With.ChecksOrder);
  distribute(Loops, Proof);
  std::set<std::string> Innermost;
  bool MovesOutermost = false;
  for (Node &Piece : Loops.Tree)
    for (const std::vector<SymbolId> &Order : ordersFor(Loops, Piece)) {
      Node Before = Piece;
      std::string Why = permute(Piece, Order, Proof)
                            ? Proof.objectionTo(Loops)
                            : "its bounds would need a division";
      if (Why.empty()) {
        Innermost.insert("`" + Loops.Symbols[Order.back()].Text + "`");
        MovesOutermost |= Piece.Counter != Before.Counter;
        break;
      }
      Objection = Why;
      Piece = Before;
    }
  return MovesOutermost ? "make the loop over " + join(Innermost, " or ") +
                              " the innermost"
                        : "";
}

std::optional<PlacedRewrite> rewriteOf(const Source &File,
                                       SourceStatements Procedure,
                                       const SourceStatement &Outermost,
                                       const Compiler &Build,
                                       const Settings &With) {
  checkSurroundings(File, Procedure, Outermost);
  SourceNest Read = readNest(File, Procedure, Outermost,
                             Build.declarationsAt(File, Procedure, Outermost));
  std::string Objection;
  Nest Changed = Read.Loops;
  std::string Description = interchange(Changed, With, Objection);
  if (Description.empty() && accumulateInPlace(Changed = Read.Loops))
    Description = interchange(Changed, With, Objection);
  if (Description.empty() && Objection.empty())
    return std::nullopt;
  if (Description.empty())
    throw Refusal(Objection);
  std::string Comment = "! M" + Description.substr(1) + ".";
  std::erase(Comment, '`');
  std::string Text = write(File, Read, Changed, Comment, Build.LongestLine);
  // JSON could not carry other bytes.
  if (!json::isUTF8(Text))
    throw Refusal("its text is not UTF-8");
  const SourceStatement &Last = *Outermost.End;
  StringRef Old = File.textOf(Outermost, Last);
  Rewrite Change = aim(0.8, {ForStrides, ForChains});
  Change.Text = Text;
  Change.Description = Description;
  return {{File.offsetOf(Outermost.Whole[0]),
           size_t(File.line(Last.lastLine()).end() - Old.begin()),
           Outermost.firstLine(), Last.lastLine(), Change}};
}

} // namespace

Answer interchangesAt(ArrayRef<std::string> Command, StringRef Path,
                      unsigned Line, const Settings &With) {
  Answer Result;
  auto Attempt = [&](auto Step) {
    try {
      Step();
    } catch (const std::exception &Failure) {
      Result.Reason = Failure.what();
    }
  };
  auto IsLoop = [](const SourceStatement &Code) {
    return Code.Is == SourceStatement::Kind::Do;
  };
  Attempt([&] {
    Compiler Build(Command, Path);
    Source File(contentsOf(Path));
    SourceStatements Procedure = File.procedureAt(Line);
    auto Loops = make_filter_range(Procedure, [&](const SourceStatement &Code) {
      return IsLoop(Code) && Code.firstLine() <= Line &&
             Line <= Code.End->lastLine();
    });
    if (Loops.empty())
      throw Refusal("it is not a `do` loop");
    for (const SourceStatement &Loop : Loops)
      if (any_of(SourceStatements(&Loop + 1, Loop.End), IsLoop))
        Attempt([&] {
          if (auto Found = rewriteOf(File, Procedure, Loop, Build, With))
            Result.Rewrites.push_back(*Found);
        });
  });
  return Result;
}

} // namespace loopreport::rewrite::fortran
