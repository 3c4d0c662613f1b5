#include "http/routes.hpp"

#include "hall/control.hpp"
#include "http/admin_api.hpp"
#include "http/metrics.hpp"
#include "http/status_json.hpp"

namespace tickhall::detail {
namespace {

HttpResponse verdict(const Status& status) {
  return status ? plain_answer(200, "ok") : plain_answer(503, status.error().message);
}

}  // namespace

HttpResponse route_request(const ServerControl& control, AdminApi& admin, const HttpRequest& request) {
  const std::string& path = request.path;
  if (path == "/admin" || path.starts_with("/admin/")) return admin.handle(request);
  if (request.method != "GET") return plain_answer(405, "only GET is allowed here");
  if (path == "/") return {200, std::string(status_page), "text/html; charset=utf-8"};
  if (path == "/healthz") return verdict(control.healthy());
  if (path == "/readyz") return verdict(control.ready());
  if (path != "/status" && path != "/metrics")
    return plain_answer(404, "try /, /status, /metrics, /healthz or /readyz");

  const Result<ServerReport> report = control.survey();
  if (!report) return plain_answer(503, report.error().message);
  if (path == "/status") return {200, status_json(*report, StatusReader::anyone)};
  return {200, metrics_text(*report), "text/plain; version=0.0.4; charset=utf-8"};
}

}  // namespace tickhall::detail
