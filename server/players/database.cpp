#include "players/database.hpp"

#include <stdexcept>

#include <fmt/format.h>
#include <sqlite3.h>

#include "base/files.hpp"
#include "base/text.hpp"

namespace tickhall::detail {
namespace {

constexpr std::int64_t database_version = 1;
/// Milliseconds to wait for another connection, such as a backup's.
constexpr int database_patience = 2000;
/// More revisions than a room can make between two commits.
constexpr std::int64_t erasing_step = std::int64_t{1} << 32;

struct DatabaseFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Values are bound, and never become part of the SQL.
class Statement {
 public:
  template <class... Values>
  Statement(sqlite3* connection, const std::string& sql, const Values&... values) : connection_(connection) {
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v2(connection, sql.c_str(), -1, &prepared, nullptr));
    statement_.reset(prepared);
    (bind(values), ...);
  }

  /// False once there are no more rows.
  bool step() {
    const int outcome = sqlite3_step(statement_.get());
    if (outcome != SQLITE_ROW && outcome != SQLITE_DONE) check(outcome);
    return outcome == SQLITE_ROW;
  }

  std::int64_t number(int column) const { return sqlite3_column_int64(statement_.get(), column); }

  std::string text(int column) const {
    const unsigned char* letters = sqlite3_column_text(statement_.get(), column);
    return letters != nullptr ? reinterpret_cast<const char*>(letters) : "";
  }

 private:
  void check(int outcome) const {
    if (outcome != SQLITE_OK) throw DatabaseFault(sqlite3_errmsg(connection_));
  }
  void bind(std::int64_t number) { check(sqlite3_bind_int64(statement_.get(), ++bound_, number)); }
  /// The text must outlast the statement.
  void bind(const std::string& text) {
    check(sqlite3_bind_text(statement_.get(), ++bound_, text.c_str(), -1, nullptr));
  }

  sqlite3* connection_;
  std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement_{nullptr, &sqlite3_finalize};
  int bound_ = 0;
};

/// Returns the number of rows changed.
template <class... Values>
int execute(sqlite3* connection, const std::string& sql, const Values&... values) {
  Statement(connection, sql, values...).step();
  return sqlite3_changes(connection);
}

void make_tables(sqlite3* connection) {
  Statement version(connection, "PRAGMA user_version");
  const std::int64_t found = version.step() ? version.number(0) : 0;
  version.step();
  if (found == database_version) return;
  if (found != 0) {
    throw DatabaseFault(
        fmt::format("it has format version {}, and this build reads {}: upgrade Tickhall", found, database_version));
  }
  execute(connection,
          "CREATE TABLE players(id TEXT NOT NULL, game TEXT NOT NULL, name TEXT NOT NULL, revision INTEGER NOT NULL, "
          "stamp INTEGER NOT NULL, PRIMARY KEY(id, game))");
  execute(connection,
          "CREATE TABLE parts(id TEXT NOT NULL, game TEXT NOT NULL, component TEXT NOT NULL, value TEXT NOT NULL, "
          "PRIMARY KEY(id, game, component))");
  execute(connection, fmt::format("PRAGMA user_version = {}", database_version));
}

void write_profile_rows(sqlite3* connection, const std::string& game, const Profile& profile) {
  if (execute(connection,
              "INSERT INTO players VALUES(?, ?, ?, ?, ?) ON CONFLICT(id, game) DO UPDATE SET name = excluded.name, "
              "revision = excluded.revision, stamp = excluded.stamp WHERE excluded.revision > revision",
              profile.player_id, game, profile.name, profile.revision, profile.stamp) == 0)
    return;
  for (const auto& [component, json] : profile.parts) {
    // A patch keeps the fields that this build of the game does not have.
    execute(connection,
            "INSERT INTO parts VALUES(?1, ?2, ?3, json(?4)) ON CONFLICT(id, game, component) DO UPDATE SET "
            "value = json_patch(value, ?4)",
            profile.player_id, game, component, json);
  }
}

}  // namespace

void ProfileDatabase::Close::operator()(sqlite3* connection) const { sqlite3_close(connection); }

Result<ProfileDatabase> ProfileDatabase::open(const std::filesystem::path& file) {
  ProfileDatabase database;
  database.file_ = file;
  // SQLite would let anyone read a new file. An empty one is a database too.
  if (std::error_code unknown; !file.empty() && !std::filesystem::exists(file, unknown) && !unknown) {
    if (const Status made = replace_file(file, {}, Readers::owner_only); !made) return made.error();
  }
  sqlite3* connection = nullptr;
  // A relative name could be taken for a URI.
  const std::string name = file.empty() ? ":memory:" : std::filesystem::absolute(file).string();
  const int opened = sqlite3_open(name.c_str(), &connection);
  database.connection_.reset(connection);
  if (opened != SQLITE_OK) return Error{fmt::format("cannot open {}: {}", quote(name), sqlite3_errstr(opened))};
  sqlite3_busy_timeout(connection, database_patience);
  // A container's only writable folder may be the one of its state.
  const Status ready = database.transaction("BEGIN", [&] {
    execute(connection, "PRAGMA temp_store = MEMORY");
    execute(connection, "PRAGMA secure_delete = ON");
    make_tables(connection);
  });
  return ready ? Result(std::move(database)) : ready.error();
}

Status ProfileDatabase::transaction(const char* begin, const std::function<void()>& work) {
  try {
    execute(connection_.get(), begin);
    work();
    execute(connection_.get(), "COMMIT");
    return {};
  } catch (const DatabaseFault& fault) {
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    return Error{
        fmt::format("cannot use {}: {}", file_.empty() ? "the profiles" : quote(file_.generic_string()), fault.what())};
  }
}

Result<Profile> ProfileDatabase::read(const std::string& game, const std::string& id) {
  Profile profile{id};
  const Status status = transaction("BEGIN", [&] {
    Statement player(connection_.get(), "SELECT name, revision, stamp FROM players WHERE id = ? AND game = ?", id,
                     game);
    if (player.step()) profile = {id, player.text(0), player.number(1), player.number(2)};
    Statement parts(connection_.get(), "SELECT component, value FROM parts WHERE id = ? AND game = ?", id, game);
    while (parts.step()) profile.parts[parts.text(0)] = parts.text(1);
  });
  return status ? Result(std::move(profile)) : status.error();
}

/// The open connection can still read a file that has been removed.
Status ProfileDatabase::put_back_if_vanished() {
  if (std::error_code unknown; file_.empty() || std::filesystem::exists(file_, unknown) || unknown) return {};
  const Result<Bytes> bytes = copy([] { return Status(); });
  const Status written = bytes ? replace_file(file_, *bytes, Readers::owner_only) : bytes.error();
  Result<ProfileDatabase> again = written ? open(file_) : written.error();
  if (!again) return again.error();
  *this = *std::move(again);
  return {};
}

Status ProfileDatabase::write(std::span<const GameProfile> profiles) {
  if (Status there = put_back_if_vanished(); !there) return there;
  return transaction("BEGIN IMMEDIATE", [&] {
    for (const auto& [game, profile] : profiles) write_profile_rows(connection_.get(), game, profile);
  });
}

Result<std::string> ProfileDatabase::best(const RankingQuery& query) {
  const std::string value = fmt::format("json_extract(value, '$.{}')", query.field);
  std::string places;
  const Status status = transaction("BEGIN", [&] {
    execute(connection_.get(),
            fmt::format(R"(CREATE INDEX IF NOT EXISTS "by {}" ON parts(game, component, {}))", query.field, value));
    Statement rows(
        connection_.get(),
        fmt::format(
            "SELECT json_object('id', id, 'name', name, 'value', {0}) FROM parts CROSS JOIN players "
            "USING(id, game) WHERE parts.game = ? AND component = ? AND {0} IS NOT NULL ORDER BY {0} {1} LIMIT ?",
            value, query.lowest_first ? "ASC" : "DESC"),
        query.game, query.component, std::int64_t{query.count});
    while (rows.step()) places += (places.empty() ? "" : ",") + rows.text(0);
  });
  return status ? Result(fmt::format(R"({{"places":[{}]}})", places)) : status.error();
}

Result<std::string> ProfileDatabase::export_json(const std::string& id) {
  std::string json;
  const Status status = transaction("BEGIN", [&] {
    Statement games(
        connection_.get(),
        "SELECT json_group_object(game, json(profile)) FROM (SELECT game, json_object('name', name, 'components', "
        "json_group_object(component, json(value))) AS profile FROM players JOIN parts USING(id, game) "
        "WHERE id = ? GROUP BY game)",
        id);
    if (games.step()) json = games.text(0);
  });
  return status ? Result(std::move(json)) : status.error();
}

Result<int> ProfileDatabase::erase(const std::string& id, std::span<const std::string> games) {
  int count = 0;
  const Status status = transaction("BEGIN IMMEDIATE", [&] {
    Statement found(connection_.get(), "SELECT count(DISTINCT game) FROM parts WHERE id = ?", id);
    count = found.step() ? static_cast<int>(found.number(0)) : 0;
    for (const std::string& game : games)
      execute(connection_.get(), "INSERT OR IGNORE INTO players VALUES(?, ?, '', 0, 0)", id, game);
    execute(connection_.get(), "UPDATE players SET name = '', stamp = 0, revision = revision + ? WHERE id = ?",
            erasing_step, id);
    execute(connection_.get(), "DELETE FROM parts WHERE id = ?", id);
  });
  return status ? Result(count) : status.error();
}

Result<Bytes> ProfileDatabase::copy(const std::function<Status()>& meanwhile) {
  Bytes bytes;
  Status other;
  const Status status = transaction("BEGIN", [&] {
    // The first read takes the lock.
    execute(connection_.get(), "SELECT 1 FROM players LIMIT 1");
    sqlite3_int64 size = 0;
    const std::unique_ptr<unsigned char, decltype(&sqlite3_free)> image(
        sqlite3_serialize(connection_.get(), "main", &size, 0), &sqlite3_free);
    if (!image) throw DatabaseFault("it cannot be copied");
    bytes.assign(image.get(), image.get() + size);
    other = meanwhile();
  });
  if (!status || !other) return (status ? other : status).error();
  return bytes;
}

}  // namespace tickhall::detail
