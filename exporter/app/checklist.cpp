#include "app/checklist.hpp"

#include <fmt/core.h>

#include "model/text.hpp"

namespace tidemark::app {
namespace {

void print_step(std::string_view verdict, std::string_view step, std::string_view detail,
                std::string_view command) {
  fmt::print("{:<5} {:<14} {}\n", verdict, step, model::printable(detail));
  if (!command.empty()) fmt::print("{:<20} {}\n", "", model::printable(command));
  std::ignore = std::fflush(stdout);
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("._-:/").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return word + "'";
}

std::string resource_flags(const model::Permission& permission) {
  using enum model::ResourceType;
  if (permission.resource_type == cluster) return "--cluster";
  const std::string_view flag =
      permission.resource_type == transactional_id ? "transactional-id" : name(permission.resource_type);
  return fmt::format("--{} {}{}", flag, shell_word(permission.resource),
                     permission.is_prefixed ? " --resource-pattern-type prefixed" : "");
}

}  // namespace

void Checklist::pass(std::string_view step, std::string_view detail) { print_step("ok", step, detail, ""); }

void Checklist::note(std::string_view step, std::string_view detail, std::string_view command) {
  print_step("note", step, detail, command);
}

void Checklist::fail(std::string_view step, std::string_view detail, std::string_view command) {
  ++failures_;
  print_step("FAIL", step, detail, command);
}

std::string grant_command(const collect::Options& cluster, const model::Permission& permission,
                          std::span<const std::string> hosts) {
  std::string command =
      fmt::format("kafka-acls.sh --bootstrap-server {} --add --allow-principal {} --operation {} {}",
                  shell_word(to_string(cluster.bootstrap.front())), shell_word(permission.principal),
                  name(permission.operation), resource_flags(permission));
  for (const std::string& host : hosts) {
    if (host != model::wildcard) command += " --allow-host " + shell_word(host);
  }
  return command;
}

}  // namespace tidemark::app
