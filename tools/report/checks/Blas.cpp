//===- Blas.cpp - Time in BLAS level 1 and 2 ------------------------------===//

#include "tools/report/checks/Blas.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::report {
namespace {

/// The operations of levels 1, 2 and 3, with the kernels that BLIS fuses.
constexpr StringLiteral Operations[] = {
    "amax amin asum axpby axpy axpyf copy dot dotc dotu dotx dotxf nrm2 rot "
    "rotg rotm rotmg scal swap",
    "gbmv gemv ger gerc geru hbmv hemv her her2 hpmv hpr hpr2 sbmv spmv spr "
    "spr2 symv syr syr2 tbmv tbsv tpmv tpsv trmv trsv",
    "gemm gemm3m gemmt hemm her2k herk symm syr2k syrk trmm trsm"};

constexpr StringLiteral Types[] = {"s",  "d",  "c",  "z",  "is", "id", "ic",
                                   "iz", "sc", "dz", "cs", "zd", "ds", "sds"};

constexpr StringLiteral Libraries[] = {"blas",   "blis",  "mkl",   "atlas",
                                       "lapack", "armpl", "libsci"};
constexpr StringLiteral Prefixes[] = {"cblas_", "mkl_blas_", "bli_", "atl_"};
constexpr StringLiteral FortranSuffixes[] = {"_", "_64_"};
/// As in OpenBLAS's `dgemv_n_HASWELL`.
constexpr StringLiteral KernelSuffixes[] = {"k", "n", "t"};

std::optional<BlasRoutine> routineNamed(StringRef Word) {
  for (StringRef Type : Types)
    if (Word.starts_with(Type))
      for (auto [Index, Names] : enumerate(Operations))
        if (is_contained(split(Names, ' '), Word.drop_front(Type.size())))
          return BlasRoutine{Word.str(), static_cast<unsigned>(Index) + 1};
  return std::nullopt;
}

/// Allows for MKL's `xdaxpy`, BLIS's `daxpyv` and CBLAS's `daxpy64`.
std::optional<BlasRoutine> routineWithin(StringRef Word) {
  Word.consume_front("x");
  Word.consume_back("64");
  std::optional<BlasRoutine> Found = routineNamed(Word);
  return !Found && Word.consume_back("v") ? routineNamed(Word) : Found;
}

} // namespace

std::optional<BlasRoutine> blasRoutine(StringRef Function, StringRef Module) {
  // Such as `@plt` and `.part.0`.
  std::string Lower = Function.substr(0, Function.find_first_of("@.")).lower();
  StringRef Name = Lower;
  if (any_of(Libraries,
             [&](StringRef Part) { return Module.contains(Part); }) ||
      any_of(Prefixes,
             [&](StringRef Part) { return Name.starts_with(Part); })) {
    for (StringRef Word : split(Name, '_'))
      if (std::optional<BlasRoutine> Found = routineWithin(Word))
        return Found;
    return std::nullopt;
  }
  auto [Word, Rest] = Name.split('_');
  if (is_contained(FortranSuffixes, Name.drop_front(Word.size())) ||
      is_contained(KernelSuffixes, Rest.split('_').first))
    return routineNamed(Word);
  return std::nullopt;
}

void BlasTally::add(CallStack Stack, ArrayRef<Function> Functions,
                    uint64_t Ns) {
  const FrameInfo *Caller = nullptr;
  for (const FrameInfo *Frame : reverse(Stack)) {
    auto [Entry, New] = Known.try_emplace({Caller, Frame->Function});
    std::optional<BlasRoutine> &Routine = Entry->second;
    const Function &Entered = Functions[Frame->Function];
    // A stripped library's kernel has no name but the one it was called by.
    if (New && Caller)
      Routine = blasRoutine(Caller->Callee, Entered.Module);
    if (New && !Routine)
      Routine = blasRoutine(Entered.Name, Entered.Module);
    if (Routine) {
      if (Routine->Level < 3)
        NsByRoutine[Routine->Name] += Ns;
      return;
    }
    Caller = Frame;
  }
}

} // namespace loopreport::report
