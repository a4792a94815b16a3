#include "clients/shares.hpp"

namespace tidemark::clients {
namespace {

constexpr std::size_t most_refused_names = 100'000;

bool fits(const Usage& own, const Usage& total, const Usage& more, const Limits& limits) {
  const auto leaves_as_much_free = [&](std::size_t Usage::* kind) {
    return more.*kind == 0 || own.*kind + total.*kind + (2 * (more.*kind)) <= limits.of_all.*kind;
  };
  return leaves_as_much_free(&Usage::instances) && leaves_as_much_free(&Usage::readings) &&
         leaves_as_much_free(&Usage::counters) &&
         (more.counters == 0 || own.counters + more.counters <= limits.own_counters);
}

}  // namespace

Usage& Usage::operator+=(const Usage& more) {
  instances += more.instances;
  readings += more.readings;
  counters += more.counters;
  return *this;
}

bool Shares::grant(const std::string& application, bool lives_on, const Usage& more, const Limits& limits) {
  const auto [entry, is_new] = accounts_.try_emplace(application);
  Account& account = entry->second;
  const std::size_t name_hash = std::hash<std::string>{}(application);
  if (account.is_stranger && lives_on && (!is_new || refused_names_.contains(name_hash))) {
    account.is_stranger = false;
    strangers_.instances -= account.usage.instances;
    strangers_.readings -= account.usage.readings;
    strangers_.counters -= account.usage.counters;
  }
  if (!fits(account.is_stranger ? strangers_ : account.usage, total_, more, limits)) {
    if (!is_new) return false;
    accounts_.erase(entry);
    if (refused_names_.size() == most_refused_names) refused_names_.clear();
    refused_names_.insert(name_hash);
    return false;
  }
  account.usage += more;
  total_ += more;
  if (account.is_stranger) strangers_ += more;
  return true;
}

void Shares::recount(const std::unordered_map<std::string, Usage>& held) {
  std::erase_if(accounts_, [&](const auto& entry) { return !held.contains(entry.first); });
  strangers_ = total_ = {};
  for (const auto& [application, usage] : held) {
    Account& account = accounts_[application];
    account.usage = usage;
    total_ += usage;
    if (account.is_stranger) strangers_ += usage;
  }
}

}  // namespace tidemark::clients
