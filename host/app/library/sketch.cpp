// A sketch is a depth-first walk of a tree that only its body knows. Each run replays the last one's choices up to the
// deepest that has an alternative left, takes that alternative, and then the first of every new choice.

#include <optional>
#include <vector>

#include <fmt/format.h>
#include <hilt/v1/sketch.hpp>

#include "hil/core/files.hpp"
#include "host/app/library/access.hpp"

namespace hilt::v1 {
namespace {

constexpr std::size_t most_choices = 10'000;

struct Choice {
    std::source_location where;
    std::size_t count = 0;
    std::size_t index = 0;
    std::string text;  ///< Of the alternative that was last taken.
};

Place place_of(const std::source_location& where) {
    return {where.file_name(), where.line()};
}

std::string line_of(const Choice& choice) {
    return fmt::format("{}:{}: either() chose {}{}({} of {})", fs::path(choice.where.file_name()).filename().string(),
                       choice.where.line(), choice.text, choice.text.empty() ? "" : " ", choice.index + 1,
                       choice.count);
}

class Walk;
// either() takes no handle, so that a body's helpers can choose too.
thread_local Walk* current = nullptr;
std::shared_ptr<void> (*show_choice)(const std::string&) = nullptr;

class Walk {
public:
    Walk() : outer_(std::exchange(current, this)) {}
    Walk(const Walk&) = delete;
    Walk& operator=(const Walk&) = delete;
    ~Walk() {
        hide_choices();
        current = outer_;
    }

    std::size_t choose(std::size_t count, const std::function<std::string(std::size_t)>& text_at, bool plain,
                       const std::source_location& where) {
        if (depth_ < path_.size()) {
            const Choice& before = path_[depth_];
            if (place_of(before.where) != place_of(where) || before.where.column() != where.column()) {
                diverge(where, "led to the either() at " + to_text(place_of(before.where)) + ", and now to this one");
            }
            if (before.count != count) {
                diverge(where, fmt::format("led to {} alternatives here, and now to {}", before.count, count));
            }
            const std::size_t taken = before.index - (depth_ + 1 == path_.size() ? 1 : 0);
            if (plain && text_at(taken) != before.text) {
                diverge(where, fmt::format("offered {} here, and now offer {}", before.text, text_at(taken)));
            }
        } else if (count == 0) {
            fail(where, "either() has nothing to choose from", "give it an alternative, or return before it");
        } else if (depth_ == most_choices) {
            fail(where, fmt::format("one run of the sketch makes more than {} choices", most_choices),
                 "bound the loop or the recursion around this either()");
        } else {
            path_.push_back({where, count});
        }
        Choice& choice = path_[depth_++];
        choice.text = text_at(choice.index);
        if (show_choice != nullptr) shown_.push_back(show_choice(line_of(choice)));
        return choice.index;
    }

    /// Ends a run. False if it was the last.
    bool advance() {
        if (failure_) throw Error(*failure_);
        if (depth_ < path_.size()) diverge(path_[depth_].where, "led to this either(), and now do not");
        hide_choices();
        depth_ = 0;
        while (!path_.empty() && ++path_.back().index == path_.back().count) path_.pop_back();
        return !path_.empty();
    }

    [[nodiscard]] std::string lines(std::size_t most) const {
        std::string text;
        for (std::size_t i = 0; i < std::min(depth_, most); ++i) text += line_of(path_[i]) + "\n";
        return depth_ > most ? text + fmt::format("and {} more\n", depth_ - most) : text;
    }

private:
    void hide_choices() {
        while (!shown_.empty()) shown_.pop_back();
    }

    [[noreturn]] void fail(const std::source_location& where, std::string message, std::string hint) {
        failure_ = input_error("bad-sketch"_name, place_of(where), std::move(message), std::move(hint)).what();
        throw Error(*failure_);
    }

    [[noreturn]] void diverge(const std::source_location& where, const std::string& how) {
        fail(where, "the sketch is not deterministic: the same choices once " + how,
             "let the body depend on its choices alone, not on earlier runs, the time or random numbers");
    }

    Walk* outer_;
    std::vector<Choice> path_;
    std::size_t depth_ = 0;  ///< How many choices this run has made.
    std::vector<std::shared_ptr<void>> shown_;
    std::optional<std::string> failure_;  ///< Kept in case the body swallows it.
};

}  // namespace

std::size_t detail::choose(std::size_t count, const std::function<std::string(std::size_t)>& text_at, bool plain,
                           std::source_location where) {
    if (current != nullptr) return current->choose(count, text_at, plain, where);
    throw Error(input_error("misuse"_name, place_of(where), "either() is called outside a sketch",
                            "call it from the body of hilt::sketch([&] { ... }), on the same thread")
                    .what());
}

bool detail::show_choices_with(std::shared_ptr<void> (*show)(const std::string&)) {
    show_choice = show;
    return true;
}

std::uint64_t sketch(const std::function<void()>& body) {
    constexpr std::size_t listed = 100;
    Walk walk;
    for (std::uint64_t run = 1;; ++run) {
        try {
            body();
            if (!walk.advance()) return run;
        } catch (const std::exception& error) {
            std::string text = fmt::format("{}\nin run {} of the sketch\n{}", error.what(), run, walk.lines(listed));
            text.pop_back();
            std::throw_with_nested(Error(text));
        }
    }
}

std::string choices() {
    return current == nullptr ? "" : current->lines(most_choices);
}

}  // namespace hilt::v1
