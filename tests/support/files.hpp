// Files and directories for tests.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tidemark::test {

inline std::string source_path(const std::string& relative) { return TIDEMARK_SOURCE_DIR "/" + relative; }
inline std::string build_path(const std::string& relative) { return TIDEMARK_BUILD_DIR "/" + relative; }

// Throws if the file cannot be read.
std::string read_file(const std::filesystem::path& path);

// The files in a directory of the source tree whose names end like that, in order.
std::vector<std::filesystem::path> source_files(const std::string& directory, const std::string& ending);

// The text of each of a Markdown page's code blocks in that language.
std::vector<std::string> code_blocks(const std::string& page, const std::string& language);

// One of the documents that librdkafka really wrote, in tests/data/statistics.
std::string captured_statistics(const std::string& name);

class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  [[nodiscard]] std::string path(const std::string& name = "") const { return path_ / name; }
  // Returns the file's path.
  std::string write(const std::string& name, const std::string& text);

 private:
  std::filesystem::path path_;
};

}  // namespace tidemark::test
