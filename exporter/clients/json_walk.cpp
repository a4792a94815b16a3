#include "clients/json_walk.hpp"

#include <fmt/core.h>

#include <limits>
#include <nlohmann/json.hpp>

#include "clients/report.hpp"

namespace tidemark::clients {
namespace {

constexpr std::size_t max_depth = 16;

class Walker final : public nlohmann::json_sax<nlohmann::json> {
 public:
  Walker(const JsonVisitor& visitor, std::size_t size) : visitor_(visitor), size_(size) {}

  bool null() override { return scalar(nullptr); }
  bool boolean(bool value) override { return scalar(value); }
  bool number_integer(number_integer_t value) override { return scalar(value); }
  bool number_unsigned(number_unsigned_t value) override {
    return value <= std::numeric_limits<std::int64_t>::max() ? scalar(static_cast<std::int64_t>(value))
                                                             : scalar(static_cast<double>(value));
  }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return scalar(value); }
  bool string(string_t& value) override { return scalar(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(string_t& key) override {
    path_.back() = key;
    return true;
  }

  // The library's own message quotes the input, at any length.
  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    if (position > size_) throw Malformed("the JSON is cut off");
    throw Malformed(fmt::format("invalid JSON at byte {}", position));
  }

 private:
  bool scalar(JsonScalar value) {
    visitor_.scalar(path_, std::move(value));
    return true;
  }

  bool open() {
    if (path_.size() == max_depth) throw Malformed("the JSON is nested more than 16 deep");
    path_.emplace_back();
    return true;
  }

  bool close() {
    path_.pop_back();
    visitor_.close(path_);
    return true;
  }

  const JsonVisitor& visitor_;
  std::size_t size_;
  std::vector<std::string> path_;
};

}  // namespace

void walk_json(std::string_view document, const JsonVisitor& visitor) {
  Walker walker(visitor, document.size());
  nlohmann::json::sax_parse(document, &walker);
}

}  // namespace tidemark::clients
