#include "support/scrape.hpp"

#include <algorithm>
#include <set>
#include <sstream>
#include <stdexcept>

namespace tidemark::test {
namespace {

Series parse_sample(const std::string& line) {
  std::size_t at = line.find_first_of("{ ");
  Series series{.name = line.substr(0, at)};
  while (line.at(at) == '{' || line.at(at) == ',') {
    const std::size_t equals = line.find("=\"", at);
    std::string& value = series.labels[line.substr(at + 1, equals - at - 1)];
    for (at = equals + 2; line.at(at) != '"'; ++at) {
      const bool is_escape = line[at] == '\\';
      if (is_escape) ++at;
      value += is_escape && line.at(at) == 'n' ? '\n' : line.at(at);
    }
    ++at;
  }
  series.value = std::stod(line.substr(line.find(' ', at)));
  return series;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Series& series) {
  out << series.name;
  for (const auto& [name, value] : series.labels) out << ' ' << name << '=' << value;
  return out << " -> " << series.value;
}

Scrape::Scrape(std::string text) : text_(std::move(text)) {
  std::set<std::string> seen;
  std::istringstream lines(text_);
  for (std::string line; std::getline(lines, line);) {
    const bool is_comment = line.starts_with('#');
    if (!seen.insert(is_comment ? line : line.substr(0, line.rfind(' '))).second) {
      throw std::runtime_error("twice in one scrape: " + line);
    }
    if (!is_comment) series_.push_back(parse_sample(line));
  }
}

std::vector<Series> Scrape::find(const std::string& name, const Labels& labels) const {
  std::vector<Series> found;
  std::ranges::copy_if(series_, std::back_inserter(found), [&](const Series& series) {
    return series.name == name && std::ranges::includes(series.labels, labels);
  });
  return found;
}

std::optional<double> Scrape::value(const std::string& name, const Labels& labels) const {
  std::optional<double> sum;
  for (const Series& series : find(name, labels)) sum = sum.value_or(0) + series.value;
  return sum;
}

}  // namespace tidemark::test
