#include "app/status_routes.hpp"

#include "clients/percent.hpp"
#include "clients/report.hpp"
#include "views/json.hpp"
#include "views/page.hpp"

namespace tidemark::app {
namespace {

using QueryParameters = std::map<std::string, std::string>;

std::optional<std::string> parameter(const QueryParameters& parameters, const char* name) {
  const auto found = parameters.find(name);
  return found != parameters.end() ? std::optional(found->second) : std::nullopt;
}

views::Query query_of(const QueryParameters& parameters) {
  std::string search = parameter(parameters, "q").value_or("");
  // A name that is pasted often brings a space along.
  search.erase(search.find_last_not_of(" \t") + 1).erase(0, search.find_first_not_of(" \t"));
  return {search, parameter(parameters, "group"), parameter(parameters, "cluster")};
}

http::Response view_response(bool is_found, std::string content_type, std::string body) {
  http::Response response = http::text_response(is_found ? 200 : 404, std::move(body));
  response.content_type = std::move(content_type);
  response.headers = {
      {"Cache-Control", "no-store"},
      {"Content-Security-Policy",
       "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; base-uri 'none'"}};
  return response;
}

http::Response make_page(const views::Status& status, const QueryParameters& parameters) {
  const auto runbook = parameter(parameters, "runbook");
  views::Page page =
      runbook ? views::runbook_page(status, *runbook) : views::status_page(status, query_of(parameters));
  return view_response(page.is_found, "text/html; charset=utf-8", std::move(page.html));
}

http::Response make_json(const views::Status& status, const QueryParameters& parameters) {
  const views::Query query = query_of(parameters);
  const std::vector<model::RankedGroup> groups = views::select_groups(status, query);
  return view_response(!query.group || !groups.empty(), "application/json",
                       views::groups_as_json(status, groups, query.group.has_value()));
}

}  // namespace

std::vector<http::Route> StatusRoutes::routes() {
  return {route("/", make_page), route("/api/v1/groups", make_json)};
}

http::Route StatusRoutes::route(std::string_view path,
                                http::Response (*make)(const views::Status&, const Parameters&)) {
  return {http::Route::Method::get, std::string(path),
          [this, make](const http::Request& request, const http::Respond& respond) {
            const auto task = [this, make, respond, query = request.query] {
              try {
                respond(make(read_(), clients::parse_query(query)));
              } catch (const clients::Malformed& error) {
                respond(http::text_response(400, std::string("in the query, ") + error.what()));
              }
            };
            if (!worker_.try_post(1, task)) respond(http::text_response(503, "too many pages at once"));
          }};
}

}  // namespace tidemark::app
