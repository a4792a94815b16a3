// Takes clients' documents from any thread, and gives their Totals.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <mutex>

#include "clients/ledger.hpp"
#include "clients/statistics.hpp"

namespace tidemark::clients {

// The `result` label of tidemark_client_reports_total.
enum class Verdict : std::uint8_t { accepted, stale, malformed, too_large, unauthorized, over_limit, busy };

struct Receipt {
  Verdict verdict{};
  // For the sender. Empty when all is well.
  std::string reason;
};

class Intake {
 public:
  explicit Intake(LedgerRules rules);

  void set_rules(LedgerRules rules);

  Receipt take_reports(std::string_view document);
  // `query` names the sender.
  Receipt take_statistics(std::string_view document, std::string_view query);
  // Counts a document that was turned away before it was read.
  void count(Verdict verdict);

  model::Totals totals();

 private:
  Receipt take(const std::function<std::vector<Report>()>& parse);

  std::mutex mutex_;
  Ledger ledger_;
  // Not under the lock, for which the listener's thread must never wait.
  std::array<std::atomic<std::uint64_t>, static_cast<std::size_t>(Verdict::busy) + 1> verdicts_{};
};

}  // namespace tidemark::clients
