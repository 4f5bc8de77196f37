//===- Pprof.cpp - A profile for pprof's viewers --------------------------===//
//
// A gzipped `perftools.profiles.Profile`. Each instruction is a location, whose
// lines are its inlined calls with its loops between them:
//
//   expf < loop app.c:12 < scale < loop app.c:40 < main
//
//===----------------------------------------------------------------------===//

#include "tools/views/Views.h"

#include "tools/support/Strings.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

#include <protozero/pbf_builder.hpp>
#include <zlib.h>

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views {
namespace {

/// The numbers of the fields in profile.proto.
// NOLINTBEGIN(performance-enum-size)
enum class ProfileField : uint32_t {
  SampleType = 1,
  Sample = 2,
  Location = 4,
  Function = 5,
  String = 6,
  DurationNs = 10
};
enum class TypeField : uint32_t { Type = 1, Unit = 2 };
enum class SampleField : uint32_t { Locations = 1, Values = 2 };
enum class LocationField : uint32_t { Id = 1, Line = 4 };
enum class LineField : uint32_t { Function = 1, Line = 2 };
enum class FunctionField : uint32_t { Id = 1, Name = 2, File = 4 };
// NOLINTEND(performance-enum-size)

class PprofWriter {
public:
  explicit PprofWriter(const Report &Whole) : Whole(Whole) { stringId(""); }

  std::string write() && {
    for (auto [Type, Unit] :
         {std::pair("samples", "count"), std::pair("cpu", "nanoseconds")}) {
      uint64_t Ids[] = {stringId(Type), stringId(Unit)};
      protozero::pbf_builder<TypeField> Entry(Profile,
                                              ProfileField::SampleType);
      Entry.add_uint64(TypeField::Type, Ids[0]);
      Entry.add_uint64(TypeField::Unit, Ids[1]);
    }
    Profile.add_int64(ProfileField::DurationNs,
                      std::llround(Whole.Ran.Wall * 1e9));
    for (auto [Id, Node] : enumerate(Whole.Calls.Nodes))
      if (Node.Samples)
        addSample(Id);
    return std::move(Bytes);
  }

private:
  uint64_t stringId(StringRef Text) {
    auto [Entry, IsNew] = Strings.try_emplace(Text, Strings.size());
    if (IsNew)
      Profile.add_string(ProfileField::String, printable(Text));
    return Entry->second;
  }

  uint64_t functionId(StringRef Name, const Location &Where) {
    std::pair Key(stringId(Name), stringId(Where.File));
    auto [Entry, IsNew] = Functions.try_emplace(Key, Functions.size() + 1);
    if (IsNew) {
      protozero::pbf_builder<FunctionField> New(Profile,
                                                ProfileField::Function);
      New.add_uint64(FunctionField::Id, Entry->second);
      New.add_uint64(FunctionField::Name, Key.first);
      New.add_uint64(FunctionField::File, Key.second);
    }
    return Entry->second;
  }

  /// Innermost first.
  std::vector<std::pair<uint64_t, uint32_t>> linesOf(ContextId Instruction) {
    ArrayRef<ContextNode> Nodes = Whole.Calls.Nodes;
    ArrayRef<SourceFrame> Frames =
        Whole.Calls.Sources[Nodes[Instruction].Source];
    // By how many inlined calls lie around them.
    std::vector<std::vector<const Loop *>> Loops(Frames.size());
    size_t Depth = 0;
    for (const ContextNode *Node : Whole.Calls.pathTo(Instruction))
      if (Node->Kind == ContextKind::Function) {
        Loops.assign(Frames.size(), {});
        Depth = 0;
      } else if (Node->Kind == ContextKind::Inlined) {
        Depth = std::min(Depth + 1, Frames.size() - 1);
      } else if (Node->Kind == ContextKind::Loop) {
        Loops[Depth].push_back(&Whole.Loops[Node->Index]);
      }
    std::vector<std::pair<uint64_t, uint32_t>> Lines;
    for (auto [Frame, Around] : zip(Frames, reverse(Loops))) {
      for (const Loop *Inner : reverse(Around)) {
        Location Where =
            Frame.Where.File == Inner->Where.File ? Frame.Where : Inner->Where;
        Lines.emplace_back(functionId("loop " + label(*Inner), Where),
                           Where.Line);
      }
      Lines.emplace_back(
          functionId(shortFunctionName(Frame.Function), Frame.Where),
          Frame.Where.Line);
    }
    return Lines;
  }

  /// A location has the number of its node.
  void addLocation(ContextId Instruction) {
    std::vector<std::pair<uint64_t, uint32_t>> Lines = linesOf(Instruction);
    protozero::pbf_builder<LocationField> New(Profile, ProfileField::Location);
    New.add_uint64(LocationField::Id, Instruction);
    for (auto [Function, Number] : Lines) {
      protozero::pbf_builder<LineField> Line(New, LocationField::Line);
      Line.add_uint64(LineField::Function, Function);
      Line.add_uint64(LineField::Line, Number);
    }
  }

  void addSample(ContextId Leaf) {
    ArrayRef<ContextNode> Nodes = Whole.Calls.Nodes;
    std::vector<uint64_t> Stack;
    for (ContextId Id = Leaf; Id != CallTree::Root; Id = Nodes[Id].Parent)
      if (Nodes[Id].Kind == ContextKind::Instruction) {
        Stack.push_back(Id);
        if (Written.insert(Id).second)
          addLocation(Id);
      }
    uint64_t Values[] = {Nodes[Leaf].Samples, Nodes[Leaf].CpuNs};
    protozero::pbf_builder<SampleField> Sample(Profile, ProfileField::Sample);
    Sample.add_packed_uint64(SampleField::Locations, Stack.begin(),
                             Stack.end());
    Sample.add_packed_uint64(SampleField::Values, std::begin(Values),
                             std::end(Values));
  }

  const Report &Whole;
  std::string Bytes;
  protozero::pbf_builder<ProfileField> Profile{Bytes};
  StringMap<uint64_t> Strings;
  /// By the ids of their names and files.
  std::map<std::pair<uint64_t, uint64_t>, uint64_t> Functions;
  DenseSet<ContextId> Written;
};

/// LLVM's own functions write zlib's container, and not gzip's.
std::string gzip(std::string Bytes) {
  constexpr int GzipWindow = 15 + 16;
  z_stream Stream = {};
  if (deflateInit2(&Stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GzipWindow,
                   MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
    report_bad_alloc_error("cannot compress");
  std::string Packed(deflateBound(&Stream, Bytes.size()), '\0');
  Stream.next_in = reinterpret_cast<Bytef *>(Bytes.data());
  Stream.avail_in = Bytes.size();
  Stream.next_out = reinterpret_cast<Bytef *>(Packed.data());
  Stream.avail_out = Packed.size();
  deflate(&Stream, Z_FINISH);
  Packed.resize(Stream.total_out);
  deflateEnd(&Stream);
  return Packed;
}

} // namespace

void printPprof(raw_ostream &Out, const Report &Report, const Selection &) {
  Out << gzip(PprofWriter(Report).write());
}

} // namespace loopreport::views
