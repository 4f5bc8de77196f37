//===- RemarkTap.cpp - Listening to optimization remarks ------------------===//

#include "passes/versions/RemarkTap.h"

#include "llvm/IR/DiagnosticHandler.h"

using namespace llvm;

namespace loopreport {
namespace {

/// Passes build their remarks if any kind is enabled, and analyse further only
/// if their own are. So this claims the first, and passes on the second.
struct TappedHandler : DiagnosticHandler {
  TappedHandler(std::unique_ptr<DiagnosticHandler> Users,
                RemarkTap::Listener Hear)
      : Users(std::move(Users)), Hear(std::move(Hear)) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (const auto *Remark = dyn_cast<DiagnosticInfoIROptimization>(&Info))
      Hear(*Remark);
    // A linker's handler prints whatever it is given.
    if (const auto *Remark = dyn_cast<DiagnosticInfoOptimizationBase>(&Info);
        Remark && (!Remark->isEnabled() ||
                   (Remark->isVerbose() && !Remark->getHotness())))
      return true;
    return Users->handleDiagnostics(Info);
  }
  bool isAnyRemarkEnabled() const override { return true; }
  bool isAnalysisRemarkEnabled(StringRef Pass) const override {
    return Users->isAnalysisRemarkEnabled(Pass);
  }
  bool isMissedOptRemarkEnabled(StringRef Pass) const override {
    return Users->isMissedOptRemarkEnabled(Pass);
  }
  bool isPassedOptRemarkEnabled(StringRef Pass) const override {
    return Users->isPassedOptRemarkEnabled(Pass);
  }

  std::unique_ptr<DiagnosticHandler> Users;
  RemarkTap::Listener Hear;
};

} // namespace

RemarkTap::RemarkTap(LLVMContext &Context, Listener Hear) : Context(Context) {
  Context.setDiagnosticHandler(std::make_unique<TappedHandler>(
      Context.getDiagnosticHandler(), std::move(Hear)));
}

RemarkTap::~RemarkTap() {
  std::unique_ptr<DiagnosticHandler> Installed = Context.getDiagnosticHandler();
  auto &Tap = static_cast<TappedHandler &>(*Installed);
  Tap.Users->HasErrors |= Tap.HasErrors;
  // LLVM does not tell whether it filtered for the old handler. A linker's
  // needs that, and Clang's applies the same filter itself.
  Context.setDiagnosticHandler(std::move(Tap.Users), /*RespectFilters=*/true);
}

} // namespace loopreport
