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

template <class Number>
void append_number(std::string& text, Number number) {
  std::array<char, 32> digits{};
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

void append_escaped(std::string& text, std::string_view value) {
  const auto is_plain = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '\\' && letter != '"';
  };
  if (std::ranges::all_of(value, is_plain)) {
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
}

void TextWriter::select(std::string_view cluster, std::initializer_list<std::string_view> label_values) {
  prefix_ = family_->name;
  if (!cluster.empty()) add_label(cluster_label, cluster);
  for (const auto& [name, value] : constants_) {
    if (!family_->has_label(name)) add_label(name, value);
  }
  std::size_t position = 0;
  for (const std::string_view value : label_values) add_label(family_->labels[position++], value);
}

void TextWriter::add_label(std::string_view name, std::string_view value) {
  prefix_ += prefix_.size() == family_->name.size() ? '{' : ',';
  prefix_.append(name).append("=\"");
  append_escaped(prefix_, value);
  prefix_ += '"';
}

std::size_t TextWriter::take_muted_count() { return std::exchange(muted_count_, 0); }

bool TextWriter::start_sample(std::optional<model::Index> partition) {
  if (muted_) {
    ++muted_count_;
    return false;
  }
  if (!std::exchange(has_header_, true)) {
    buffer_ +=
        fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", family_->name, family_->help, name(family_->type));
  }
  buffer_ += prefix_;
  if (partition) {
    buffer_.append(",").append(family_->labels.back()).append("=\"");
    append_number(buffer_, *partition);
    buffer_ += '"';
  }
  buffer_ += prefix_.size() == family_->name.size() ? " " : "} ";
  return true;
}

void TextWriter::finish_sample(std::int64_t value) {
  append_number(buffer_, value);
  end_line();
}

void TextWriter::finish_sample(double value) {
  // Most are whole, and this gives the same digits far sooner.
  if (!std::signbit(value) && value < 1e15 && value == std::floor(value))
    return finish_sample(static_cast<std::int64_t>(value));
  buffer_ += value == std::numeric_limits<double>::infinity() ? "+Inf" : fmt::format("{:.16g}", value);
  end_line();
}

void TextWriter::end_line() {
  buffer_ += '\n';
  if (buffer_.size() >= chunk_bytes) flush();
}

void TextWriter::flush() {
  sink_(buffer_);
  buffer_.clear();
}

}  // namespace tidemark::metrics
