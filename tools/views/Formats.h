//===- Formats.h - The table of output formats ------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_VIEWS_FORMATS_H
#define LOOPREPORT_TOOLS_VIEWS_FORMATS_H

#include "tools/views/Views.h"

namespace loopreport::views {

struct Format {
  enum class Content : uint8_t {
    /// The hottest rows, for a person to read.
    Digest,
    /// Every row, for a script.
    Data,
    /// Every view, with source and assembly.
    Page,
    Stacks,
    Findings
  };

  /// For `--format`, and a file's extension.
  llvm::StringLiteral Name;
  llvm::StringLiteral OtherExtension = "";
  Content Holds;
  /// Whether it is made to be passed on, and so must hide values.
  bool Shared = false;

  bool IsBinary = false;
  /// Each is null if the format cannot show such a result.
  ReportView *Report;
  ScalingView *Scaling = nullptr;
  ComparisonView *Comparison = nullptr;
  BenchView *Bench = nullptr;
  TuneView *Tune = nullptr;
  CalibrationView *Calibration = nullptr;

  bool isText() const { return Name == "text"; }
  bool isPage() const { return Holds == Content::Page; }
};

/// The first is the default.
llvm::ArrayRef<Format> formats();

} // namespace loopreport::views

#endif // LOOPREPORT_TOOLS_VIEWS_FORMATS_H
