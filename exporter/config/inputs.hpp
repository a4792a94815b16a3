// Settings as they were given, by flags or by the file, before any is interpreted.
#pragma once

#include <map>

#include "config/settings.hpp"

namespace tidemark::config {

struct Input {
  Value value;
  // For messages: the flag, or the file, line and key.
  std::string origin;
  // It was written for another program, to which ${…} means nothing.
  bool is_literal = false;
};

// One [[groups]], [[topics]] or [[acls]] table.
struct Entry {
  std::string origin;
  // By key, in lower case. A label's is `labels.` and its name as it was written. A list has commas.
  std::map<std::string, Input> fields;
};

struct Inputs {
  // By Setting::name.
  std::map<std::string_view, std::vector<Input>> settings;
  // By canonical name.
  std::map<std::string, Input> properties;
  std::vector<Entry> groups;
  std::vector<Entry> topics;
  std::vector<Entry> acls;
  // Which of those three were given, if only as an empty list.
  std::set<std::string> lists;
  // The entries of [[clusters]], each with its place in the file.
  std::vector<Inputs> clusters;
  std::string origin;
  // From kafka_exporter's flags. The first two add to security.protocol, and never take from it.
  bool needs_tls = false;
  bool needs_sasl = false;
  std::optional<auth::TlsServerOptions> web_tls;
  std::vector<std::string> notices;
};

// Expands the input's references, and turns what `use` throws as std::invalid_argument into an Error with its
// origin.
void interpret(const Input& input, const std::function<void(const Value&)>& use);
// Also watches the files that it refers to.
void interpret(const Input& input, Config& config, const std::function<void(const Value&)>& use);

}  // namespace tidemark::config
