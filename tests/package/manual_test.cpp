// The manual's code comes from files that are compiled, its samples load, and its links lead somewhere.
#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include <gmock/gmock.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "support/process.hpp"

namespace tickhall::test {
namespace {

namespace fs = std::filesystem;
using detail::split;
using detail::trim;

struct CodeBlock {
  std::string language;
  std::string code;
};

struct Page {
  std::vector<CodeBlock> blocks;
  std::vector<std::string> links;
  std::vector<std::string> anchors;
};

std::string file_text(const fs::path& path) { return *detail::read_text_file(path, 1 << 20); }

std::string anchor_of(std::string_view heading) {
  std::string anchor;
  for (const char letter : detail::to_lower(trim(heading.substr(heading.find(' '))))) {
    if (letter == ' ') anchor += '-';
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '-' || letter == '_') anchor += letter;
  }
  return anchor;
}

Page parse_page(std::string_view text) {
  Page page;
  bool fenced = false;
  for (const std::string_view line : split(text, '\n')) {
    if (trim(line).starts_with("```")) {
      fenced = !fenced;
      if (fenced) page.blocks.push_back({std::string(trim(line).substr(3))});
    } else if (fenced) {
      page.blocks.back().code.append(line).append("\n");
    } else {
      if (line.starts_with('#')) page.anchors.push_back(anchor_of(line));
      for (auto at = line.find("]("); at != std::string_view::npos; at = line.find("](", at + 2)) {
        page.links.emplace_back(line.substr(at + 2, line.find(')', at) - at - 2));
      }
    }
  }
  return page;
}

std::map<fs::path, Page> manual_pages() {
  std::map<fs::path, Page> pages;
  const auto add = [&](const fs::path& file) { pages[fs::weakly_canonical(file)] = parse_page(file_text(file)); };
  add(source_path("README.md"));
  add(source_path("examples/README.md"));
  for (const auto& file : fs::recursive_directory_iterator(source_path("docs"))) {
    if (file.path().extension() == ".md") add(file);
  }
  return pages;
}

/// Whole lines without their indentation, so that a page may quote from inside a function.
std::string unindented(std::string_view code) {
  std::string lines = "\n";
  for (const std::string_view line : split(trim(code), '\n')) lines.append(trim(line)).append("\n");
  return lines;
}

/// The CMake files of the examples, the starter and the games, and each source and schema that one of them names.
std::string compiled_code() {
  std::string code;
  for (const char* folder : {"examples", "server/commands/starter", "server/games"}) {
    for (const auto& entry : fs::recursive_directory_iterator(source_path(folder))) {
      const fs::path& list = entry.path();
      if (list.filename() != "CMakeLists.txt") continue;
      std::string words = file_text(list);
      code += unindented(words);
      std::ranges::replace_if(words, [](char letter) { return letter == ')' || letter == '\n'; }, ' ');
      for (const std::string_view word : split(words, ' ')) {
        const fs::path file = list.parent_path() / word;
        if ((word.ends_with(".cpp") || word.ends_with(".fbs")) && fs::exists(file)) code += unindented(file_text(file));
      }
    }
  }
  return code;
}

/// Empty if the block may stand.
std::string fault_of(const CodeBlock& block, const std::string& compiled) {
  const std::string lines = unindented(block.code);
  const std::string& language = block.language;
  if (language == "cpp" || language == "fbs" || language == "cmake") {
    return compiled.find(lines) != std::string::npos ? "" : "no compiled file has these lines: see examples/manual";
  }
  if (language == "sh" || language == "json" || language == "toml" || language == "text") return "";
  const bool like_code = std::ranges::any_of(std::array{"{\n", "; }\n", ");\n"},
                                             [&](const char* end) { return lines.find(end) != std::string::npos; });
  return language.empty() && !like_code ? "" : "mark this block as cpp, fbs, cmake, sh, json, toml or text";
}

TEST(Manual, QuotesOnlyCodeThatIsCompiled) {
  const std::string compiled = compiled_code();
  int quoted = 0;
  for (const auto& [file, page] : manual_pages()) {
    for (const CodeBlock& block : page.blocks) {
      EXPECT_EQ(fault_of(block, compiled), "") << file << '\n' << block.code;
      quoted += block.language == "cpp" ? 1 : 0;
    }
  }
  EXPECT_GT(quoted, 20);
}

TEST(Manual, AStalePartialOrUnmarkedQuoteIsAFault) {
  const std::string compiled = unindented("void f() {\n  a = 1;\n  b = 2;\n}\n");
  const auto stands = [&](std::string_view page) { return fault_of(parse_page(page).blocks.at(0), compiled).empty(); };
  EXPECT_TRUE(stands("```cpp\na = 1;\nb = 2;\n```\n"));
  EXPECT_FALSE(stands("```cpp\na = 1;\nb = 3;\n```\n"));
  EXPECT_FALSE(stands("```cpp\n= 1;\n```\n"));
  EXPECT_FALSE(stands("```c++\na = 1;\n```\n"));
  EXPECT_FALSE(stands("```\nvoid g() {\n```\n"));
}

TEST(Manual, EveryLinkLeadsSomewhere) {
  const std::map<fs::path, Page> pages = manual_pages();
  for (const auto& [file, page] : pages) {
    for (const std::string& link : page.links) {
      if (link.starts_with("http")) continue;
      const std::vector<std::string_view> parts = split(link, '#');
      const fs::path target = link.starts_with('#') ? file : fs::weakly_canonical(file.parent_path() / parts.front());
      ASSERT_TRUE(fs::exists(target)) << file << " links to " << link;
      if (link.find('#') == std::string::npos) continue;
      EXPECT_THAT(pages.at(target).anchors, testing::Contains(std::string(parts.back())))
          << file << " links to " << link;
    }
  }
}

TEST(Manual, NamesEveryPublicHeader) {
  const std::string page = file_text(source_path("docs/compatibility.md"));
  for (const std::string layer : {"shared", "server", "client", "testkit"}) {
    for (const auto& entry : fs::directory_iterator(source_path(layer + "/include/tickhall"))) {
      const fs::path& header = entry.path();
      if (header.extension() != ".hpp") continue;
      EXPECT_NE(page.find('`' + header.filename().string() + '`'), std::string::npos) << header;
    }
  }
}

TEST(Manual, ItsLevelsAndItsConfigLoad) {
  const ScratchFolder scratch;
  int loaded = 0;
  const auto load = [&](const char* page, std::string_view language, Arguments flags) {
    flags.insert(flags.end(), {scratch / "sample", "--bind", "127.0.0.1", "--port", "0", "--discovery=false"});
    flags.insert(flags.end(), {"--duration", "0.1"});
    for (const CodeBlock& block : parse_page(file_text(source_path(page))).blocks) {
      if (block.language != language) continue;
      scratch.write("sample", block.code);
      const Finished finished = run("tickhall-server", flags);
      EXPECT_EQ(finished.status, 0) << finished.errors;
      ++loaded;
    }
  };
  load("docs/levels.md", "json", {"--game", "waves", "--level"});
  load("docs/configuration.md", "toml", {"--config"});
  EXPECT_GE(loaded, 3);
}

}  // namespace
}  // namespace tickhall::test
