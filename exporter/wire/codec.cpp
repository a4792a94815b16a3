#include "wire/codec.hpp"

#include <algorithm>

namespace tidemark::wire {

Writer& Writer::varint(std::size_t value) {
  for (; value >= 0x80; value >>= 7U) bytes_ += static_cast<char>(value | 0x80U);
  bytes_ += static_cast<char>(value);
  return *this;
}

Writer& Writer::raw(std::string_view bytes) {
  bytes_ += bytes;
  return *this;
}

Writer& Writer::legacy_string(std::string_view value) {
  return int16(static_cast<std::int16_t>(value.size())).raw(value);
}

model::TopicId Reader::uuid() {
  model::TopicId id{};
  std::ranges::copy(raw(id.size()), id.begin());
  return id;
}

std::uint32_t Reader::varint() {
  std::uint32_t value = 0;
  for (unsigned shift = 0; shift < 32; shift += 7) {
    const auto byte = static_cast<std::uint8_t>(int8());
    value |= (byte & 0x7FU) << shift;
    if (byte < 0x80) return value;
  }
  throw Malformed("a length has more than 32 bits");
}

std::string_view Reader::legacy_string() {
  return raw(static_cast<std::size_t>(std::max<std::int16_t>(int16(), 0)));
}

std::uint32_t Reader::array(std::size_t least_bytes) {
  const std::uint32_t length = std::max(varint(), 1U) - 1;
  if (length > rest_.size() / least_bytes) throw Malformed("a length exceeds the reply");
  return length;
}

std::uint32_t Reader::legacy_array(std::size_t least_bytes) {
  const auto length = static_cast<std::uint32_t>(std::max(int32(), 0));
  if (length > rest_.size() / least_bytes) throw Malformed("a length exceeds the reply");
  return length;
}

std::vector<std::int32_t> Reader::int32s(std::uint32_t count) {
  Reader numbers(raw(4 * std::size_t{count}));
  std::vector<std::int32_t> values(count);
  for (std::int32_t& value : values) value = numbers.int32();
  return values;
}

void Reader::skip_strings(std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) string();
}

void Reader::end() {
  for (std::uint32_t fields = varint(); fields > 0; --fields) {
    varint();
    raw(varint());
  }
}

}  // namespace tidemark::wire
