#include "support/browser.hpp"

#include <unistd.h>

#include <fstream>

#include "support/wait.hpp"

namespace tidemark::test {

Browser::Browser()
    : driver_({"HOME=" + home_.path(), "TMPDIR=" + home_.path(), "chromedriver",
               "--port=" + std::to_string(port_)}) {
  await("ChromeDriver", [&] {
    if (!driver_.is_running()) throw std::runtime_error(driver_.output());
    return Socket::connect_to(port_).is_open();
  });
  // It may reach nothing but loopback.
  Arguments flags{"--headless",
                  "--disable-gpu",
                  "--disable-quic",
                  "--disable-background-networking",
                  "--disable-component-update",
                  "--disable-sync",
                  "--disable-dev-shm-usage",
                  "--no-proxy-server",
                  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                  "--window-size=1280,1000"};
  if (geteuid() == 0) flags.emplace_back("--no-sandbox");
  const nlohmann::json wanted{{"goog:chromeOptions", {{"args", flags}}},
                              {"goog:loggingPrefs", {{"browser", "ALL"}}}};
  session_ =
      "/" + command("", {{"capabilities", {{"alwaysMatch", wanted}}}}).at("sessionId").get<std::string>();
}

// Killing the driver would leave the browser running.
Browser::~Browser() {
  http_get("http://" + loopback(port_) + "/shutdown");
  std::ignore = eventually([&] { return !driver_.is_running(); });
}

nlohmann::json Browser::command(const std::string& path, const nlohmann::json& body) {
  const HttpReply reply = http_post("http://" + loopback(port_) + "/session" + session_ + path, body.dump(),
                                    {"Content-Type: application/json"});
  if (reply.status != 200) throw std::runtime_error(path + " " + body.dump() + ": " + reply.body);
  return nlohmann::json::parse(reply.body).at("value");
}

void Browser::open(const std::string& url) { command("/url", {{"url", url}}); }

void Browser::act_and_await_page(const std::string& selector, const std::string& action,
                                 const nlohmann::json& body) {
  const std::string element = command("/element", {{"using", "css selector"}, {"value", selector}}).front();
  evaluate("window.is_old = true");
  command("/element/" + element + action, body);
  await("the next page",
        [&] { return evaluate("!window.is_old && document.readyState == 'complete'").get<bool>(); });
}

void Browser::click(const std::string& selector) {
  act_and_await_page(selector, "/click", nlohmann::json::object());
}

void Browser::submit(const std::string& selector, const std::string& text) {
  const std::string enter_key = "\uE007";
  act_and_await_page(selector, "/value", {{"text", text + enter_key}});
}

void Browser::prefer(const std::string& colour_scheme) {
  const nlohmann::json feature{{"name", "prefers-color-scheme"}, {"value", colour_scheme}};
  command("/goog/cdp/execute", {{"cmd", "Emulation.setEmulatedMedia"},
                                {"params", {{"features", nlohmann::json::array({feature})}}}});
}

nlohmann::json Browser::evaluate(const std::string& expression) {
  return command("/execute/sync", {{"script", "return " + expression}, {"args", nlohmann::json::array()}});
}

std::string Browser::text_of(const std::string& selector) {
  return evaluate("document.querySelector('" + selector + "').innerText");
}

nlohmann::json Browser::console() { return command("/se/log", {{"type", "browser"}}); }

void Browser::save_screenshot(const std::string& path) {
  const nlohmann::json shot =
      command("/goog/cdp/execute", {{"cmd", "Page.captureScreenshot"}, {"params", nlohmann::json::object()}});
  std::ofstream(path, std::ios::binary) << must_run({"base64", "--decode"}, shot.at("data"));
}

}  // namespace tidemark::test
