#include "console.hpp"

#include <csignal>
#include <cstdio>
#include <utility>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

namespace sartor {
namespace {

volatile std::sig_atomic_t caught_signal = 0;

// A second Ctrl-C ends the program at once.
void catch_signal(int signal) {
  caught_signal = signal;
  std::signal(signal, SIG_DFL);
}

// Names from files must not be able to break the line or drive the terminal.
std::string printable_line(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, '?');
  return line;
}

void print_line(std::string_view prefix, std::string_view text) {
  fmt::print(stderr, "{}{}\n", prefix, printable_line(text));
}

using Json = nlohmann::ordered_json;

void print_json(const Json& object) { fmt::print("{}\n", object.dump(-1, ' ', false, Json::error_handler_t::replace)); }

}  // namespace

Progress Console::progress() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, catch_signal) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  return {[this](std::string_view stage, int done, int total) { advance(stage, done, total); },
          [this](std::string_view line) {
            clear_line();
            print_line("note: ", line);
          }};
}

// A terminal gets one line that is redrawn; a log gets a new line now and then.
void Console::advance(std::string_view stage, int done, int total) {
  if (caught_signal != 0) {
    clear_line();
    throw Interrupted{caught_signal};
  }
  const bool is_terminal = isatty(STDERR_FILENO) != 0, is_new = stage != stage_;
  const double now = clock_.seconds();
  if (is_new) {
    stage_ = stage;
    stage_began_ = now;
  }
  if (now - last_shown_ < (is_terminal ? 0.1 : 5) && !(is_new && is_terminal)) return;
  last_shown_ = now;
  std::string line = fmt::format("{} {}%", stage, 100LL * done / std::max(total, 1));
  if (done > 0 && !is_new)
    line += fmt::format(", {:.0f} s left", std::ceil((now - stage_began_) * (total - done) / done));
  clear_line();
  fmt::print(stderr, "{}{}", line, is_terminal ? "" : "\n");
  line_open_ = is_terminal;
}

void Console::clear_line() {
  if (std::exchange(line_open_, false)) std::fputs("\r\x1b[K", stderr);
}

void Console::print_error(std::string_view message) {
  clear_line();
  print_line("sartor: ", message);
}

void Console::print_written(std::span<const std::filesystem::path> outputs) const {
  for (const std::filesystem::path& path : outputs) fmt::print("wrote {}\n", path.string());
}

void Console::print(const AnimateReport& report, std::span<const std::filesystem::path> outputs) {
  clear_line();
  const double cloth_ms = 1000 * report.cloth_seconds;
  if (json) {
    fmt::print(
        R"({{"frames": {}, "cloth_vertices": {}, "garment_vertices": {}, "cloth_ms_per_frame": {:.3f}, )"
        R"("stretch_mean_pct": {:.3f}, "stretch_p99_pct": {:.3f}, "morph_targets": {}, "morph_error_mm": {:.3f}, )"
        R"("threads": {}, "seconds": {:.2f}}})"
        "\n",
        report.frames, report.cloth_vertices, report.garment_vertices, cloth_ms, 100 * report.stretch.mean,
        100 * report.stretch.p99, report.morph_targets, 1000 * report.morph_error, thread_count(), clock_.seconds());
    return;
  }
  fmt::print("{} frames in {:.1f} s\n", report.frames, clock_.seconds());
  if (report.cloth_vertices > 0) {
    fmt::print("cloth: {} vertices, {:.1f} ms a frame, {:.2f}% mean stretch\n", report.cloth_vertices, cloth_ms,
               100 * report.stretch.mean);
  }
  if (report.morph_targets > 0) {
    fmt::print("baked: {} morph targets, within {:.2f} mm RMS\n", report.morph_targets, 1000 * report.morph_error);
  }
  print_written(outputs);
}

void Console::print(const FitReport& report) {
  clear_line();
  if (json) {
    Json result{{"garments", Json::array()},
                {"hidden_faces", report.hidden_faces},
                {"threads", thread_count()},
                {"seconds", clock_.seconds()}};
    for (const auto& [name, vertices, keys] : report.garments)
      result["garments"].push_back({{"name", name}, {"vertices", vertices}, {"keys", keys}});
    return print_json(result);
  }
  for (const auto& [name, vertices, keys] : report.garments)
    fmt::print("{}: {} vertices, {} keys\n", printable_line(name), vertices, keys.size());
  if (report.hidden_faces > 0) fmt::print("{} faces hidden\n", report.hidden_faces);
  print_written(report.written);
}

void Console::print(const CheckReport& report, std::span<const std::filesystem::path> outputs) {
  clear_line();
  status = report.failures() > 0 ? 1 : 0;
  if (json) {
    Json result{{"passed", status == 0}, {"cases", Json::array()}};
    for (const auto& [name, is_pose, quality, faults] : report.cases) {
      result["cases"].push_back(
          {{"name", name},
           {"kind", is_pose ? "pose" : "shape"},
           {"poke_pct", 100 * quality.poke_share},
           {"poke_mm", 1000 * quality.poke_depth},
           {"poke_at",
            quality.poke_depth > 0 ? Json{quality.poke_place.x, quality.poke_place.y, quality.poke_place.z} : Json()},
           {"layer_cross_cm", 100 * quality.layer_crossing},
           {"self_cross_cm", 100 * quality.self_crossing},
           {"skew_p95", quality.skew},
           {"gap_mm", 1000 * quality.gap},
           {"gap_near_mm", 1000 * quality.near_gap},
           {"faults", faults}});
    }
    return print_json(result);
  }
  fmt::print("{:>7} {:>8} {:>10} {:>8} {:>5} {:>7}  case\n", "poke %", "deep mm", "layers cm", "self cm", "skew",
             "gap mm");
  for (const auto& [name, is_pose, quality, faults] : report.cases) {
    fmt::print("{:7.3f} {:8.1f} {:10.1f} {:8.1f} {:5.2f} {:7.1f}  {}{}{}\n", 100 * quality.poke_share,
               1000 * quality.poke_depth, 100 * quality.layer_crossing, 100 * quality.self_crossing, quality.skew,
               1000 * quality.gap, printable_line(name), faults.empty() ? "" : "  FAILS: ", fmt::join(faults, ", "));
  }
  fmt::print("{} of {} cases are past a limit\n", report.failures(), report.cases.size());
  print_written(outputs);
}

void Console::print(const Frames& frames, std::span<const std::filesystem::path> outputs) {
  clear_line();
  if (json) {
    fmt::print(R"({{"frames": {}, "threads": {}, "seconds": {:.2f}}})"
               "\n",
               frames.count, thread_count(), clock_.seconds());
  } else {
    print_written(outputs);
  }
}

}  // namespace sartor
