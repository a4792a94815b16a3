// A Kafka Streams application on the Streams protocol, which reads one topic.
// Arguments: the bootstrap server, the application's id, the topic and a directory for its state.
import java.util.Map;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;

class StreamsHost {
  public static void main(String[] arguments) {
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream(arguments[2], Consumed.with(Serdes.String(), Serdes.String())).foreach((key, value) -> {});
    StreamsConfig config = new StreamsConfig(
        Map.of("bootstrap.servers", arguments[0], "application.id", arguments[1], "state.dir", arguments[3],
            "group.protocol", "streams", "num.stream.threads", 3, "commit.interval.ms", 200));
    new KafkaStreams(builder.build(), config).start();
  }
}
