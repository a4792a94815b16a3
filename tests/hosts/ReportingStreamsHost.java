// A Kafka Streams application with the reporter, which copies one topic to another and closes on SIGTERM.
// Arguments: the bootstrap server, the application's id, the two topics and a directory for its state.
import java.util.Map;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;

class ReportingStreamsHost {
  public static void main(String[] arguments) {
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream(arguments[2], Consumed.with(Serdes.String(), Serdes.String())).to(arguments[3]);
    StreamsConfig config = new StreamsConfig(Map.of("bootstrap.servers", arguments[0], "application.id",
        arguments[1], "state.dir", arguments[4], "interceptor.classes", "tidemark.Reporter"));
    KafkaStreams streams = new KafkaStreams(builder.build(), config);
    Runtime.getRuntime().addShutdownHook(new Thread(streams::close));
    streams.start();
  }
}
