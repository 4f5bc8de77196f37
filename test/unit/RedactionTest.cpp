//===- RedactionTest.cpp - Values of variables and macros -----------------===//

#include "tools/support/Redaction.h"

#include <gmock/gmock.h>

using namespace loopreport;
using testing::ElementsAre;
using testing::Pair;

namespace {

/// In a pattern, `<...>` marks the bytes that must be hidden.
void expectHidden(const Redactor &Secrets, llvm::StringRef Pattern) {
  std::string Text;
  std::string Wanted;
  while (!Pattern.empty()) {
    auto [Before, Rest] = Pattern.split('<');
    auto [Value, After] = Rest.split('>');
    Text += (Before + Value).str();
    Wanted += (Before + (Value.empty() ? "" : "[hidden]")).str();
    Pattern = After;
  }
  EXPECT_EQ(Secrets.redact(Text), Wanted);
}

TEST(Redaction, HidesMacrosInEverySpelling) {
  for (const char *Pattern :
       {"cc -O2 -DKEY=<abc> -DPLAIN -march=native a.c", "cc -D key=<abc> a.c",
        R"(clang -D key="<a\ b;c>" -o app)", "cc -D key=<it's> -O2",
        "cc '-Dkey=<a b>' -D'k=<c d>' -D \"j=<e f>\" a.c",
        "cc -c '-Dkey=<a b>' a.c", "cc -Wp,-Dkey=<a,b> -Wp,-D,key=<c> -O2",
        "cc -Xclang -D -Xclang key=<a> -O2", "cc '-Dmax(a,b)=<a + b>'",
        "cc --define-macro=key=<a> --define-macro key=<b>",
        "cc -Dkey=<$(echo a b>) -O2", "cmake -Dkey:STRING=<a> -B out",
        "cmake -DCMAKE_C_FLAGS=-Dkey=<a> -DCMAKE_BUILD_TYPE=Release",
        R"(make CFLAGS="-O2 -Dkey='<a b>' {flags}" MORE={flags} CC={cc})",
        R"(sh -c "cc -Dkey=\"<a b>\" a.c")", "cc -D_FORTIFY_SOURCE=2 a.c",
        "it gives the same code as `-Dkey=<1>`"})
    expectHidden(Redactor(), Pattern);
}

TEST(Redaction, HidesVariablesButForPerformanceSettings) {
  for (const char *Pattern :
       {"token=<a> OMP_NUM_THREADS=4 B='<c d>' ./app size=512 --n=3",
        "/usr/bin/env -i token=<a> OMP_KEY=<b> ./app",
        "export token=<a>; ./app", "cd x&&token=<a> ./app",
        "sh -c 'token=<a> ./app 512'",
        "sh -c 'OMP_PROC_BIND=true token=<a> ./app'",
        "KMP_AFFINITY=granularity=fine,compact ./app",
        "mpirun -x token=<a> -genv token <b> -genv OMP_NUM_THREADS 2 ./app",
        "srun --export=ALL,OMP_NUM_THREADS=2,token=<a> ./app"})
    expectHidden(Redactor(), Pattern);
  EXPECT_THAT(Redactor().redactWords({"env", "A=b c", "", "-D", "k=v w", "x"}),
              ElementsAre("env", "A=[hidden]", "", "-D", "k=[hidden]", "x"));
  EXPECT_THAT(Redactor().redactVariables({{"A", "1"}, {"OMP_PLACES", "cores"}}),
              ElementsAre(Pair("A", "[hidden]"), Pair("OMP_PLACES", "cores")));
}

TEST(Redaction, HidesKnownValuesWhereverTheyStand) {
  Redactor Secrets;
  Secrets.allow("BLOCK");
  Secrets.addVariables({{"A", "it's $long-and-secret"},
                        {"B", "1024"},
                        {"C", "1"},
                        {"OMP_PLACES", "cores"}});
  Secrets.addDefinitions(R"(cc -DX='"quoted"' -DY=some_token+1 -DBLOCK=4096)");
  for (const char *Pattern :
       {"got <it's $long-and-secret>!", "got <it's $long-a>...",
        R"(./app '<it'\''s $long-and-secret>')", "<1024> of 10240 on 1 cores",
        "printed <quoted>", "error: '<some_token>' undeclared",
        "-DBLOCK=4096 is 4096"})
    expectHidden(Secrets, Pattern);
}

} // namespace
