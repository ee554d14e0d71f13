#include "host/app/cli/progress.hpp"

#include <sys/ioctl.h>

#include "host/model/text/terminal.hpp"

namespace hilt::cli {
namespace {

using namespace std::chrono_literals;
constexpr const char* erase_line = "\r\x1b[K";

/// A line that wrapped could not be erased.
std::size_t line_width(std::FILE* stream) {
    winsize size{};
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 4 ? size.ws_col - 1U : 79;
}

}  // namespace

Progress::Progress(std::FILE* stream) : stream_(stream), is_live_(stream != nullptr && is_terminal(stream)) {}

Progress::~Progress() {
    if (is_live_) std::fputs(erase_line, stream_);
}

void Progress::show(std::string_view text, Clock::time_point now) {
    if (stream_ == nullptr) return;
    const std::scoped_lock lock(mutex_);
    const bool is_new_phase = phases_.emplace(text.substr(0, text.find(':'))).second;
    if (!is_new_phase && now - last_shown_ < (is_live_ ? 100ms : 10'000ms)) return;
    last_shown_ = now;
    const std::string line =
        is_live_ ? erase_line + clipped(printable(text), line_width(stream_)) : "hilt: " + printable(text) + '\n';
    std::fputs(line.c_str(), stream_);
    std::fflush(stream_);
}

void Progress::note(std::string_view text) {
    if (stream_ == nullptr) return;
    const std::scoped_lock lock(mutex_);
    std::fputs(((is_live_ ? erase_line : "") + ("hilt: " + printable(text)) + '\n').c_str(), stream_);
    std::fflush(stream_);
}

}  // namespace hilt::cli
