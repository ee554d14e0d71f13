// A test is cut into blocks of steps, and only the blocks that something links to are drawn, each with a margin.
// So the page's size does not depend on the length of the tests.

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "hil/core/clocking.hpp"
#include "host/evidence/html/parts.hpp"
#include "host/model/vectors/ticks.hpp"

namespace hilt {
namespace {

constexpr std::uint64_t block_steps = 16;
constexpr std::uint64_t margin_steps = 4;
/// Of all waveforms together.
constexpr std::size_t most_signals = 10'000;

/// One signal, with a cell for each stretch of equal values.
template <typename Value>
TemplateData signal(const Port& port, const char* role, const std::vector<const Row*>& rows, const Value& value_of) {
    std::string cells;
    for (std::size_t begin = 0, end = 0; begin < rows.size(); begin = end) {
        const auto value = value_of(*rows[begin]).slice(port.offset, port.width);
        while (end < rows.size() && value_of(*rows[end]).slice(port.offset, port.width) == value) ++end;
        const std::string text = to_text(value);
        const char* shape = text == "x" ? "x" : port.width > 1 ? "bus" : text == "1" ? "hi" : "lo";
        cells += fmt::format("<td class={} colspan={}>{}", shape, end - begin, text);
    }
    return {{"name", escape_html(port.name)}, {"role", role}, {"cells", std::move(cells)}};
}

/// Follows the clocks through a test, for windows that come in order.
class TickRow {
public:
    TickRow(const Clocking& clocking, const Test& test) : clocking_(clocking), test_(test), ticker_(clocking) {}

    /// What ticks in these steps, from `first` on. Nothing if they are whole cycles of a lone clock.
    std::optional<TemplateData> draw(std::uint64_t first, const std::vector<const Row*>& rows) {
        for (; &test_.rows[row_] != rows.front(); step_ += test_.rows[row_++].repeat)
            vectors::pass_steps(ticker_, clocking_, test_.rows[row_].inputs.words(), test_.rows[row_].repeat);
        Ticker ticker = ticker_;
        vectors::pass_steps(ticker, clocking_, rows.front()->inputs.words(), first - step_);
        bool is_plain = clocking_.clocks().size() <= 1 && clocking_.toggled() == 0;
        std::string cells;
        for (const Row* row : rows) {
            const ClockSet ticks = ticker.ticks(row->inputs.words());
            is_plain = is_plain && ticks == clocking_.all();
            cells += "<td class=bus>" + escape_html(vectors::ticks_text(clocking_, ticker.levels(), ticks));
            ticker.advance(ticks);
        }
        if (is_plain) return std::nullopt;
        return TemplateData{{"name", "<i>then ticks</i>"}, {"role", "in"}, {"cells", std::move(cells)}};
    }

private:
    const Clocking& clocking_;
    const Test& test_;
    Ticker ticker_;  ///< At the start of this row and step.
    std::size_t row_ = 0;
    std::uint64_t step_ = 0;
};

}  // namespace

Waveforms::Waveforms(const Report& report) : report_(&report) {
    for (const Test& test : report.tests) {
        tests_.emplace(test.name, row_ends_.size());
        std::vector<std::uint64_t>& ends = row_ends_.emplace_back();
        std::uint64_t end = 0;
        for (const Row& row : test.rows) ends.push_back(end += row.repeat);
    }
}

std::string Waveforms::link(const std::string& test, std::uint64_t step) {
    const auto found = tests_.find(test);
    return found == tests_.end() ? fmt::format("{} step {}", escape_html(test), step) : link(found->second, step);
}

std::string Waveforms::link(std::size_t test, std::uint64_t step) {
    std::string text = fmt::format("{} step {}", escape_html(report_->tests.at(test).name), step);
    if (row_ends_[test].empty() || step >= row_ends_[test].back()) return text;
    const std::pair block(test, step / block_steps);
    const std::size_t signals = report_->interface.inputs.size() + report_->interface.outputs.size() + 1;
    if (!blocks_.contains(block) && blocks_.size() * signals >= most_signals) {
        is_full_ = true;
        return text;
    }
    blocks_[block].insert(step);
    return fmt::format("<a href=\"#w{}-{}\">{}</a>", test, step, text);
}

HtmlRows Waveforms::windows() const {
    HtmlRows windows;
    const Clocking clocking(report_->interface);
    std::map<std::size_t, TickRow> tick_rows;
    for (const auto& [block, linked] : blocks_) {
        const Test& test = report_->tests[block.first];
        const std::vector<std::uint64_t>& ends = row_ends_[block.first];
        const std::uint64_t first = *linked.begin() - std::min(*linked.begin(), margin_steps);
        const std::uint64_t last = *linked.rbegin() + std::min(ends.back() - 1 - *linked.rbegin(), margin_steps);
        std::vector<const Row*> rows;
        std::string steps;
        for (std::uint64_t step = first; step <= last; ++step) {
            rows.push_back(
                &test.rows.at(static_cast<std::size_t>(std::ranges::upper_bound(ends, step) - ends.begin())));
            steps += linked.contains(step) ? fmt::format("<th id=\"w{0}-{1}\">{1}", block.first, step)
                                           : fmt::format("<th>{}", step);
        }
        HtmlRows signals;
        for (const Port& port : report_->interface.inputs)
            signals.push_back(signal(port, "in", rows, [](const Row& row) { return row.known_inputs(); }));
        for (const Port& port : report_->interface.outputs)
            signals.push_back(signal(port, "out", rows, [](const Row& row) -> const Masked& { return row.expected; }));
        if (auto ticks = tick_rows.try_emplace(block.first, clocking, test).first->second.draw(first, rows))
            signals.push_back(std::move(*ticks));
        windows.push_back({{"test", escape_html(test.name)},
                           {"first", std::to_string(first)},
                           {"last", std::to_string(last)},
                           {"steps", std::move(steps)},
                           {"signals", std::move(signals)}});
    }
    return windows;
}

}  // namespace hilt
