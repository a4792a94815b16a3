// Sends 1,000 records with confluent-kafka-go and reads them back.
// Arguments: PLUGIN BROKERS TOPIC GROUP classic|consumer
package main

import (
	"log"
	"os"
	"strconv"

	"github.com/confluentinc/confluent-kafka-go/v2/kafka"
)

const records = 1000

func produce(plugin, brokers, topic string) error {
	producer, err := kafka.NewProducer(&kafka.ConfigMap{
		"bootstrap.servers":    brokers,
		"plugin.library.paths": plugin,
	})
	if err != nil {
		return err
	}
	defer producer.Close()

	results := make(chan kafka.Event, records)
	to := kafka.TopicPartition{Topic: &topic, Partition: kafka.PartitionAny}
	for number := range records {
		record := &kafka.Message{TopicPartition: to, Value: []byte(strconv.Itoa(number))}
		if err := producer.Produce(record, results); err != nil {
			return err
		}
	}
	for range records {
		if err := (<-results).(*kafka.Message).TopicPartition.Error; err != nil {
			return err
		}
	}
	return nil
}

func consume(plugin, brokers, topic, group, protocol string) error {
	consumer, err := kafka.NewConsumer(&kafka.ConfigMap{
		"bootstrap.servers":    brokers,
		"plugin.library.paths": plugin,
		"group.id":             group,
		"group.protocol":       protocol,
		"auto.offset.reset":    "earliest",
	})
	if err != nil {
		return err
	}
	defer consumer.Close()

	if err := consumer.Subscribe(topic, nil); err != nil {
		return err
	}
	for range records {
		if _, err := consumer.ReadMessage(-1); err != nil {
			return err
		}
	}
	return nil
}

func main() {
	if len(os.Args) != 6 {
		log.Fatal("arguments: PLUGIN BROKERS TOPIC GROUP classic|consumer")
	}
	plugin, brokers, topic, group, protocol := os.Args[1], os.Args[2], os.Args[3], os.Args[4], os.Args[5]
	if err := produce(plugin, brokers, topic); err != nil {
		log.Fatal(err)
	}
	if err := consume(plugin, brokers, topic, group, protocol); err != nil {
		log.Fatal(err)
	}
}
