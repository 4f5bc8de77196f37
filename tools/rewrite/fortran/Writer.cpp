//===- Writer.cpp - From a Nest to Fortran --------------------------------===//

#include "tools/rewrite/fortran/Writer.h"

#include "tools/rewrite/Printer.h"

using namespace llvm;

namespace loopreport::rewrite::fortran {
namespace {

/// The comment after \p Code on its line, with the space before it.
StringRef commentAfter(const Source &File, const SourceStatement &Code) {
  StringRef Rest =
      File.line(Code.lastLine()).substr(Code.Whole.end()->Column - 1);
  StringRef Comment = Rest.ltrim("; \t");
  return Comment.starts_with("!") ? Rest.ltrim(';') : "";
}

class Writer {
public:
  Writer(const Source &File, const SourceNest &Original, const Nest &Changed)
      : File(File), Original(Original), Changed(Changed) {
    findIndents(Original.Loops.Tree, 0);
    walk(Changed.Tree, [&](const Node &Tree) {
      if (Tree.isLeaf())
        Kept.insert(Tree.Statement);
    });
  }

  std::string write(StringRef Comment) {
    const SourceStatement &First = headerOf(Original.Loops.Tree[0]);
    Outermost = &First;
    Lines = {Comment.str()};
    writeAll(Changed.Tree, 0);
    return join(Lines,
                *File.line(First.firstLine()).end() == '\r' ? "\r\n" : "\n");
  }

private:
  const SourceStatement &headerOf(const Node &Loop) const {
    return *Original.Headers.at(Loop.Counter).first;
  }

  /// Absent if another statement comes before it on its line.
  std::optional<StringRef> indentOf(const SourceStatement &Code) const {
    StringRef Before =
        File.line(Code.firstLine()).take_front(Code.Whole[0].Column - 1);
    return Before.trim().empty() ? std::optional(Before) : std::nullopt;
  }

  void findIndents(const Nodes &Trees, size_t Depth) {
    for (const Node &Tree : Trees) {
      std::optional<StringRef> Own =
          indentOf(Tree.isLoop() ? headerOf(Tree)
                                 : Original.Statements[Tree.Statement][0]);
      if (Depth == Indents.size())
        Indents.push_back(Own     ? Own->str()
                          : Depth ? Indents.back() + "  "
                                  : "");
      findIndents(Tree.Body, Depth + 1);
    }
  }

  /// Copies the comments and blank lines before \p Code, which moves to \p
  /// Indent.
  void writeComments(const SourceStatement &Code, StringRef Indent) {
    StringRef Old = indentOf(Code).value_or("");
    for (unsigned Number = (&Code - 1)->lastLine() + 1;
         &Code != Outermost && Number < Code.firstLine(); ++Number) {
      StringRef Line = File.line(Number);
      bool Moves = !Line.trim().empty() && Line.consume_front(Old);
      Lines.push_back(((Moves ? Indent : "") + Line).str());
    }
  }

  /// `i = 1, n` with the bounds of \p Loop, in the style of \p Code.
  std::string controlOf(const Node &Loop, const SourceStatement &Code) const {
    if (!Original.WhyNoNewBounds.empty())
      throw Refusal(Original.WhyNoNewBounds);
    StringRef Old = File.textOf(Code.Tokens);
    std::string Comma = Old.contains(", ") ? ", " : ",";
    auto Extreme = [&](StringRef Name, ArrayRef<Polynomial> Bounds, int Less) {
      std::string List = join(map_range(Bounds,
                                        [&](const Polynomial &Bound) {
                                          return spell(Changed, Bound - Less);
                                        }),
                              Comma);
      if (Bounds.size() == 1)
        return List;
      return (Old[0] == 'D' ? Name.upper() : Name.str()) + "(" + List + ")";
    };
    std::string Lower = Extreme("max", Loop.Lower, 0);
    std::string Upper = Extreme("min", Loop.Upper, 1);
    return File.textOf(Code.Tokens.take_front(3)).str() +
           (Old.contains("= ") ? " " : "") +
           (Loop.Down ? Upper + Comma + Lower + Comma + "-1"
                      : Lower + Comma + Upper);
  }

  void writeLoop(const Node &Loop, size_t Depth) {
    const auto &[Header, Old] = Original.Headers.at(Loop.Counter);
    const SourceStatement &End = *Header->End;
    const std::string &Indent = Indents[Depth];
    // Of the parts of a split loop, the first gets its name and its comments.
    bool IsFirst = WrittenLoops.insert(Loop.Counter).second;
    StringRef Control = File.textOf(Header->Tokens);
    StringRef Name = File.textOf(Header->Whole).drop_back(Control.size());
    if (IsFirst)
      writeComments(*Header, Indent);
    Lines.push_back(Indent + (IsFirst ? Name.str() : "") +
                    (std::ranges::is_permutation(Old.Lower, Loop.Lower) &&
                             std::ranges::is_permutation(Old.Upper, Loop.Upper)
                         ? Control.str()
                         : controlOf(Loop, *Header)) +
                    (IsFirst ? commentAfter(File, *Header).str() : ""));
    writeAll(Loop.Body, Depth + 1);
    if (IsFirst)
      writeComments(End, Indent);
    Lines.push_back(
        (Indent + File.textOf(End.Tokens.drop_back(!IsFirst && !Name.empty())) +
         (IsFirst ? commentAfter(File, End) : ""))
            .str());
  }

  /// Of the statements after it that are gone, the comments stay.
  void writeLeaf(size_t Index, size_t Depth) {
    StringRef Indent =
        indentOf(Original.Statements[Index][0]).value_or(Indents[Depth]);
    do {
      SourceStatements Old = Original.Statements[Index];
      writeComments(Old[0], Indent);
      StringRef Comment = commentAfter(File, Old.back());
      if (Kept.contains(Index))
        Lines.push_back(
            (Indent + Changed.Statements[Index].Text + Comment).str());
      else if (!Comment.empty())
        // On a line of its own, a comment such as `!$ x = 1` would be code.
        Lines.push_back(
            (Indent + (Comment.contains('$') ? "! " : "") + Comment.ltrim())
                .str());
      ++Index;
    } while (Index < Original.Statements.size() && !Kept.contains(Index));
  }

  void writeAll(const Nodes &Trees, size_t Depth) {
    for (const Node &Tree : Trees)
      if (Tree.isLoop())
        writeLoop(Tree, Depth);
      else
        writeLeaf(Tree.Statement, Depth);
  }

  const Source &File;
  const SourceNest &Original;
  const Nest &Changed;
  const SourceStatement *Outermost = nullptr;
  /// For each depth.
  std::vector<std::string> Indents;
  std::set<size_t> Kept;
  std::set<SymbolId> WrittenLoops;
  std::vector<std::string> Lines;
};

} // namespace

std::string write(const Source &File, const SourceNest &Original,
                  const Nest &Changed, StringRef Comment, size_t LongestLine) {
  std::string Text = Writer(File, Original, Changed).write(Comment);
  for (StringRef Line : split(Text, '\n'))
    if (Line.split('!').first.rtrim().size() > LongestLine)
      throw Refusal("a line would be longer than " + utostr(LongestLine) +
                    " columns");
  return Text;
}

} // namespace loopreport::rewrite::fortran
