#include "app/logging.hpp"

#include <fmt/chrono.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "model/text.hpp"

namespace tidemark::app {
namespace {

class LineFormatter final : public spdlog::formatter {
 public:
  explicit LineFormatter(std::string format) : format_(std::move(format)) {}

  void format(const spdlog::details::log_msg& entry, spdlog::memory_buf_t& line) override {
    const auto milliseconds =
        std::chrono::floor<std::chrono::milliseconds>(entry.time.time_since_epoch()).count();
    const std::string time =
        fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(milliseconds / 1000), milliseconds % 1000);
    const auto level =
        entry.level == spdlog::level::warn ? "warn" : spdlog::level::to_string_view(entry.level);
    const std::string message = model::printable({entry.payload.data(), entry.payload.size()});
    if (format_ == "text") {
      fmt::format_to(std::back_inserter(line), "{} {:5} {}\n", time, level, message);
      return;
    }
    const std::string quoted =
        nlohmann::json(message).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    if (format_ == "logfmt") {
      fmt::format_to(std::back_inserter(line), "time={} level={} msg={}\n", time, level, quoted);
    } else {
      fmt::format_to(std::back_inserter(line), "{{\"time\":\"{}\",\"level\":\"{}\",\"msg\":{}}}\n", time,
                     level, quoted);
    }
  }

  [[nodiscard]] std::unique_ptr<formatter> clone() const override {
    return std::make_unique<LineFormatter>(format_);
  }

 private:
  std::string format_;
};

}  // namespace

void start_logging(const config::LogOptions& options) {
  static const auto logger = [] {
    auto made = spdlog::stderr_logger_mt("tidemark");
    spdlog::set_default_logger(made);
    return made;
  }();
  logger->set_formatter(std::make_unique<LineFormatter>(options.format));
  logger->set_level(spdlog::level::from_str(options.level));
}

}  // namespace tidemark::app
