//===- Manual.cpp - A command's part of the manual page -------------------===//

#include "tools/cli/Manual.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <boost/program_options/cmdline.hpp>

using namespace llvm;

namespace loopreport::cli {
namespace {

std::string escaped(StringRef Line) {
  std::string Text = "\\&";
  for (const char &Char : Line) {
    StringRef Plain(&Char, 1);
    Text += StringSwitch<StringRef>(Plain)
                .Case("\\", "\\e")
                .Case("-", "\\-")
                .Case("'", "\\(aq")
                .Case("`", "\\(ga")
                .Default(Plain);
  }
  return Text + '\n';
}

} // namespace

void printRoff(raw_ostream &Out, const Syntax &Command,
               const po::options_description &Options) {
  auto [Forms, About] =
      Command.Usage.drop_front(strlen("Usage:")).split("\n\n");
  Out << ".SS loopreport " << Command.Command << '\n';
  for (StringRef Line : split(Forms, '\n'))
    Out << ".B " << escaped(Line.trim()) << ".br\n";
  Out << ".sp\n";
  for (StringRef Line : split(About.trim(), '\n'))
    Out << (Line.empty() ? ".PP\n" : escaped(Line));
  for (const auto &Option : Options.options()) {
    std::string Short = Option->canonical_display_name(
        po::command_line_style::allow_dash_for_short);
    Out << ".TP\n.B "
        << escaped((Short.starts_with("-") ? Short + ", --" : "--") +
                   Option->long_name() + " " + Option->format_parameter())
        << escaped(Option->description());
  }
  Out << ".PP\n.EX\n";
  for (StringRef Line :
       split(Command.Examples.split('\n').second.rtrim(), '\n'))
    Out << escaped(Line.drop_front(std::min<size_t>(2, Line.size())));
  Out << ".EE\n";
}

} // namespace loopreport::cli
