// Turns a failed step of a connection into a message with its cure.
#pragma once

#include <cstdint>
#include <string_view>

#include "auth/security.hpp"
#include "model/failure.hpp"
#include "model/types.hpp"

namespace tidemark::broker {

enum class Step : std::uint8_t { name_lookup, connect, tls, versions, login, first_request, request };

enum class Symptom : std::uint8_t {
  timed_out,
  // The transport failed; the detail is the system's reason.
  io_error,
  // The same, in the middle of a reply.
  cut,
  too_large,
  malformed,
  // The detail is the whole story, cure included.
  refused,
};

struct Mishap {
  Step step{};
  Symptom symptom{};
  std::string_view detail;
  bool was_asked_for_certificate = false;
  bool has_answered_before = false;
};

model::Failure diagnose(const Mishap& mishap, const model::Address& address, bool is_bootstrap,
                        const auth::Security& security);

}  // namespace tidemark::broker
