#include "clients/stats_files.hpp"

#include <glob.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <fstream>

#include "model/text.hpp"

namespace tidemark::clients {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t first_tail_bytes = std::uintmax_t{64} << 10U;

std::vector<std::string> expand(const std::string& pattern) {
  glob_t found{};
  std::vector<std::string> paths;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): only the expansion of ~ is, and that is off.
  if (glob(pattern.c_str(), 0, nullptr, &found) == 0)
    paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

bool looks_whole(std::string_view document) {
  return !document.empty() && std::ranges::count(document, '{') <= std::ranges::count(document, '}');
}

// A file is rewritten with one document, or has one appended per line. Either way, a document starts where a
// line starts with a brace. None if it is too large.
std::optional<std::string> last_document(std::istream& file, std::uintmax_t size) {
  for (std::uintmax_t wanted = first_tail_bytes;; wanted *= 8) {
    const auto length = std::min<std::uintmax_t>({wanted, size, max_document_bytes});
    std::string tail(length, '\0');
    file.seekg(static_cast<std::streamoff>(size - length));
    file.read(tail.data(), static_cast<std::streamsize>(length));
    tail.resize(static_cast<std::size_t>(file.gcount()));
    std::size_t start = tail.rfind("\n{");
    // A writer that buffers its output always has its newest document half written.
    if (start != std::string::npos && !looks_whole(std::string_view(tail).substr(start))) {
      tail.resize(start);
      start = tail.rfind("\n{");
    }
    if (start != std::string::npos) return tail.substr(start + 1);
    if (length == size) return tail;
    if (length == max_document_bytes) return std::nullopt;
  }
}

std::string escape_glob(const std::string& path) {
  std::string escaped;
  for (const char letter : path) {
    if (std::string_view("*?[\\").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

}  // namespace

FilePattern parse_file_pattern(std::string_view text, const fs::path& directory) {
  // A question mark is also a wildcard; it starts a query only where a parameter follows.
  const std::size_t equals = text.rfind('=');
  const std::size_t mark = equals == std::string_view::npos ? equals : text.rfind('?', equals);
  FilePattern pattern{.glob = fs::path(escape_glob(directory)) / text.substr(0, mark)};
  if (mark != std::string_view::npos) pattern.query = text.substr(mark + 1);
  parse_sender(pattern.query);
  return pattern;
}

void StatsFiles::poll() {
  std::map<std::string, Seen> present;
  for (const FilePattern& pattern : patterns_) {
    for (const std::string& path : expand(pattern.glob)) {
      // The first pattern to match a file names its sender.
      const auto [entry, is_first_match] = present.try_emplace(path, files_[path]);
      if (is_first_match) read(path, pattern, entry->second);
    }
  }
  files_ = std::move(present);
}

void StatsFiles::read(const std::string& path, const FilePattern& pattern, Seen& seen) {
  std::error_code not_a_file;
  std::error_code gone;
  const std::uintmax_t size = fs::file_size(path, not_a_file);
  const fs::file_time_type modified = fs::last_write_time(path, gone);
  if (not_a_file || gone || size == 0 || fs::file_time_type::clock::now() - modified > expiry_) return;
  const bool has_changed = modified != seen.modified || size != seen.size;
  if (!has_changed && seen.settled) return;
  seen = {modified, size, true, std::move(seen.complaint)};

  std::string complaint;
  if (std::ifstream file(path, std::ios::binary); !file) {
    complaint = "cannot be read; check its permissions";
    seen.settled = false;
  } else if (const auto document = last_document(file, size); !document) {
    intake_.count(Verdict::too_large);
    complaint = "its last document is larger than 32 MB";
  } else if (has_changed && !looks_whole(*document)) {
    // Its writer may be half way through. It is refused only if it stays like this.
    seen.settled = false;
    return;
  } else {
    complaint = intake_.take_statistics(*document, pattern.query).reason;
  }
  if (!complaint.empty() && seen.complaint.empty())
    spdlog::warn("{}: {}", model::named("statistics file", path), complaint);
  seen.complaint = std::move(complaint);
}

}  // namespace tidemark::clients
