//===- Analysis.h - Reading a module's machine code -------------*- C++ -*-===//
//
// Ties the machine loops of a function to the plugin's versions by their tags,
// or recovers its loops if it has none.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BINARY_ANALYSIS_H
#define LOOPREPORT_TOOLS_BINARY_ANALYSIS_H

#include "tools/binary/DebugInfo.h"
#include "tools/binary/ModuleImage.h"

namespace loopreport::binary {

/// What reading a function needs of the plugin's facts.
struct Outline {
  explicit Outline(const facts::Function &Facts);

  std::string TargetCPU;
  uint32_t TargetVectorBits;
  /// The tag of each version with code of its own, and whether that repeats.
  std::vector<std::pair<uint32_t, bool>> Versions;
};

/// One function to read.
struct Job {
  machine::Range Extent;
  std::string Symbol;
  /// Absent if its loops are to be recovered. Only then are Tags empty.
  std::optional<Outline> Described;
  std::vector<TagRange> Tags;
};

struct AnalysedFunction {
  /// Facts is set only for a function whose loops were recovered.
  Function Read;
  std::vector<TagRange> Tags;
  /// By tag, if asked for.
  std::map<uint32_t, std::vector<machine::Line>> Listings;
};

/// What does not depend on a profile's samples.
struct KnownModule {
  std::optional<std::vector<Function>> Described;
  /// By address.
  std::map<uint64_t, AnalysedFunction> Unsampled;
};

/// Each thread needs its own.
class FunctionAnalyser {
public:
  /// Module is the module's path.
  FunctionAnalyser(const ModuleImage &Image, DebugInfo &Debug,
                   llvm::StringRef Module, const Request &Asked)
      : Set(Image.architecture().createDecoder()), Image(Image), Debug(Debug),
        Module(Module), Asked(Asked), Called(*Set, Image) {}

  AnalysedFunction read(const Job &Job, bool WithListings = false);
  std::optional<Body> readBody(machine::Range Extent, bool WithListing);

private:
  machine::Function decode(machine::Range Extent, llvm::StringRef TargetCPU);
  Producer producerOf(machine::Range Extent, const machine::Function &Code);
  machine::Request requestFor(const Producer &Built, unsigned NeedsBits);
  void recover(const Job &Job, machine::Function &Code, bool WithListings,
               AnalysedFunction &AnalysedFunction);
  void tie(const Job &Job, machine::Function &Code, bool WithListings,
           AnalysedFunction &Function);

  std::unique_ptr<machine::Isa> Set;
  const ModuleImage &Image;
  DebugInfo &Debug;
  llvm::StringRef Module;
  const Request &Asked;
  machine::Callees Called;
  std::map<std::string, machine::Costs> Models;
};

} // namespace loopreport::binary

#endif // LOOPREPORT_TOOLS_BINARY_ANALYSIS_H
