package tidemark;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Counts by name, for a bounded number of names. */
final class Tally {
  private static final int MOST_NAMES = 10_000;

  private final Map<String, AtomicLong> counts = new ConcurrentHashMap<>();

  void add(String name, long amount) {
    AtomicLong count = counts.get(name);
    if (count == null) {
      if (counts.size() >= MOST_NAMES) return;
      // Two names that are cut alike must be one, or the exporter refuses the report.
      count = counts.computeIfAbsent(Names.fit(name), unused -> new AtomicLong());
    }
    if (amount > 0) count.addAndGet(amount);
  }

  Set<String> names() {
    return counts.keySet();
  }

  long of(String name) {
    AtomicLong count = counts.get(name);
    return count == null ? 0 : count.get();
  }
}
