#include "metrics/text_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "model/text.hpp"

namespace tidemark::metrics {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{64} << 10U;
constexpr std::size_t most_digits = 32;

// 1 for each byte that stands for itself in a label.
constexpr auto plain_bytes = [] {
  std::array<std::uint8_t, 256> table{};
  for (std::size_t byte = ' '; byte <= '~'; ++byte) table.at(byte) = byte != '\\' && byte != '"' ? 1 : 0;
  return table;
}();

void append_escaped(std::string& text, std::string_view value) {
  unsigned is_plain = 1;
  for (const char letter : value) is_plain &= plain_bytes[static_cast<std::uint8_t>(letter)];
  if (is_plain != 0) {
    text += value;
    return;
  }
  for (const char letter : model::to_text(value)) {
    if (letter == '\n' || letter == '\\' || letter == '"') text += '\\';
    text += letter == '\n' ? 'n' : letter;
  }
}

}  // namespace

void TextWriter::begin(Family family) {
  family_ = &definition(family);
  has_header_ = false;
  head_size_ = 0;
}

void TextWriter::select(std::string_view cluster, std::initializer_list<std::string_view> label_values) {
  if (head_size_ == 0 || cluster != cluster_) {
    prefix_ = family_->name;
    if (!cluster.empty()) add_label(cluster_label, cluster);
    for (const auto& [name, value] : constants_) {
      if (!family_->has_label(name)) add_label(name, value);
    }
    cluster_ = cluster;
    head_size_ = prefix_.size();
  }
  prefix_.resize(head_size_);
  awaits_partition_ = false;
  std::size_t position = 0;
  for (const std::string_view value : label_values) add_label(family_->labels[position++], value);
}

void TextWriter::add_label(std::string_view name, std::string_view value) {
  prefix_ += prefix_.size() == family_->name.size() ? '{' : ',';
  prefix_ += name;
  prefix_ += '=';
  prefix_ += '"';
  append_escaped(prefix_, value);
  prefix_ += '"';
}

std::size_t TextWriter::take_muted_count() { return std::exchange(muted_count_, 0); }

void TextWriter::sample(double value, std::optional<model::Index> partition) {
  // Most are whole, and this gives the same digits far sooner.
  if (!std::signbit(value) && value < 1e15 && value == std::floor(value))
    return write_whole(static_cast<std::int64_t>(value), partition);
  if (value == std::numeric_limits<double>::infinity()) return write_line("+Inf", partition);
  std::array<char, most_digits> digits{};
  write_line(
      {digits.data(), std::to_chars(digits.begin(), digits.end(), value, std::chars_format::general, 16).ptr},
      partition);
}

void TextWriter::write_whole(std::int64_t value, std::optional<model::Index> partition) {
  std::array<char, most_digits> digits{};
  write_line({digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr}, partition);
}

void TextWriter::write_line(std::string_view value, std::optional<model::Index> partition) {
  if (muted_) {
    ++muted_count_;
    return;
  }
  if (!std::exchange(has_header_, true)) {
    buffer_ +=
        fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", family_->name, family_->help, name(family_->type));
  }
  if (partition && !std::exchange(awaits_partition_, true)) {
    add_label(family_->labels.back(), "");
    prefix_.pop_back();
  }
  // Gathered here, so that a line costs the buffer two appends.
  std::array<char, 2 * most_digits> tail{};
  char* end = tail.data();
  if (partition) {
    end = std::to_chars(end, end + most_digits, *partition).ptr;
    *end++ = '"';
  }
  if (prefix_.size() > family_->name.size()) *end++ = '}';
  *end++ = ' ';
  end = std::ranges::copy(value, end).out;
  *end++ = '\n';
  buffer_.append(prefix_).append(tail.data(), static_cast<std::size_t>(end - tail.data()));
  if (buffer_.size() >= chunk_bytes) flush();
}

void TextWriter::flush() {
  sink_(buffer_);
  buffer_.clear();
}

}  // namespace tidemark::metrics
