//===- RemarkListener.cpp - Listening to optimization remarks -------------===//

#include "passes/versions/RemarkListener.h"

#include "llvm/IR/DiagnosticHandler.h"

using namespace llvm;

namespace loopreport {
namespace {

/// A pass builds its remarks if any remark is enabled, but does extra analysis
/// only if its own are. So this handler says that some remark is enabled, and
/// forwards the question of which to the old handler.
struct ForwardingHandler : DiagnosticHandler {
  ForwardingHandler(std::unique_ptr<DiagnosticHandler> Users,
                    RemarkListener::Callback OnRemark)
      : Users(std::move(Users)), OnRemark(std::move(OnRemark)) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (const auto *Remark = dyn_cast<DiagnosticInfoIROptimization>(&Info))
      OnRemark(*Remark);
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
  RemarkListener::Callback OnRemark;
};

} // namespace

RemarkListener::RemarkListener(LLVMContext &Context, Callback OnRemark)
    : Context(Context) {
  Context.setDiagnosticHandler(std::make_unique<ForwardingHandler>(
      Context.getDiagnosticHandler(), std::move(OnRemark)));
}

RemarkListener::~RemarkListener() {
  std::unique_ptr<DiagnosticHandler> Installed = Context.getDiagnosticHandler();
  auto &Listener = static_cast<ForwardingHandler &>(*Installed);
  Listener.Users->HasErrors |= Listener.HasErrors;
  // LLVM does not tell whether it filtered for the old handler. A linker's
  // needs that, and Clang's applies the same filter itself.
  Context.setDiagnosticHandler(std::move(Listener.Users),
                               /*RespectFilters=*/true);
}

} // namespace loopreport
