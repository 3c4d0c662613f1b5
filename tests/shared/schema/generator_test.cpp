#include <gtest/gtest.h>

#include "base/files.hpp"
#include "support/process.hpp"

namespace tickhall::test {
namespace {

/// The generator's error for a schema, or else its header.
std::string generate(const std::string& schema) {
  const ScratchFolder folder;
  const Finished finished =
      run("tickhall-generate", {folder.write("game.fbs", schema), folder / "game.hpp", source_path("schemas")});
  if (finished.status == 0) return *detail::read_text_file(folder / "game.hpp", 1 << 20);
  EXPECT_EQ(finished.status, 2);
  EXPECT_EQ(finished.errors.find('\n'), finished.errors.size() - 1) << "one line";
  return finished.errors;
}

TEST(Generator, ASchemaSavedOnWindowsReadsLikeACleanOne) {
  const std::string clean = generate("include \"types.fbs\";\n/// Hit points.\ntable Health { points: int = 5; }\n");
  EXPECT_NE(clean.find("/// Hit points.\nstruct Health {\n  std::int32_t points{5};"), std::string::npos) << clean;
  EXPECT_EQ(generate("\xEF\xBB\xBFinclude \"types.fbs\";\r\n\r\n/// Hit points.\r\ntable Health { points: int = 5; }"),
            clean);
}

TEST(Generator, AnyNamespaceNamesTheBuiltInTypesAndCanBorrowAnEnginesEnum) {
  const std::string header =
      generate(R"(include "screens.fbs"; namespace a.b; table C { at: Vec3; on: tickhall.Screen; })");
  for (const char* line : {"#include <tickhall/screens.hpp>", "::tickhall::Vec3 at{", "::tickhall::Screen on{"}) {
    EXPECT_NE(header.find(line), std::string::npos) << header;
  }
}

TEST(Generator, AStringKeepsItsDefault) {
  const std::string header = generate(R"(include "types.fbs"; table A {
    word: string = "hello" (max_length: 8); digit: string = "0" (max_length: 8); none: string (max_length: 8); })");
  for (const char* line : {R"x(word{R"text(hello)text"})x", R"x(digit{R"text(0)text"})x", "none{}"})
    EXPECT_NE(header.find(line), std::string::npos) << header;
}

TEST(Generator, EachMistakeNamesItsFix) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"table A (command, replicated) {}", "a command goes only from a client to the server"},
      {"table A (command) { sender: int; }", "every command gets the field sender by itself"},
      {"table A (profile, singleton) { x: int; }", "a profile is a component with at least one field"},
      {"table A { name: string; }", "A.name: a string or array needs a limit: add (max_length: 32)"},
      {"table A { names: [string] (max_length: 2); }", "put the string in a (record) table"},
      {"table B { x: int; } table A { b: B; }", "declare `table B (record)`"},
      {"table A (record) { a: A; }", "A contains itself"},
      {"struct A { x: int; }", "write `table`, not `struct`"},
      {"table B {} union U { B }", "unions are not supported"},
      {"table A { x: int (precision: \"0.1\"); }", "precision is only for floats"},
      {"table A { x: float (precision: \"fine\"); }", "\"fine\" is not a number"},
      {"table A { x: [int:4]; }", "write an array as [int] (max_length: 4)"},
      {"table A { x: [[int]]; }", "put the inner one in a (record) table"},
      {"table A { tickhall_kind: int; }", "are taken"},
      {"table A { class: int; }", "C++ keyword"},
      {"namespace a.switch; table A {}", "\"switch\" is a C++ keyword"},
      {"table A { co_await: int; }", "C++ keyword"},
      {"enum Mark : ubyte { START, EOF }", "\"EOF\" is a macro"},
      {"enum Prize : ubyte { NULL }", "\"NULL\" is a macro"},
      {"table GameSchema {}", "\"GameSchema\" is the name of the struct"},
      {"table A { word: string = \"hello\" (max_length: 4); }", "A.word: its default is longer"},
      {"table A { at: Vec4; }", "for Vec2, Vec3, Quat, Entity"},
      {"table A (replicate) {}", "check its spelling"},
      {"table A (audience: \"owner\") { x: int; }", "only a replicated"},
  };
  for (const auto& [schema, fix] : mistakes) {
    const std::string error = generate(std::string("include \"types.fbs\";\n") + schema);
    EXPECT_NE(error.find(fix), std::string::npos) << error;
  }
}

}  // namespace
}  // namespace tickhall::test
