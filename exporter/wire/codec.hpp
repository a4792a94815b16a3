// Kafka's primitive types as bytes. Strings and arrays are the compact ones of the "flexible" versions,
// unless their name says `legacy`.
#pragma once

#include <concepts>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "model/failure.hpp"
#include "model/types.hpp"

namespace tidemark::wire {

class Malformed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Writer {
 public:
  Writer& int8(std::int8_t value) { return big_endian(value); }
  Writer& int16(std::int16_t value) { return big_endian(value); }
  Writer& int32(std::int32_t value) { return big_endian(value); }
  Writer& int64(std::int64_t value) { return big_endian(value); }
  Writer& boolean(bool value) { return int8(value ? 1 : 0); }
  Writer& varint(std::size_t value);
  Writer& raw(std::string_view bytes);
  Writer& string(std::string_view value) { return array(value.size()).raw(value); }
  Writer& legacy_string(std::string_view value);
  Writer& array(std::size_t length) { return varint(length + 1); }
  Writer& null() { return varint(0); }
  // Closes a struct: it has no tagged fields.
  Writer& end() { return varint(0); }

  template <class Names>
  Writer& strings(const Names& names) {
    array(names.size());
    for (const std::string_view name : names) string(name);
    return *this;
  }

  std::string take() { return std::move(bytes_); }

 private:
  template <std::signed_integral Integer>
  Writer& big_endian(Integer value) {
    const auto bits = static_cast<std::make_unsigned_t<Integer>>(value);
    for (std::size_t byte = sizeof(Integer); byte-- > 0;) bytes_ += static_cast<char>(bits >> (8 * byte));
    return *this;
  }

  std::string bytes_;
};

// Throws Malformed where the bytes run out. The views that it returns point into its input.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  std::int8_t int8() { return big_endian<std::int8_t>(); }
  std::int16_t int16() { return big_endian<std::int16_t>(); }
  std::int32_t int32() { return big_endian<std::int32_t>(); }
  std::int64_t int64() { return big_endian<std::int64_t>(); }
  bool boolean() { return int8() != 0; }
  model::ErrorCode error() { return model::ErrorCode{int16()}; }
  model::TopicId uuid();
  std::uint32_t varint();
  std::string_view raw(std::size_t length);
  // Null reads as empty, here and in `array`.
  std::string_view string() { return raw(array()); }
  std::string_view legacy_string();
  // A length is refused unless that many elements of `least_bytes` each have arrived.
  std::uint32_t array(std::size_t least_bytes = 1);
  std::uint32_t legacy_array(std::size_t least_bytes = 1);
  std::vector<std::int32_t> int32s(std::uint32_t count);
  void skip_int32s() { raw(4 * std::size_t{array(4)}); }
  void skip_strings(std::size_t count);
  // Opens a struct that may be null. One that is there needs its `end`.
  bool is_present() { return int8() >= 0; }
  // Closes a struct, passing over its tagged fields.
  void end();

  // Calls `read_fields` for each struct of an array, and returns their number.
  template <class ReadFields>
  std::uint32_t structs(ReadFields read_fields) {
    const std::uint32_t count = array();
    for (std::uint32_t i = 0; i < count; ++i) {
      read_fields();
      end();
    }
    return count;
  }

  [[nodiscard]] std::size_t remaining() const { return rest_.size(); }

 private:
  template <std::signed_integral Integer>
  Integer big_endian() {
    std::uint64_t bits = 0;
    for (const char byte : raw(sizeof(Integer))) bits = (bits << 8U) | static_cast<std::uint8_t>(byte);
    return static_cast<Integer>(bits);
  }

  std::string_view rest_;
};

inline std::string_view Reader::raw(std::size_t length) {
  if (length > rest_.size()) throw Malformed("the reply ends inside a field");
  const std::string_view bytes = rest_.substr(0, length);
  rest_.remove_prefix(length);
  return bytes;
}

}  // namespace tidemark::wire
