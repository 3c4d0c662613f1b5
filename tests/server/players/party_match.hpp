#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <tickhall/testkit.hpp>

#include "support/party_game.hpp"
#include "test_server.hpp"

namespace tickhall::detail {

using namespace std::chrono_literals;

class PartyMatch : public testing::Test {
 protected:
  template <class T>
  const T& on(const TestClient& client) {
    return *match.world().get<T>(client.avatar());
  }

  TestMatch match{test::party_game};
  TestClient& ann = match.join("ann", {.id = "ann"});
};

}  // namespace tickhall::detail
