#include <algorithm>
#include <cmath>

#include <tickhall/testkit.hpp>

#include "net/simulated/network.hpp"

namespace tickhall {
namespace {

std::int8_t stick_axis(float value) {
  return static_cast<std::int8_t>(std::lround(std::clamp(value, -1.0F, 1.0F) * 127));
}

std::uint8_t trigger_axis(float value) {
  return static_cast<std::uint8_t>(std::lround(std::clamp(value, 0.0F, 1.0F) * 255));
}

}  // namespace

void TestPad::press(Button button) { state_.buttons |= button_bit(button); }

void TestPad::release(Button button) { state_.buttons &= static_cast<std::uint16_t>(~button_bit(button)); }

void TestPad::tap(Button button) { taps_ |= button_bit(button); }

void TestPad::left_stick(float x, float y) {
  state_.left_x = stick_axis(x);
  state_.left_y = stick_axis(-y);
}

void TestPad::right_stick(float x, float y) {
  state_.right_x = stick_axis(x);
  state_.right_y = stick_axis(-y);
}

void TestPad::triggers(float left, float right) {
  state_.left_trigger = trigger_axis(left);
  state_.right_trigger = trigger_axis(right);
}

void TestPad::point_at(Vec3 point, Entity target, Vec3 direction) {
  const Vec3 origin = point - 10.0F * glm::normalize(direction);
  state_.pointer = {{origin.x, origin.y, origin.z}, {direction.x, direction.y, direction.z}, target.id};
}

TestClient::TestClient(Client client, detail::SimulatedClient& link) : client_(std::move(client)), link_(&link) {}

TestPad& TestClient::pad(int slot) {
  if (slot < 0 || slot >= max_seats_per_connection) throw UsageError("a client's pads are numbered from 0 to 3");
  return pads_[static_cast<std::size_t>(slot)];
}

Entity TestClient::avatar(int slot) const {
  for (const LocalSeat& seat : client_.seats()) {
    if (seat.slot == slot) return seat.avatar;
  }
  return {};
}

void TestClient::set_link(const LinkConditions& link) { link_->set_conditions(link); }
void TestClient::change_port() { link_->change_port(); }
std::uint64_t TestClient::bytes_from_server() const { return link_->server_traffic().bytes_sent; }
std::uint64_t TestClient::datagrams_from_server() const { return link_->server_traffic().datagrams_sent; }

}  // namespace tickhall
