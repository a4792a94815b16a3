#include "sender.h"

#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "glibc.h"
#include "post.h"
#include "report.h"

enum {
  first_report_delay_us = 1000000,
  report_interval_us = 5000000,
  // A process often exits right after closing its client, and takes this thread with it.
  longest_flush_us = 250000,
};

static struct sender {
  pthread_mutex_t lock;
  pthread_cond_t changed;
  struct client* clients;
  struct destination destination;
  bool running;
  bool flush_wanted;
  bool exiting;
  bool exporter_is_slow;
  // The last attempt failed, and that has been said.
  bool failing;
  uint64_t rounds_started;
  uint64_t rounds_finished;
} sender;

void say(const char* format, ...) {
  char text[640];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  (void)dprintf(STDERR_FILENO, "tidemark-plugin: %s\n", text);
}

// Also runs in a forked child, which has neither the thread nor working clients.
static void reset(void) {
  sender = (struct sender){.lock = PTHREAD_MUTEX_INITIALIZER};
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
  pthread_cond_init(&sender.changed, &attributes);
  pthread_condattr_destroy(&attributes);
}

// False once the deadline has passed.
static bool wait_for_change(int64_t deadline_us) {
  const struct timespec deadline = {.tv_sec = deadline_us / 1000000, .tv_nsec = deadline_us % 1000000 * 1000};
  return pthread_cond_timedwait(&sender.changed, &sender.lock, &deadline) == 0;
}

// Closed clients are always in it, and are freed: a last report is tried once.
static struct report gather(bool everyone) {
  struct report report = {0};
  report_begin(&report, sender.destination.application);
  for (struct client** link = &sender.clients; *link != NULL;) {
    struct client* client = *link;
    client_ask_handle(client);
    const bool is_last = client->closed || sender.exiting;
    if (client->reports == report_now || (client->reports == report_when_due && (everyone || is_last))) {
      if (is_last) client_fail_queued(client);
      report_add(&report, client, is_last);
      client->reports = is_last ? report_never : report_when_due;
    }
    if (client->closed) {
      *link = client->next;
      client_free(client);
    } else {
      link = &client->next;
    }
  }
  report_end(&report);
  return report;
}

// Runs without the lock. Only this thread touches `failing`, and the destination stands while it runs.
static void deliver(const struct report* report) {
  const struct destination* to = &sender.destination;
  if (report->text == NULL || report->clients == 0) return;
  if (to->problem[0] != '\0') {
    if (!sender.failing) say("nothing is reported: %s", to->problem);
    sender.failing = true;
    return;
  }
  const struct outcome outcome = post_report(to, report->text, report->length);
  const bool failed = outcome.problem[0] != '\0';
  if (failed && !sender.failing)
    say("cannot report to %s, and will keep trying: %s", to->authority, outcome.problem);
  if (!failed && sender.failing) say("reporting to %s again", to->authority);
  sender.failing = failed;
}

static void* run(void* unused) {
  (void)unused;
  prctl(PR_SET_NAME, "tidemark");
  int64_t due_us = monotonic_us() + first_report_delay_us;
  pthread_mutex_lock(&sender.lock);
  while (sender.clients != NULL) {
    while (!sender.flush_wanted && wait_for_change(due_us)) {
    }
    const bool is_due = monotonic_us() >= due_us;
    if (is_due) due_us = monotonic_us() + report_interval_us;
    sender.flush_wanted = false;
    ++sender.rounds_started;
    const struct report report = gather(is_due);

    pthread_mutex_unlock(&sender.lock);
    const int64_t start_us = monotonic_us();
    deliver(&report);
    free(report.text);
    pthread_mutex_lock(&sender.lock);

    if (report.clients > 0) sender.exporter_is_slow = monotonic_us() - start_us > longest_flush_us;
    ++sender.rounds_finished;
    pthread_cond_broadcast(&sender.changed);
  }
  sender.running = false;
  pthread_mutex_unlock(&sender.lock);
  return NULL;
}

static void start_thread(void) {
  destination_read(&sender.destination);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  // The host's signals must go to the host's threads.
  sigset_t all;
  sigset_t hosts_mask;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &hosts_mask);
  pthread_t thread = 0;
  sender.running = pthread_create(&thread, &attributes, run, NULL) == 0;
  pthread_sigmask(SIG_SETMASK, &hosts_mask, NULL);
  pthread_attr_destroy(&attributes);
}

static void flush(void) {
  if (!sender.running) return;
  const uint64_t round = sender.rounds_started + 1;
  const int64_t deadline_us = monotonic_us() + longest_flush_us;
  sender.flush_wanted = true;
  pthread_cond_broadcast(&sender.changed);
  while (!sender.exporter_is_slow && sender.running && sender.rounds_finished < round) {
    if (!wait_for_change(deadline_us)) sender.exporter_is_slow = true;
  }
}

void sender_add(struct client* client) {
  pthread_mutex_lock(&sender.lock);
  client->next = sender.clients;
  sender.clients = client;
  if (!sender.running) start_thread();
  pthread_mutex_unlock(&sender.lock);
}

void sender_introduce(struct client* client, rd_kafka_t* handle) {
  pthread_mutex_lock(&sender.lock);
  client->handle = handle;
  client->reports = report_now;
  sender.flush_wanted = true;
  pthread_cond_broadcast(&sender.changed);
  pthread_mutex_unlock(&sender.lock);
}

bool sender_release_handle(struct client* client) {
  pthread_mutex_lock(&sender.lock);
  const bool was_introduced = client->handle != NULL;
  client_ask_handle(client);
  client->handle = NULL;
  pthread_mutex_unlock(&sender.lock);
  return was_introduced;
}

void sender_close(struct client* client) {
  // One that was inherited through fork is the parent's to report.
  if (client->process != getpid()) return;
  pthread_mutex_lock(&sender.lock);
  client->closed = true;
  flush();
  pthread_mutex_unlock(&sender.lock);
}

__attribute__((constructor)) static void on_load(void) {
  reset();
  pthread_atfork(NULL, NULL, reset);
}

// For hosts that exit without closing their clients.
__attribute__((destructor)) static void on_exit_of_host(void) {
  pthread_mutex_lock(&sender.lock);
  sender.exiting = true;
  flush();
  pthread_mutex_unlock(&sender.lock);
}
