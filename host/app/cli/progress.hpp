#pragma once

#include <chrono>
#include <cstdio>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

namespace hilt::cli {

/// Shows what hilt is doing: as one live line on a terminal, which goes with this object, else as a few plain lines.
class Progress {
public:
    using Clock = std::chrono::steady_clock;

    /// A null stream shows nothing.
    explicit Progress(std::FILE* stream);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    /// `text` is "phase" or "phase: detail". Any thread may call this, as often as it likes.
    void show(std::string_view text, Clock::time_point now = Clock::now());
    /// Shows a line that stays.
    void note(std::string_view text);

private:
    std::FILE* stream_;
    bool is_live_;
    std::mutex mutex_;
    std::set<std::string, std::less<>> phases_;
    Clock::time_point last_shown_;
};

/// Runs `work` with a way to show progress, which is gone when it returns.
auto with_progress(bool quiet, const auto& work) {
    Progress progress(quiet ? nullptr : stderr);
    return work([&](std::string_view text) { progress.show(text); });
}

}  // namespace hilt::cli
