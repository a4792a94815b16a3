#include <gtest/gtest.h>

#include <random>

#include "wire/api_versions.hpp"
#include "wire/describe_log_dirs.hpp"
#include "wire/metadata.hpp"

namespace tidemark::wire {
namespace {

using model::ApiKey;
using model::BrokerId;

bool keep_all(std::string_view /*name*/) { return true; }

// Broker 1 of two is up. Topic "b" comes before "a", and its partition 1, which has no leader, before 0.
std::string metadata_reply() {
  Writer out;
  out.int32(0).array(1).int32(1).string("kafka-1").int32(9092).null().end().string("cluster").int32(1).array(
      2);
  const auto partition = [&](int number, int leader) {
    out.int16(0)
        .int32(number)
        .int32(leader)
        .int32(0)
        .array(2)
        .int32(1)
        .int32(2)
        .array(1)
        .int32(1)
        .array(0)
        .end();
  };
  out.int16(0).string("b").raw(std::string(16, 'b')).boolean(false).array(2);
  partition(1, -1);
  partition(0, 1);
  out.int32(0).varint(1).varint(9).varint(3).raw("new");  // a tagged field from a later Kafka
  out.int16(0).string("a").raw(std::string(16, 'a')).boolean(false).array(1);
  partition(0, 1);
  return out.int32(0).end().take();
}

TEST(Codec, WritesKafkasBytes) {
  EXPECT_EQ(Writer().int16(-2).varint(300).string("ab").null().take(), std::string("\xFF\xFE\xAC\x02\x03"
                                                                                   "ab\0",
                                                                                   8));
}

TEST(Codec, ReadsBackWhatItWrites) {
  std::mt19937_64 random(3);
  for (int i = 0; i < 2000; ++i) {
    const auto wide = static_cast<std::int64_t>(random());
    const auto length = static_cast<std::uint32_t>(random() >> (32 + (random() % 32)));
    const std::string text(random() % 300, 'x');
    const std::string bytes =
        Writer().int64(wide).varint(length).string(text).int32(static_cast<std::int32_t>(wide)).take();
    Reader in(bytes);
    ASSERT_EQ(in.int64(), wide);
    ASSERT_EQ(in.varint(), length);
    ASSERT_EQ(in.string(), text);
    ASSERT_EQ(in.int32(), static_cast<std::int32_t>(wide));
  }
}

TEST(Codec, RefusesALengthBeyondTheBytesThatArrived) {
  const std::string bytes = Writer().array(1'000'000'000).raw("few").take();
  EXPECT_THROW(Reader(bytes).array(), Malformed);
  EXPECT_THROW(Reader("\xFF\xFF\xFF\xFF\xFF\xFF").varint(), Malformed);
}

TEST(Message, RefusesAnotherRequestsReply) {
  EXPECT_THROW(open_reply(ApiKey::metadata, 10, 7, Writer().int32(8).end().take()), Malformed);
}

TEST(Versions, AreTheNewestThatBothSidesKnow) {
  const BrokerVersions broker{{ApiKey::offset_fetch, {1, 7}}, {ApiKey::metadata, {11, 13}}};
  EXPECT_EQ(negotiate(broker, ApiKey::offset_fetch, {7, 8}), 7);
  EXPECT_EQ(negotiate(broker, ApiKey::offset_fetch, {8, 8}), std::nullopt);
  EXPECT_EQ(negotiate(broker, ApiKey::metadata, {10, 10}), std::nullopt);
  EXPECT_EQ(negotiate(broker, ApiKey::list_groups, {4, 5}), std::nullopt);
}

TEST(Metadata, IsSortedAndNamesTheBrokerThatIsDown) {
  const model::Layout layout = read_metadata({10, metadata_reply()}, keep_all);
  ASSERT_EQ(layout.topics.size(), 2);
  EXPECT_EQ(layout.topics[0].name, "a");
  const auto partitions = layout.partitions_of(layout.topics[1]);
  EXPECT_EQ(partitions[0].leader, BrokerId{1});
  EXPECT_TRUE(partitions[0].leader_is_preferred());
  EXPECT_EQ(partitions[1].leader, std::nullopt);
  EXPECT_FALSE(partitions[1].leader_is_preferred());
  EXPECT_EQ(layout.missing_brokers, std::vector{BrokerId{2}});
}

TEST(Metadata, CutOffAnywhereIsMalformed) {
  const std::string whole = metadata_reply();
  for (std::size_t length = 0; length < whole.size(); ++length) {
    EXPECT_THROW(read_metadata({10, whole.substr(0, length)}, keep_all), Malformed) << length;
  }
}

TEST(LogDirs, AnEmptyAnswerInVersionTwoIsARefusal) {
  const Reply reply{2, Writer().int32(0).array(0).end().take()};
  EXPECT_EQ(read_describe_log_dirs(reply, {}).error, model::ErrorCode::cluster_authorization_failed);
}

}  // namespace
}  // namespace tidemark::wire
