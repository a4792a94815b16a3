// Steers tests/hosts/unruly_system.cpp.
#pragma once

#include "support/process.hpp"

namespace tidemark::test {

class UnrulySystem {
 public:
  [[nodiscard]] Arguments environment() const {
    return {"LD_PRELOAD=" + build_path("unruly-system.so"), "UNRULY_DIR=" + dir_.path()};
  }
  void begin(const std::string& trouble) { dir_.write(trouble, ""); }
  void end(const std::string& trouble) { std::filesystem::remove(dir_.path(trouble)); }

 private:
  TempDir dir_;
};

}  // namespace tidemark::test
