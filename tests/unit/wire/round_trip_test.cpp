// Random rows of every type that the codec has.
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <random>

#include "wire/codec.hpp"

namespace tidemark::wire {
namespace {

// Writes a row, and keeps a check for each value in it.
class RandomRow {
 public:
  explicit RandomRow(std::uint64_t seed) : random_(seed) {
    for (auto count = 1 + (random_() % 8); count > 0; --count) {
      const auto kind = random_() % 15;
      kind < 8 ? add_scalar(kind) : add_compound(kind - 8);
    }
    bytes_ = out_.take();
  }

  [[nodiscard]] std::string_view bytes() const { return bytes_; }

  bool is_read_by(Reader& in) const {
    return std::ranges::all_of(checks_, [&](const auto& check) { return check(in); });
  }

 private:
  // Of every width and both signs.
  template <class Integer>
  Integer any() {
    const std::uint64_t bits = random_();
    const std::uint64_t narrowed = bits >> (random_() % 64);
    return static_cast<Integer>(random_() % 2 == 0 ? narrowed : ~narrowed);
  }

  // Some are long enough for a length of two bytes.
  std::string any_text() { return any_bytes(random_() % 4 == 0 ? random_() % 200 : random_() % 4); }

  std::string any_bytes(std::size_t length) {
    std::string bytes(length, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random_());
    return bytes;
  }

  template <class Value, class Write, class Read>
  void add(const Value& value, Write write, Read read) {
    std::invoke(write, out_, value);
    checks_.emplace_back([=](Reader& in) { return std::invoke(read, in) == value; });
  }

  void add_scalar(std::uint64_t kind) {
    if (kind == 0) add(any<std::int8_t>(), &Writer::int8, &Reader::int8);
    if (kind == 1) add(any<std::int16_t>(), &Writer::int16, &Reader::int16);
    if (kind == 2) add(any<std::int32_t>(), &Writer::int32, &Reader::int32);
    if (kind == 3) add(any<std::int64_t>(), &Writer::int64, &Reader::int64);
    if (kind == 4) add(random_() % 2 == 0, &Writer::boolean, &Reader::boolean);
    if (kind == 5) add(any<std::uint32_t>(), &Writer::varint, &Reader::varint);
    if (kind == 6) add(any_text(), &Writer::string, &Reader::string);
    if (kind == 7) add(any_text(), &Writer::legacy_string, &Reader::legacy_string);
  }

  void add_compound(std::uint64_t kind) {
    if (kind == 0) add_uuid();
    if (kind == 1) add_error();
    if (kind == 2) add_nulls();
    if (kind == 3) add_int32s(random_() % 2 == 0);
    if (kind == 4) add_structs();
    if (kind == 5) add_skipped();
    if (kind == 6) add(any_bytes(5), &Writer::raw, [](Reader& in) { return in.raw(5); });
  }

  void add_uuid() {
    add(any_bytes(sizeof(model::TopicId)), &Writer::raw, [](Reader& in) {
      const model::TopicId id = in.uuid();
      return std::string(id.begin(), id.end());
    });
  }

  void add_error() {
    add(any<std::int16_t>(), &Writer::int16,
        [](Reader& in) { return static_cast<std::int16_t>(in.error()); });
  }

  void add_nulls() {
    out_.null().null().int16(-1).int32(-1).int8(-1);
    checks_.emplace_back([](Reader& in) {
      return in.string().empty() && in.array() == 0 && in.legacy_string().empty() && in.legacy_array() == 0 &&
             !in.is_present();
    });
  }

  void add_int32s(bool is_legacy) {
    std::vector<std::int32_t> numbers(random_() % 5);
    is_legacy ? out_.int32(static_cast<std::int32_t>(numbers.size())) : out_.array(numbers.size());
    for (std::int32_t& number : numbers) out_.int32(number = any<std::int32_t>());
    checks_.emplace_back(
        [=](Reader& in) { return in.int32s(is_legacy ? in.legacy_array(4) : in.array(4)) == numbers; });
  }

  void add_structs() {
    std::vector<std::string> names(random_() % 4);
    out_.array(names.size());
    for (std::string& name : names) {
      out_.string(name = any_text());
      const std::size_t tagged_fields = random_() % 3;
      tagged_fields == 0 ? out_.end() : out_.varint(tagged_fields);
      for (std::size_t tag = 0; tag < tagged_fields; ++tag) {
        const std::string field = any_text();
        out_.varint(tag).varint(field.size()).raw(field);
      }
    }
    checks_.emplace_back([=](Reader& in) {
      std::vector<std::string> read;
      return in.structs([&] { read.emplace_back(in.string()); }) == names.size() && read == names;
    });
  }

  void add_skipped() {
    out_.strings(std::vector{any_text(), any_text()}).array(2).raw(any_bytes(8)).int8(1).end();
    checks_.emplace_back([](Reader& in) {
      in.skip_strings(in.array());
      in.skip_int32s();
      const bool is_present = in.is_present();
      in.end();
      return is_present;
    });
  }

  std::mt19937_64 random_;
  Writer out_;
  std::string bytes_;
  std::vector<std::function<bool(Reader&)>> checks_;
};

TEST(Codec, ReadsBackAnyRowOfValues) {
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    const RandomRow row(seed);
    Reader in(row.bytes());
    ASSERT_TRUE(row.is_read_by(in)) << "seed " << seed;
    ASSERT_EQ(in.remaining(), 0) << "seed " << seed;
  }
}

TEST(Codec, RefusesAnyRowThatIsCutOff) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const RandomRow row(seed);
    for (std::size_t length = 0; length < row.bytes().size(); ++length) {
      Reader in(row.bytes().substr(0, length));
      ASSERT_THROW(row.is_read_by(in), Malformed) << "seed " << seed << ", cut at " << length;
    }
  }
}

}  // namespace
}  // namespace tidemark::wire
