//===- Writing.h - GitHub's Markdown ----------------------------*- C++ -*-===//
//
// Whatever is given to these stays text.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_VIEWS_MARKDOWN_WRITING_H
#define LOOPREPORT_TOOLS_VIEWS_MARKDOWN_WRITING_H

#include "tools/views/text/Layout.h"

namespace loopreport::views::markdown {

/// Folded parts are left out once the output would pass this size, so that it
/// fits the 65,536 characters of a comment on GitHub.
inline constexpr size_t MostBytes = 60'000;
inline constexpr size_t LongestCell = 120;

std::string escaped(llvm::StringRef Bytes);
/// Our own sentences quote code between backticks.
std::string prose(llvm::StringRef Text);
/// For the inside of <pre> or <code>.
std::string inHtml(llvm::StringRef Text);

void printTable(llvm::raw_ostream &Out, const text::Table &Rows);
/// Safe is Markdown.
void printNote(llvm::raw_ostream &Out, llvm::StringRef Kind,
               llvm::StringRef Safe);
void printDetails(
    llvm::raw_ostream &Out, size_t Number,
    llvm::function_ref<std::string(size_t)> TitleOf,
    llvm::function_ref<void(llvm::raw_ostream &, size_t)> PrintBody);

} // namespace loopreport::views::markdown

#endif // LOOPREPORT_TOOLS_VIEWS_MARKDOWN_WRITING_H
