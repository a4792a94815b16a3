#include "clients/intake.hpp"

#include <array>

#include "clients/report_format.hpp"
#include "model/text.hpp"

namespace tidemark::clients {
namespace {

constexpr auto verdict_names = std::to_array<std::string_view>(
    {"accepted", "stale", "malformed", "too_large", "unauthorized", "over_limit", "busy"});

Receipt receipt_for(Ledger::Outcome outcome, const std::string& application) {
  if (outcome == Ledger::Outcome::accepted) return {Verdict::accepted};
  if (outcome == Ledger::Outcome::stale)
    return {Verdict::stale, "ignored: a later report of this instance came first"};
  return {Verdict::over_limit,
          model::named("application", application) +
              " has used up its share of instances or counters; give its clients lasting "
              "ids, or raise clients.max_counters"};
}

}  // namespace

Intake::Intake(LedgerRules rules) : ledger_(std::move(rules), model::Clock::now()) {}

void Intake::set_rules(LedgerRules rules) {
  const std::scoped_lock lock(mutex_);
  ledger_.set_rules(std::move(rules));
}

Receipt Intake::take_reports(std::string_view document) {
  return take([&] { return parse_reports(document); });
}

Receipt Intake::take_statistics(std::string_view document, std::string_view query) {
  return take([&] { return std::vector{parse_statistics(document, parse_sender(query))}; });
}

Receipt Intake::take(const std::function<std::vector<Report>()>& parse) {
  Receipt receipt;
  try {
    std::vector<Report> reports = parse();
    const std::string application = reports.empty() ? "" : reports.front().client.application;
    const std::scoped_lock lock(mutex_);
    receipt = receipt_for(ledger_.add(std::move(reports), model::Clock::now()), application);
  } catch (const Malformed& error) {
    receipt = {Verdict::malformed, error.what()};
  }
  count(receipt.verdict);
  return receipt;
}

void Intake::count(Verdict verdict) { ++verdicts_.at(static_cast<std::size_t>(verdict)); }

model::Totals Intake::totals() {
  const std::scoped_lock lock(mutex_);
  model::Totals totals = ledger_.totals(model::Clock::now());
  for (std::size_t i = 0; i < verdict_names.size(); ++i)
    totals.reports[verdict_names.at(i)] = verdicts_.at(i);
  return totals;
}

}  // namespace tidemark::clients
