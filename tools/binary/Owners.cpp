//===- Owners.cpp - Whose code a module or function is --------------------===//

#include "tools/binary/Owners.h"

#include "tools/support/Strings.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace loopreport::binary {
namespace {

/// The starts of names, separated by spaces.
using Names = std::pair<Category, StringLiteral>;

constexpr Names Libraries[] = {
    {Category::Libm,
     "libm. libm- libmvec libsvml libimf libalm libamdlibm libsleef"},
    {Category::Libc, "libc. libc- libpthread ld-linux linux-vdso [vdso]"},
    {Category::OpenMP, "libomp. libomp- libgomp libiomp"},
    {Category::MPI, "libmpi. libmpi_ libmpich libmpifort libopen-pal"},
    {Category::Other,
     "libstdc++. libc++. libc++abi. libgcc_s. libunwind. libgfortran. "
     "libflang_rt. libquadmath. libifcore libintlc. libirng. libasan. libtsan. "
     "libubsan. "
     "libclang_rt. libloopreport_rt."}};

constexpr Names Functions[] = {
    {Category::Libm, "__svml_ __libm_ _ZGV amd_vr amd_opt_ Sleef_"},
    {Category::Other, "_ZN10loopreport7runtime loopreport_ _Fortran "
                      "_ZN7Fortran _ZNK7Fortran _ZN11__sanitizer "
                      "_ZN6__asan _ZN6__tsan _ZN6__lsan"}};

std::optional<Category> lookUp(ArrayRef<Names> Table, StringRef Name) {
  for (auto [Owner, Starts] : Table)
    if (startsAsOneOf(Name, Starts))
      return Owner;
  return std::nullopt;
}

} // namespace

std::optional<Category> systemLibrary(StringRef Path) {
  return lookUp(Libraries, sys::path::filename(Path));
}

std::optional<Category> systemFunction(StringRef Symbol, bool HasSourceLine) {
  // The vector forms of the user's own `declare simd` functions have lines.
  if (HasSourceLine && !Symbol.contains("loopreport"))
    return std::nullopt;
  if (std::optional<Category> Owner = lookUp(Functions, Symbol))
    return Owner;
  // Such names are reserved, but for those that C++ and Fortran mangle.
  if (!HasSourceLine && Symbol.starts_with("_") &&
      !startsAsOneOf(Symbol, "_Z _Q _R") && !Symbol.contains("_MOD_"))
    return Category::Libc;
  return std::nullopt;
}

bool isInstalled(StringRef Path) {
  return startsAsOneOf(Path, "/lib/ /lib64/ /bin/ /sbin/ /usr/lib/ /usr/lib64/ "
                             "/usr/libexec/ /usr/bin/ /usr/sbin/");
}

} // namespace loopreport::binary
