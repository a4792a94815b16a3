// Sends 1,000 records with node-rdkafka and reads them back. Arguments: PLUGIN BROKERS TOPIC GROUP classic|consumer
const { promisify } = require("node:util");
const Kafka = require("node-rdkafka");

const [plugin, brokers, topic, group, protocol] = process.argv.slice(2);

const common = { "bootstrap.servers": brokers, "plugin.library.paths": plugin };
const producer = new Kafka.Producer(common);
const consumer = new Kafka.KafkaConsumer(
  { ...common, "group.id": group, "group.protocol": protocol },
  { "auto.offset.reset": "earliest" },
);

async function main() {
  await promisify(producer.connect).call(producer, {});
  for (let number = 0; number < 1000; number++) producer.produce(topic, null, Buffer.from(String(number)));
  await promisify(producer.flush).call(producer, 30_000);
  await promisify(producer.disconnect).call(producer);

  await promisify(consumer.connect).call(consumer, {});
  consumer.subscribe([topic]);
  for (let left = 1000; left > 0;) {
    const records = await promisify(consumer.consume).call(consumer, left);
    left -= records.length;
  }
  await promisify(consumer.disconnect).call(consumer);
}

main();
