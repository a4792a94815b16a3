// Appends Prometheus's text format straight to a buffer. It gives the same text as prometheus-cpp, at a
// fraction of the time and memory.
#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>

#include "metrics/catalogue.hpp"
#include "metrics/style.hpp"
#include "model/types.hpp"

namespace tidemark::metrics {

using TextSink = std::function<void(std::string_view)>;

class TextWriter {
 public:
  // The sink gets the text in chunks.
  explicit TextWriter(TextSink sink, ConstantLabels constants = {})
      : sink_(std::move(sink)), constants_(std::move(constants)) {}

  // A family without samples leaves no trace.
  void begin(Family family);

  // Sets the cluster, if not empty, and the family's first labels, for the samples that follow.
  void select(std::string_view cluster, std::initializer_list<std::string_view> label_values);

  // Adds one more to those.
  void add_label(std::string_view name, std::string_view value);

  // While muted, samples are counted and not written.
  void mute(bool muted) { muted_ = muted; }
  std::size_t take_muted_count();

  // An unknown value has no sample. A `partition` supplies the family's last label, for all samples of a
  // selection or for none.
  template <class Number>
  void sample(const std::optional<Number>& value, std::optional<model::Index> partition = std::nullopt) {
    if (value) sample(*value, partition);
  }
  template <std::integral Number>
  void sample(Number value, std::optional<model::Index> partition = std::nullopt) {
    write_whole(static_cast<std::int64_t>(value), partition);
  }
  void sample(double value, std::optional<model::Index> partition = std::nullopt);

  void flush();

 private:
  void write_whole(std::int64_t value, std::optional<model::Index> partition);
  void write_line(std::string_view value, std::optional<model::Index> partition);

  TextSink sink_;
  ConstantLabels constants_;
  std::string buffer_;
  const Definition* family_ = nullptr;
  bool has_header_ = false;
  // The name, and the labels so far without their closing brace.
  std::string prefix_;
  // How much of that stays while the family and the cluster do. 0 before the first selection.
  std::size_t head_size_ = 0;
  std::string cluster_;
  // Whether it ends with the opening of a partition's label.
  bool awaits_partition_ = false;
  bool muted_ = false;
  std::size_t muted_count_ = 0;
};

}  // namespace tidemark::metrics
