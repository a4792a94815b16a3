#include "wire/message.hpp"

namespace tidemark::wire {

using model::ApiKey;

Request fixed_request(ApiKey api, VersionRange versions, Writer& body) {
  return {api, versions, [bytes = body.take()](Writer& out, Version) { out.raw(bytes); }};
}

std::string frame_request(const Request& request, Version version, std::int32_t correlation_id,
                          std::string_view client_id) {
  Writer out;
  out.int16(static_cast<std::int16_t>(request.api))
      .int16(version)
      .int32(correlation_id)
      .legacy_string(client_id);
  if (request.api != ApiKey::sasl_handshake) out.end();
  request.encode(out, version);
  const std::string message = out.take();
  return Writer().int32(static_cast<std::int32_t>(message.size())).raw(message).take();
}

Reply open_reply(ApiKey api, Version version, std::int32_t correlation_id, std::string frame) {
  Reader in(frame);
  if (in.int32() != correlation_id) throw Malformed("the reply belongs to another request");
  // ApiVersions keeps the old header in every version, so that any client can read it.
  if (api != ApiKey::sasl_handshake && api != ApiKey::api_versions) in.end();
  const std::size_t header_size = frame.size() - in.remaining();
  return {version, std::move(frame), header_size};
}

}  // namespace tidemark::wire
