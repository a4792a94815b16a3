package tidemark;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;

/**
 * One request and its reply. The JDK's HTTP clients would not do: they start threads or cannot time a write
 * out, and they heed the application's proxies, cookies and authenticator.
 */
final class Connection {
  private static final long TIMEOUT_MILLIS = 3000;

  private Connection() {}

  // Returns the start of the reply, from the first of the host's addresses that gives one.
  static String exchange(String host, int port, ByteBuffer request) throws IOException {
    IOException failure = null;
    for (InetAddress address : InetAddress.getAllByName(host)) {
      try {
        return exchange(new InetSocketAddress(address, port), request.duplicate());
      } catch (IOException fault) {
        failure = fault;
      }
    }
    throw failure;
  }

  private static String exchange(InetSocketAddress address, ByteBuffer request) throws IOException {
    try (SocketChannel channel = SocketChannel.open(); Selector selector = Selector.open()) {
      SelectionKey key = channel.configureBlocking(false).register(selector, 0);
      channel.connect(address);
      while (!channel.finishConnect()) await(key, SelectionKey.OP_CONNECT);
      while (request.hasRemaining()) {
        if (channel.write(request) == 0) await(key, SelectionKey.OP_WRITE);
      }
      // The exporter closes after its short reply.
      ByteBuffer reply = ByteBuffer.allocate(512);
      do {
        await(key, SelectionKey.OP_READ);
      } while (channel.read(reply) >= 0 && reply.hasRemaining());
      return new String(reply.array(), 0, reply.position(), US_ASCII);
    } catch (IllegalArgumentException fault) {
      // An IPv6 address, in a JVM that is kept to IPv4.
      throw new IOException(fault);
    }
  }

  private static void await(SelectionKey key, int operation) throws IOException {
    key.interestOps(operation);
    if (key.selector().select(ready -> {}, TIMEOUT_MILLIS) == 0)
      throw new SocketTimeoutException("timed out");
  }
}
