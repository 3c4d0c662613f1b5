#include "web/forwarding.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tickhall::detail {

IpAddress visitor_behind(const IpAddress& peer, std::string_view forwarded_for, std::span<const IpRange> trusted) {
  IpAddress visitor = peer;
  const auto is_proxy = [&](const IpRange& range) { return range.contains(visitor); };
  for (std::vector<std::string_view> hops = split(forwarded_for, ',');
       !hops.empty() && std::ranges::any_of(trusted, is_proxy); hops.pop_back()) {
    // Some proxies add the port.
    const Result<HostAndPort> hop = HostAndPort::parse(hops.back());
    const Result<IpAddress> address = hop ? IpAddress::parse(hop->host) : hop.error();
    if (!address) break;
    visitor = *address;
  }
  return visitor;
}

}  // namespace tickhall::detail
