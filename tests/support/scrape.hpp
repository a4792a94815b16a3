// A scrape, parsed.
#pragma once

#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace tidemark::test {

using Labels = std::map<std::string, std::string>;

struct Series {
  std::string name;
  Labels labels;
  double value = 0;

  bool operator==(const Series&) const = default;
};

std::ostream& operator<<(std::ostream& out, const Series& series);

class Scrape {
 public:
  // Throws on a line that it cannot read, a repeated series, or a family in two places.
  explicit Scrape(std::string text);

  // The series of that name that have at least these labels.
  [[nodiscard]] std::vector<Series> find(const std::string& name, const Labels& labels = {}) const;
  // The sum of those; none if there are none.
  [[nodiscard]] std::optional<double> value(const std::string& name, const Labels& labels = {}) const;

  [[nodiscard]] const std::vector<Series>& all() const { return series_; }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::vector<Series> series_;
};

}  // namespace tidemark::test
