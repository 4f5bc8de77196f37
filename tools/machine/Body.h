//===- Body.h - From a loop's instructions to its Figures -------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_MACHINE_BODY_H
#define LOOPREPORT_TOOLS_MACHINE_BODY_H

#include "tools/machine/Function.h"
#include "tools/machine/Mix.h"
#include "tools/machine/Model.h"

namespace loopreport::machine {

class Body {
public:
  /// Own and Main are instructions, each in an order that they can run in.
  Body(Isa &Set, const Image &Module, const ControlFlow &Graph,
       InductionAnalysis &Values, LoopId In, bool Innermost, Indices Own,
       llvm::ArrayRef<uint32_t> Main);

  /// Fills Code, Lanes, Listing and Where.Work. Exits and Forks are branches.
  AnalysedLoop read(const Request &Request, llvm::ArrayRef<uint32_t> Exits,
                    llvm::ArrayRef<uint32_t> Forks);

  const DependenceGraph &graph() const { return All; }
  InstructionLocation locationOf(const Instruction &I) const;

private:
  const DependenceNode *nodeOf(const Instruction &I,
                               const DependenceGraph &Among) const;
  std::string calleeNameOf(const DependenceNode &Call);
  void addMix(Figures &Figures, Costs *Cpu);
  bool testsData(const Instruction &Branch) const;
  void addModel(Figures &Figures, const Request &Request);
  void addRecurrences(Figures &Figures);
  void addAddressing(Figures &Figures, llvm::ArrayRef<uint32_t> Exits);
  std::vector<Line> list(const Figures &Figures, const Request &Request);

  Isa &Set;
  const Image &Module;
  const ControlFlow &Graph;
  InductionAnalysis &Values;
  LoopId In;
  bool Innermost;
  Indices Own;
  DependenceGraph All;
  /// The classes of each node of All.
  std::vector<InstructionClasses> Classes;
  DependenceGraph Path;
  /// The slowest first, once addRecurrences() has run.
  std::vector<Chain> Chains;
  /// The cost of each node of Path; empty without a model.
  PathCosts NodeCosts;
};

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_BODY_H
