// Headless Chromium, through its WebDriver. Everything here throws when it fails.
#pragma once

#include <nlohmann/json.hpp>

#include "support/net.hpp"
#include "support/process.hpp"

namespace tidemark::test {

class Browser {
 public:
  Browser();
  ~Browser();
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;

  void open(const std::string& url);
  // These two return when the next page has loaded.
  void click(const std::string& selector);
  void submit(const std::string& selector, const std::string& text);
  // "light" or "dark".
  void prefer(const std::string& colour_scheme);

  nlohmann::json evaluate(const std::string& expression);
  std::string text_of(const std::string& selector);
  // What the console has shown since the last call, such as a resource that was refused.
  nlohmann::json console();
  void save_screenshot(const std::string& path);

 private:
  nlohmann::json command(const std::string& path, const nlohmann::json& body);
  void act_and_await_page(const std::string& selector, const std::string& action, const nlohmann::json& body);

  TempDir home_;
  std::uint16_t port_ = free_port();
  Process driver_;
  std::string session_;
};

}  // namespace tidemark::test
