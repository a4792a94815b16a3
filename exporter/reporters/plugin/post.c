#include "post.h"

#include <errno.h>
#include <netdb.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

enum { socket_timeout_seconds = 3 };

static const char* setting(const char* variable, const char* fallback) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): there is no other way, and it runs on the host's own thread.
  const char* value = getenv(variable);
  return value != NULL && value[0] != '\0' ? value : fallback;
}

// Copies `length` bytes, if they fit and are all safe in an HTTP header.
static bool copy_word(char* to, size_t capacity, const char* from, size_t length) {
  if (length >= capacity) return false;
  for (size_t i = 0; i < length; ++i) {
    if (from[i] <= ' ' || from[i] > '~') return false;
    to[i] = from[i];
  }
  to[length] = '\0';
  return true;
}

static bool parse_url(struct destination* to, const char* url) {
  static const char scheme[] = "http://";
  if (strncasecmp(url, scheme, strlen(scheme)) != 0 || strpbrk(url, "@?#") != NULL) return false;
  const char* authority = url + strlen(scheme);
  const char* path = authority + strcspn(authority, "/");
  size_t path_length = strlen(path);
  while (path_length > 0 && path[path_length - 1] == '/') --path_length;
  if (!copy_word(to->authority, sizeof to->authority, authority, (size_t)(path - authority)) ||
      !copy_word(to->path_prefix, sizeof to->path_prefix, path, path_length)) {
    return false;
  }
  const bool is_ipv6 = to->authority[0] == '[';
  const char* host = to->authority + (is_ipv6 ? 1 : 0);
  const size_t host_length = strcspn(host, is_ipv6 ? "]" : ":");
  const char* colon = strchr(host + host_length, ':');
  const char* port = colon != NULL ? colon + 1 : "80";
  return host_length > 0 && copy_word(to->host, sizeof to->host, host, host_length) &&
         copy_word(to->port, sizeof to->port, port, strlen(port));
}

void destination_read(struct destination* destination) {
  destination->problem = "";
  (void)snprintf(destination->application, sizeof destination->application, "%s",
                 setting("TIDEMARK_APPLICATION", program_invocation_short_name));
  // A token that comes from a file often ends in a newline.
  const char* token = setting("TIDEMARK_TOKEN", "");
  if (!copy_word(destination->token, sizeof destination->token, token, strcspn(token, "\r\n"))) {
    destination->problem = "TIDEMARK_TOKEN must be at most 1024 printable characters, without spaces";
  }
  if (!parse_url(destination, setting("TIDEMARK_URL", "http://127.0.0.1:9309"))) {
    destination->problem = "TIDEMARK_URL must look like http://HOST:PORT";
  }
}

static struct outcome failure(const char* problem) {
  struct outcome outcome;
  (void)snprintf(outcome.problem, sizeof outcome.problem, "%s", problem);
  return outcome;
}

static struct outcome system_failure(int error) {
  char text[128];
  const bool timed_out = error == EAGAIN || error == EINPROGRESS;
  return failure(strerror_r(timed_out ? ETIMEDOUT : error, text, sizeof text));
}

// Returns a socket, or a negated errno.
static int connect_to_any(const struct addrinfo* address) {
  const struct timeval timeout = {.tv_sec = socket_timeout_seconds};
  int error = EHOSTUNREACH;
  for (; address != NULL; address = address->ai_next) {
    const int connection = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection >= 0 && setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout) == 0 &&
        setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout) == 0 &&
        connect(connection, address->ai_addr, address->ai_addrlen) == 0) {
      return connection;
    }
    error = errno;
    if (connection >= 0) close(connection);
  }
  return -error;
}

static bool send_all(int connection, const char* bytes, size_t length, int flags) {
  while (length > 0) {
    const ssize_t sent = send(connection, bytes, length, flags | MSG_NOSIGNAL);
    if (sent < 0) return false;
    bytes += sent;
    length -= (size_t)sent;
  }
  return true;
}

static struct outcome exchange(int connection, const struct destination* to, const char* body,
                               size_t length) {
  char head[2048];
  const bool has_token = to->token[0] != '\0';
  (void)snprintf(head, sizeof head,
                 "POST %s/v1/reports HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\n"
                 "Content-Length: %zu\r\nConnection: close\r\n%s%s%s\r\n",
                 to->path_prefix, to->authority, length, has_token ? "Authorization: Bearer " : "", to->token,
                 has_token ? "\r\n" : "");
  if (!send_all(connection, head, strlen(head), MSG_MORE) || !send_all(connection, body, length, 0)) {
    return system_failure(errno);
  }
  // The exporter closes after its short reply.
  char reply[512] = "";
  if (recv(connection, reply, sizeof reply - 1, MSG_WAITALL) < 0) return system_failure(errno);
  if (strncmp(reply, "HTTP/1.", strlen("HTTP/1.")) != 0) return failure("it did not answer in HTTP");
  const char* status = reply + strlen("HTTP/1.1 ");
  if (status[0] == '2') return failure("");
  if (strncmp(status, "401", 3) == 0)
    return failure("it refused the token; set TIDEMARK_TOKEN to its clients.token");
  if (strncmp(status, "404", 3) == 0)
    return failure("it has no /v1/reports; use the exporter's clients.listen_address");
  return failure("it refused the report; see its log");
}

struct outcome post_report(const struct destination* destination, const char* body, size_t length) {
  const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
  struct addrinfo* addresses = NULL;
  const int lookup = getaddrinfo(destination->host, destination->port, &hints, &addresses);
  if (lookup != 0) return failure(gai_strerror(lookup));
  const int connection = connect_to_any(addresses);
  freeaddrinfo(addresses);
  if (connection < 0) return system_failure(-connection);
  const struct outcome outcome = exchange(connection, destination, body, length);
  close(connection);
  return outcome;
}
