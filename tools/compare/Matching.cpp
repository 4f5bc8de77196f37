//===- Matching.cpp - Which loops of several runs are one -----------------===//
//
// Each run joins the rows of those before it. The surest evidence goes first:
//
//   1. In a file that is unchanged, the line.
//   2. In one that may have been edited, the order and likeness of the loops
//      of each function; then text or counts that only one loop has.
//   3. The same for a function that is in another file, or in none.
//
//===----------------------------------------------------------------------===//

#include "tools/compare/Likeness.h"
#include "tools/compare/Steps.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <deque>

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::compare {
namespace {

using Group = std::vector<Traits *>;
using Scorer = function_ref<double(const Traits &, const Traits &)>;
using Marker = function_ref<std::vector<uint64_t>(const Traits &)>;

/// An alignment looks Slack loops beyond the difference in the numbers of
/// loops, and is given up if it would take more than MostSteps.
constexpr size_t Slack = 64;
constexpr size_t MostSteps = 16 << 20;

struct Side {
  Side(const Input &Run, size_t Number)
      : Run(Run), Number(Number), Loops(traitsOf(*Run.Report)) {
    for (Traits &Traits : Loops)
      ByFile[Traits.At->File].push_back(&Traits);
  }

  StringRef checksum(const std::string &File) const {
    auto Found = Run.Report->Files.find(File);
    return Found == Run.Report->Files.end() ? StringRef() : Found->second.MD5;
  }

  Input Run;
  size_t Number;
  std::vector<Traits> Loops;
  /// Loops without debug information are under the empty name.
  std::map<std::string, Group> ByFile;
};

StringRef fullName(const Traits &Traits) { return Traits.Loop->Function; }

template <typename KeyOf> auto groupBy(const Group &All, KeyOf Key) {
  std::map<std::decay_t<std::invoke_result_t<KeyOf, Traits &>>, Group> Groups;
  for (Traits *Traits : All)
    Groups[std::invoke(Key, *Traits)].push_back(Traits);
  return Groups;
}

/// Calls Visit with the loops of each side that have one key.
template <typename KeyOf>
void forEachKey(const Group &A, const Group &B, KeyOf Key,
                function_ref<void(const Group &, const Group &)> Visit) {
  auto Others = groupBy(B, Key);
  for (const auto &[Name, Own] : groupBy(A, Key))
    if (auto Found = Others.find(Name); Found != Others.end())
      Visit(Own, Found->second);
}

/// Adds the loops of a new run to the rows of an earlier one.
class Matcher {
public:
  Matcher(Side &Old, Side &New, std::vector<Row> &Rows)
      : Old(Old), New(New), Rows(Rows) {
    pairFiles();
  }

  void matchUnchangedFiles() {
    for (const FilePair &File : Files)
      if (File.Unchanged == true) {
        matchLines(*File.Old, *File.New);
        matchMisplaced(*File.Old, *File.New);
      }
  }

  void matchEditedFiles() {
    for (const FilePair &File : Files) {
      if (File.Unchanged == true)
        continue;
      auto Match = [&](const Group &A, const Group &B) { matchFunction(A, B); };
      // Overloads are told apart where both compilers give their parameters.
      forEachKey(*File.Old, *File.New, fullName, Match);
      forEachKey(strays(*File.Old), strays(*File.New), &Traits::Function,
                 Match);
      // These may have moved to a function of another name.
      readText(*File.Old, *File.New);
      matchMarks(*File.Old, *File.New, textMark);
      matchMarks(*File.Old, *File.New, countsMark);
      matchRenamed(*File.Old, *File.New);
      if (!File.Unchanged && noneHasMoved(*File.New))
        matchLines(*File.Old, *File.New);
    }
  }

  void matchStrayFunctions() {
    auto InOneFile = [](const Group &All) {
      return All.front()->At->File == All.back()->At->File;
    };
    forEachKey(
        strays(Old), strays(New),
        [](const Traits &Traits) {
          // An offset names the same code only in the same binary.
          return Traits.Loop->Nameless ? Traits.Loop->Id : Traits.Function;
        },
        [&](const Group &A, const Group &B) {
          if (InOneFile(A) && InOneFile(B) &&
              !Unchanged.contains({A.front()->At->File, B.front()->At->File}))
            matchFunction(A, B);
        });
  }

private:
  struct FilePair {
    const Group *Old = nullptr;
    const Group *New = nullptr;
    /// Absent if that is not known.
    std::optional<bool> Unchanged;
  };

  std::optional<bool> isUnchanged(const std::string &A, const std::string &B) {
    if (!Old.checksum(A).empty() && !New.checksum(B).empty())
      return Old.checksum(A) == New.checksum(B);
    ArrayRef<StringRef> First = Old.Run.Text->certainLines(A);
    ArrayRef<StringRef> Second = New.Run.Text->certainLines(B);
    if (First.empty() || Second.empty())
      return std::nullopt;
    return First == Second;
  }

  /// Files of one name go together by the longest end that their paths share.
  void pairFiles() {
    std::multimap<StringRef, const std::string *> ByName;
    for (const std::string &Path : make_first_range(New.ByFile))
      if (!Path.empty())
        ByName.emplace(sys::path::filename(Path), &Path);
    struct Candidate {
      size_t Shared;
      bool SameText;
      const std::string *A;
      const std::string *B;
    };
    std::vector<Candidate> All;
    for (const std::string &A : make_first_range(Old.ByFile))
      for (const std::string *B : make_second_range(
               make_range(ByName.equal_range(sys::path::filename(A)))))
        All.push_back(
            {sharedEnd(A, *B), Old.checksum(A) == New.checksum(*B), &A, B});
    sort(All, [](const Candidate &X, const Candidate &Y) {
      return std::tie(Y.Shared, Y.SameText, *X.A, *X.B) <
             std::tie(X.Shared, X.SameText, *Y.A, *Y.B);
    });
    std::set<const std::string *> Taken;
    for (const Candidate &Candidate : All) {
      if (Taken.contains(Candidate.A) || Taken.contains(Candidate.B))
        continue;
      Taken.insert({Candidate.A, Candidate.B});
      Files.push_back({&Old.ByFile[*Candidate.A], &New.ByFile[*Candidate.B],
                       isUnchanged(*Candidate.A, *Candidate.B)});
      if (Files.back().Unchanged == true)
        Unchanged.emplace(*Candidate.A, *Candidate.B);
    }
  }

  /// Those whose row has no loop of the new run yet.
  Group unmatched(Group All) const {
    erase_if(All, [&](Traits *Traits) {
      return Traits->Row && Rows[*Traits->Row].Cells[New.Number].Index;
    });
    return All;
  }

  /// The loops of a file's functions in which none has been matched.
  Group strays(const Group &File) const {
    std::set<StringRef> Begun;
    for (const auto &[Name, Own] : groupBy(File, fullName))
      if (unmatched(Own).size() < Own.size())
        Begun.insert(Name);
    Group All = File;
    erase_if(All,
             [&](Traits *Traits) { return Begun.contains(fullName(*Traits)); });
    return All;
  }

  Group strays(const Side &Side) const {
    Group All;
    for (const Group &File : make_second_range(Side.ByFile))
      append_range(All, strays(File));
    return All;
  }

  /// Whether some are matched, and all of those on their old lines.
  bool noneHasMoved(const Group &Own) const {
    bool Some = false;
    for (const Traits *Traits : Own)
      if (std::optional<uint32_t> Index =
              Traits->Row ? Rows[*Traits->Row].Cells[Old.Number].Index
                          : std::nullopt) {
        const Loop &Twin = Old.Run.Report->Loops[*Index];
        if (Twin.UserSite.value_or(Twin.Where).Line != Traits->At->Line)
          return false;
        Some = true;
      }
    return Some;
  }

  /// Functions whose loops are laid out alike and have the same code.
  void matchRenamed(const Group &AllA, const Group &AllB) {
    auto ByLayout = [](const Group &All) {
      std::map<std::vector<uint64_t>, std::vector<Group>> Functions;
      for (const auto &[Name, Own] : groupBy(All, fullName)) {
        std::vector<uint64_t> Layout;
        for (const Traits *Traits : Own) {
          append_range(Layout, codeMark(*Traits));
          Layout.push_back(Traits->GapAfter);
        }
        if (none_of(Own,
                    [](Traits *Traits) { return codeMark(*Traits).empty(); }))
          Functions[Layout].push_back(Own);
      }
      return Functions;
    };
    auto Others = ByLayout(strays(AllB));
    for (const auto &[Layout, Own] : ByLayout(strays(AllA)))
      if (Own.size() == 1 && Others[Layout].size() == 1)
        for (auto [A, B] : zip(Own.front(), Others[Layout].front()))
          link(*A, *B);
  }

  void link(const Traits &A, Traits &B) {
    B.Row = A.Row;
    Rows[*A.Row].Cells[New.Number].Index = B.Index;
  }

  void readText(const Group &A, const Group &B) {
    for (Traits *Traits : unmatched(A))
      addText(*Traits, *Old.Run.Text);
    for (Traits *Traits : unmatched(B))
      addText(*Traits, *New.Run.Text);
  }

  void matchLines(const Group &AllA, const Group &AllB) {
    auto Line = [](const Traits &Traits) { return Traits.At->Line; };
    forEachKey(AllA, AllB, Line, [&](const Group &A, const Group &B) {
      align(A, B, [](const Traits &X, const Traits &Y) {
        constexpr double Sure = 100;
        if (X.Loop->Id == Y.Loop->Id)
          return Sure;
        if (X.Loop->UserSite && Y.Loop->UserSite &&
            !sharedEnd(X.Loop->Where.File, Y.Loop->Where.File))
          return 0.0;
        return std::max(1.0, likeness(X, Y));
      });
    });
  }

  /// From machine code alone, a loop can get the line of its test or body.
  void matchMisplaced(const Group &AllA, const Group &AllB) {
    forEachKey(
        AllA, AllB, &Traits::Function, [&](const Group &A, const Group &B) {
          align(A, B, [](const Traits &X, const Traits &Y) {
            bool Overlap = X.At->Line <= Y.LastLine && Y.At->Line <= X.LastLine;
            return Overlap && !(X.Loop->Described && Y.Loop->Described)
                       ? likeness(X, Y)
                       : 0;
          });
        });
  }

  void matchFunction(const Group &A, const Group &B) {
    readText(A, B);
    matchMarks(A, B, textMark);
    // Loops may have changed places, if each still has its counts or its code.
    for (auto Mark : {countsMark, codeMark}) {
      auto MarksOf = [&](const Group &All) {
        std::multiset<std::vector<uint64_t>> Marks;
        for (const Traits *Traits : All)
          Marks.insert(Mark(*Traits));
        return Marks;
      };
      if (MarksOf(unmatched(A)) == MarksOf(unmatched(B)))
        matchMarks(A, B, Mark);
    }
    align(A, B, likeness);
  }

  /// Where one loop of each side has the mark.
  void matchMarks(const Group &AllA, const Group &AllB, Marker Mark) {
    forEachKey(unmatched(AllA), unmatched(AllB), Mark,
               [&](const Group &A, const Group &B) {
                 if (A.size() == 1 && B.size() == 1 &&
                     !Mark(*A.front()).empty())
                   link(*A.front(), *B.front());
               });
  }

  /// Links the pairs that keep both orders and have the highest sum of scores.
  void align(const Group &AllA, const Group &AllB, Scorer Score) {
    Group A = unmatched(AllA);
    Group B = unmatched(AllB);
    // Best(I, J) is for A from I on and B from J on, and is kept only for a
    // band of J around I.
    size_t Behind = Slack + A.size() - std::min(A.size(), B.size());
    size_t Width = Behind + 1 + Slack + B.size() - std::min(A.size(), B.size());
    if (A.empty() || B.empty() || A.size() * Width > MostSteps)
      return;
    std::vector<double> Sums(A.size() * Width);
    auto Slot = [&](size_t I, size_t J) -> double * {
      return I < A.size() && J < B.size() && J + Behind - I < Width
                 ? &Sums[I * Width + J + Behind - I]
                 : nullptr;
    };
    auto Best = [&](size_t I, size_t J) {
      return Slot(I, J) ? *Slot(I, J) : 0;
    };
    for (size_t I = A.size(); I-- > 0;)
      for (size_t J = std::min(B.size(), I + Width - Behind); Slot(I, --J);)
        *Slot(I, J) = std::max({Best(I + 1, J), Best(I, J + 1),
                                Best(I + 1, J + 1) + Score(*A[I], *B[J])});
    for (size_t I = 0, J = 0; Best(I, J) > 0;) {
      if (double Own = Score(*A[I], *B[J]);
          Own > 0 && Best(I, J) == Best(I + 1, J + 1) + Own)
        link(*A[I++], *B[J++]);
      else if (Best(I, J) == Best(I + 1, J))
        ++I;
      else
        ++J;
    }
  }

  Side &Old;
  Side &New;
  std::vector<Row> &Rows;
  std::vector<FilePair> Files;
  std::set<std::pair<StringRef, StringRef>> Unchanged;
};

} // namespace

std::vector<Row> matchLoops(ArrayRef<Input> Runs) {
  std::vector<Row> Rows;
  std::deque<Side> Sides;
  for (auto [Run, Input] : enumerate(Runs)) {
    Side &New = Sides.emplace_back(Input, Run);
    std::vector<Matcher> Earlier;
    for (Side &Old : drop_end(Sides))
      Earlier.emplace_back(Old, New, Rows);
    for (auto Step : {&Matcher::matchUnchangedFiles, &Matcher::matchEditedFiles,
                      &Matcher::matchStrayFunctions})
      for (Matcher &Matcher : Earlier)
        (Matcher.*Step)();
    // The others get rows of their own, the hottest first.
    auto ByIndex = to_vector(make_pointer_range(New.Loops));
    std::ranges::sort(ByIndex, {}, &Traits::Index);
    for (Traits *Loop : ByIndex)
      if (!Loop->Row) {
        Loop->Row = Rows.size();
        Rows.push_back({std::vector<Cell>(Runs.size()), Run});
        Rows.back().Cells[Run].Index = Loop->Index;
      }
  }
  return Rows;
}

} // namespace loopreport::compare
