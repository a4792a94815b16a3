#include "metrics/gzip.hpp"

#define ZLIB_CONST
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <array>
#include <new>

namespace tidemark::metrics {
namespace {

// Negative asks zlib for bare blocks, without a header.
constexpr int raw_window_bits = -15;

const Bytef* input_of(std::string_view text) { return reinterpret_cast<const Bytef*>(text.data()); }

void deflate_into(std::string& bytes, isal_zstream& stream, std::string_view text, std::uint16_t flush) {
  std::array<std::uint8_t, 16384> chunk{};
  // It only reads the input.
  stream.next_in = const_cast<std::uint8_t*>(input_of(text));
  stream.avail_in = static_cast<std::uint32_t>(text.size());
  stream.flush = flush;
  do {
    stream.next_out = chunk.data();
    stream.avail_out = chunk.size();
    isal_deflate(&stream);
    bytes.append(reinterpret_cast<const char*>(chunk.data()), chunk.size() - stream.avail_out);
  } while (stream.avail_in > 0 || stream.avail_out == 0);
}

void append_little_endian(std::string& bytes, std::size_t value) {
  for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift);
}

}  // namespace

// ISA-L, which is made for speed: a large cluster's scrape is tens of megabytes of text.
Deflated compress(const std::function<void(const TextSink&)>& write) {
  const auto stream = std::make_unique<isal_zstream>();
  std::vector<std::uint8_t> workspace(ISAL_DEF_LVL1_DEFAULT);
  isal_deflate_init(stream.get());
  stream->level = 1;
  stream->level_buf = workspace.data();
  stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  Deflated part;
  std::string bytes;
  write([&](std::string_view text) {
    if (text.empty()) return;
    part.text_crc = crc32_gzip_refl(part.text_crc, input_of(text), text.size());
    part.text_size += text.size();
    deflate_into(bytes, *stream, text, NO_FLUSH);
  });
  deflate_into(bytes, *stream, "", SYNC_FLUSH);
  part.bytes = std::make_shared<const std::string>(std::move(bytes));
  return part;
}

std::string decompress(const Deflated& part) {
  std::string text(part.text_size, '\0');
  z_stream stream{.next_in = input_of(*part.bytes),
                  .avail_in = static_cast<uInt>(part.bytes->size()),
                  .next_out = reinterpret_cast<Bytef*>(text.data()),
                  .avail_out = static_cast<uInt>(text.size())};
  if (inflateInit2(&stream, raw_window_bits) != Z_OK) throw std::bad_alloc();
  inflate(&stream, Z_SYNC_FLUSH);
  inflateEnd(&stream);
  return text;
}

Pieces join_as_gzip(const std::vector<Deflated>& parts) {
  using namespace std::string_literals;
  // Magic, deflate, no flags, no time, fastest, Unix.
  Pieces pieces{std::make_shared<const std::string>("\x1f\x8b\x08\0\0\0\0\0\x04\x03"s)};
  uLong crc = 0;
  std::size_t size = 0;
  for (const Deflated& part : parts) {
    pieces.push_back(part.bytes);
    crc = crc32_combine(crc, part.text_crc, static_cast<z_off_t>(part.text_size));
    size += part.text_size;
  }
  std::string trailer = "\x03\0"s;  // an empty final block
  append_little_endian(trailer, crc);
  append_little_endian(trailer, size);
  pieces.push_back(std::make_shared<const std::string>(std::move(trailer)));
  return pieces;
}

}  // namespace tidemark::metrics
