#include "app/gate.hpp"

#include "http/headers.hpp"

namespace tidemark::app {
namespace {

http::Response unauthorized() {
  http::Response response = http::text_response(401, "log in as one of the basic_auth_users");
  response.headers["WWW-Authenticate"] = R"(Basic realm="Tidemark")";
  return response;
}

}  // namespace

void Gate::reconfigure(const config::WebOptions& options) {
  const std::scoped_lock lock(mutex_);
  passwords_ = options.users.empty() ? nullptr : std::make_shared<auth::Passwords>(options.users);
  limit_ = options.rate_limit;
}

http::Route Gate::guard(http::Route route) {
  route.handle = [this, handle = std::move(route.handle)](http::Request request, http::Respond respond) {
    const std::shared_ptr<auth::Passwords> users = passwords();
    const std::string credentials(http::basic_credentials(request.authorization));
    if (!is_within_rate()) {
      respond(http::text_response(429, "over the rate_limit"));
    } else if (!users || users->has_accepted(credentials)) {
      handle(std::move(request), std::move(respond));
    } else if (credentials.empty()) {
      respond(unauthorized());
    } else {
      const auto check = [=] {
        users->check(credentials) ? handle(request, respond) : respond(unauthorized());
      };
      if (!checker_->try_post(1, check)) respond(http::text_response(503, "too many logins at once"));
    }
  };
  return route;
}

bool Gate::is_within_rate() {
  const std::scoped_lock lock(mutex_);
  if (limit_.interval.count() == 0) return true;
  const model::Instant now = model::Clock::now();
  const double refill =
      model::in_seconds(now - std::exchange(spent_at_, now)) / model::in_seconds(limit_.interval);
  spent_ = std::max(spent_ - refill, 0.0);
  if (spent_ + 1 > static_cast<double>(limit_.burst)) return false;
  ++spent_;
  return true;
}

std::shared_ptr<auth::Passwords> Gate::passwords() {
  const std::scoped_lock lock(mutex_);
  return passwords_;
}

}  // namespace tidemark::app
