#include "model/acl.hpp"

#include <gtest/gtest.h>

namespace tidemark::model {
namespace {

using enum Operation;

// A resource that ends in + is a prefix.
Permission on(std::string resource, Operation operation = read, const std::string& user = "User:a") {
  const bool is_prefixed = resource.ends_with('+');
  if (is_prefixed) resource.pop_back();
  return {user, operation, ResourceType::topic, is_prefixed, resource};
}

Acl allow(const Permission& permission, const std::string& host = "*") { return {permission, host, true}; }
Acl deny(const Permission& permission, const std::string& host = "*") { return {permission, host, false}; }

bool grants(const std::vector<Acl>& acls, const Permission& wanted,
            const std::vector<std::string>& hosts = {"*"}) {
  return is_granted({wanted, hosts}, acls);
}

TEST(Acl, AnAllowMustCoverEveryNameThatIsWanted) {
  for (const char* given : {"task.created", "task.+", "task.created+", "*"})
    EXPECT_TRUE(grants({allow(on(given))}, on("task.created"))) << given;
  for (const char* given : {"task", "task.created.eu", "task.created.+", "task.*"})
    EXPECT_FALSE(grants({allow(on(given))}, on("task.created"))) << given;
  for (const char* given : {"task.+", "t+", "*"})
    EXPECT_TRUE(grants({allow(on(given))}, on("task.+"))) << given;
  for (const char* given : {"task.", "task.c+"})
    EXPECT_FALSE(grants({allow(on(given))}, on("task.+"))) << given;
  EXPECT_FALSE(grants({allow(on("t+"))}, on("*")));
  EXPECT_FALSE(grants({}, on("task")));
}

TEST(Acl, ADenyWinsWhereverItTouches) {
  for (const char* denied : {"task.secret", "task.s+", "t+", "*"})
    EXPECT_FALSE(grants({allow(on("*")), deny(on(denied))}, on("task.+"))) << denied;
  for (const char* denied : {"task", "tasks+"})
    EXPECT_TRUE(grants({allow(on("*")), deny(on(denied))}, on("task.+"))) << denied;
  EXPECT_FALSE(grants({deny(on("task", all, "User:*")), allow(on("task"))}, on("task")));
  EXPECT_TRUE(grants({deny(on("task", read, "User:b")), allow(on("task"))}, on("task")));
  EXPECT_FALSE(grants({deny(on("task", read, "User:b")), allow(on("task", read, "User:*"))},
                      on("task", read, "User:*")));
}

TEST(Acl, OnlyAnAllowImpliesOtherOperations) {
  for (const Operation given : {read, write, remove, alter, all})
    EXPECT_TRUE(grants({allow(on("t", given))}, on("t", describe))) << name(given);
  for (const Operation given : {create, describe_configs, alter_configs})
    EXPECT_FALSE(grants({allow(on("t", given))}, on("t", describe))) << name(given);
  EXPECT_TRUE(grants({allow(on("t", alter_configs))}, on("t", describe_configs)));
  EXPECT_FALSE(grants({allow(on("t", describe))}, on("t", describe_configs)));
  EXPECT_TRUE(grants({allow(on("t", read)), deny(on("t", read))}, on("t", describe)));
}

TEST(Acl, AllIsEachOperation) {
  EXPECT_TRUE(grants({allow(on("t", all))}, on("t", all)));
  EXPECT_FALSE(grants({allow(on("t", read))}, on("t", all)));
  EXPECT_FALSE(grants({allow(on("t", all)), deny(on("t", remove))}, on("t", all)));
}

TEST(Acl, ThePrincipalTheTypeAndEachHostMustMatch) {
  EXPECT_TRUE(grants({allow(on("t", read, "User:*"))}, on("t")));
  EXPECT_FALSE(grants({allow(on("t", read, "User:A"))}, on("t")));
  EXPECT_FALSE(grants({allow({"User:a", read, ResourceType::group, false, "t"})}, on("t")));
  EXPECT_FALSE(grants({allow(on("t"), "10.0.0.1")}, on("t")));
  EXPECT_TRUE(grants({allow(on("t"), "10.0.0.1")}, on("t"), {"10.0.0.1"}));
  EXPECT_FALSE(grants({allow(on("t"), "10.0.0.1")}, on("t"), {"10.0.0.1", "10.0.0.2"}));
  EXPECT_FALSE(grants({allow(on("t")), deny(on("t"), "10.0.0.9")}, on("t")));
  EXPECT_TRUE(grants({allow(on("t")), deny(on("t"), "10.0.0.9")}, on("t"), {"10.0.0.1"}));
}

}  // namespace
}  // namespace tidemark::model
