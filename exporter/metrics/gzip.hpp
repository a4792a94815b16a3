// Compresses texts separately, and joins them into one gzip member without compressing again.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "metrics/text_writer.hpp"

namespace tidemark::metrics {

// Pieces to be sent one after another. They are shared, so that many responses can hold one copy.
using Pieces = std::vector<std::shared_ptr<const std::string>>;

// Deflate blocks that end on a byte boundary, none of them final.
struct Deflated {
  std::shared_ptr<const std::string> bytes;
  std::uint32_t text_crc = 0;
  std::size_t text_size = 0;
};

// Compresses whatever `write` gives to its sink, which is never held whole.
Deflated compress(const std::function<void(const TextSink&)>& write);
std::string decompress(const Deflated& part);
Pieces join_as_gzip(const std::vector<Deflated>& parts);

}  // namespace tidemark::metrics
