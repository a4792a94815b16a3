package tidemark;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The one thread that reports for all clients, and ends with the last. It holds no lock while it reports. */
final class Sender {
  static final Sender INSTANCE = new Sender();

  private static final long FIRST_DELAY_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(5);
  // A JVM often exits right after closing its client. Its first report also has classes to load.
  private static final long LONGEST_FLUSH_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Destination destination = new Destination();
  private final Set<Client> clients = new LinkedHashSet<>();
  private Thread exitHook;
  private boolean isRunning;
  private boolean isFlushWanted;
  private boolean isExporterSlow;
  private volatile boolean isExiting;
  private long dueNanos;
  private long roundsStarted;
  private long roundsFinished;

  private Sender() {}

  // False for a client that names the reporter twice, which must not count twice.
  synchronized boolean add(Client client) {
    for (Client other : clients) {
      if (other.isSameAs(client)) return false;
    }
    if (!isRunning) start();
    for (Client other : clients) {
      if (!other.isClosed()) other.metrics.meet(client.metrics);
    }
    return clients.add(client);
  }

  // Has the closed clients reported, and waits a little for that.
  synchronized void flush() {
    long round = roundsStarted + 1;
    long deadline = System.nanoTime() + LONGEST_FLUSH_NANOS;
    isFlushWanted = true;
    notifyAll();
    try {
      while (isRunning && !isExporterSlow && roundsFinished < round) {
        if (!waitForChange(deadline)) isExporterSlow = true;
      }
    } catch (InterruptedException interruption) {
      Thread.currentThread().interrupt();
    }
  }

  private void start() {
    newThread(this::run, "tidemark").start();
    isRunning = true;
    dueNanos = System.nanoTime() + FIRST_DELAY_NANOS;
    exitHook = newThread(this::onExit, "tidemark-exit");
    try {
      Runtime.getRuntime().addShutdownHook(exitHook);
    } catch (IllegalStateException alreadyExiting) {
      isExiting = true;
    }
  }

  // A hook that stayed would keep an undeployed application's classes loaded.
  private void stop() {
    isRunning = false;
    try {
      Runtime.getRuntime().removeShutdownHook(exitHook);
    } catch (IllegalStateException alreadyExiting) {
      isExiting = true;
    }
  }

  // The application's own hooks may still be sending, so clients stay, and report again when they close.
  private void onExit() {
    isExiting = true;
    flush();
  }

  // It outlives the thread that starts it, so it takes none of that thread's context.
  private static Thread newThread(Runnable work, String name) {
    Thread thread = new Thread(null, work, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(Sender.class.getClassLoader());
    return thread;
  }

  private void run() {
    do {
      try {
        report(awaitRound());
      } catch (InterruptedException interruption) {
        // Only the last client ends this thread.
      } catch (Throwable fault) {
        Log.unexpected(fault);
      }
    } while (finishRound());
  }

  // Returns the clients to report.
  private synchronized List<Client> awaitRound() throws InterruptedException {
    boolean isDue = System.nanoTime() - dueNanos >= 0;
    while (!isFlushWanted && !isDue) isDue = !waitForChange(dueNanos);
    if (isDue) dueNanos = System.nanoTime() + INTERVAL_NANOS;
    isFlushWanted = false;
    ++roundsStarted;
    List<Client> chosen = new ArrayList<>(clients);
    if (!isDue && !isExiting) chosen.removeIf(client -> !client.isClosed());
    return chosen;
  }

  // A last report is tried once.
  private void report(List<Client> chosen) {
    Report report = new Report();
    for (Client client : chosen) {
      if (client.isFinished()) forget(client);
      if (client.hasRun()) report.add(client, client.isClosed() || isExiting);
    }
    if (report.isEmpty()) return;
    long start = System.nanoTime();
    destination.deliver(report);
    synchronized (this) {
      isExporterSlow = System.nanoTime() - start > LONGEST_FLUSH_NANOS;
    }
  }

  private synchronized void forget(Client client) {
    clients.remove(client);
  }

  // False if it was the last.
  private synchronized boolean finishRound() {
    roundsFinished = roundsStarted;
    notifyAll();
    if (clients.isEmpty()) stop();
    return isRunning;
  }

  // False once the deadline has passed.
  private boolean waitForChange(long deadlineNanos) throws InterruptedException {
    long left = deadlineNanos - System.nanoTime();
    TimeUnit.NANOSECONDS.timedWait(this, left);
    return left > 0;
  }
}
