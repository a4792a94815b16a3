// Polls files into which applications write librdkafka's statistics.
#pragma once

#include <filesystem>

#include "clients/intake.hpp"

namespace tidemark::clients {

struct FilePattern {
  std::string glob;
  // Names the sender, as in a POST.
  std::string query;
};

// Splits `GLOB?application=NAME&group=NAME`. A relative glob starts at `directory`. Throws Malformed.
FilePattern parse_file_pattern(std::string_view text, const std::filesystem::path& directory);

class StatsFiles {
 public:
  // A file that has not changed for `expiry` belongs to a client that is gone.
  StatsFiles(std::vector<FilePattern> patterns, model::Duration expiry, Intake& intake)
      : patterns_(std::move(patterns)), expiry_(expiry), intake_(intake) {}

  // Takes the last document of each file that has changed.
  void poll();

 private:
  struct Seen {
    std::filesystem::file_time_type modified;
    std::uintmax_t size = 0;
    // This version was read to the end, for better or worse.
    bool settled = false;
    std::string complaint;
  };

  void read(const std::string& path, const FilePattern& pattern, Seen& seen);

  std::vector<FilePattern> patterns_;
  model::Duration expiry_;
  Intake& intake_;
  std::map<std::string, Seen> files_;
};

}  // namespace tidemark::clients
