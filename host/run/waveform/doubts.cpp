#include "host/run/waveform/doubts.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <set>
#include <utility>

namespace hilt::measure {
namespace {

using bench::Dependence;
using Role = Dependence::Read::Role;

/// A further run records this for `$error` and its kin.
constexpr std::size_t failed_check = UINT32_MAX;

}  // namespace

void Doubts::Run::step() {
    std::array<char, sizeof(Record)> bytes{};
    next = file.read(bytes.data(), bytes.size()) ? std::optional(std::bit_cast<Record>(bytes)) : std::nullopt;
}

void Doubts::Run::load(std::uint64_t time) {
    values.clear();
    for (; next && next->time <= time; step()) {
        if (next->time == time || next->read == failed_check) values[next->read].push_back(next->value);
        if (next->read < held.size()) held[next->read] = next->value;
    }
}

Doubts::Doubts(const Dependence& dependence, const std::vector<fs::path>& records)
    : dependence_(dependence),
      lasting_(dependence.spoils.size()),
      passing_(lasting_),
      before_(lasting_),
      lately_(lasting_),
      stood_(lasting_) {
    for (const fs::path& file : records) {
        Run& run = runs_.emplace_back();
        run.file.open(file, std::ios::binary);
        run.held.resize(dependence.reads.size());
        run.step();
    }
    spoil(dependence.unseen, {});
}

std::vector<Doubts::Node> Doubts::nodes_of(std::string port) const {
    if (!dependence_.ports.contains(port)) port.erase(0, port.rfind('.') + 1);
    if (!dependence_.ports.contains(port)) port.resize(std::min(port.find('['), port.size()));
    std::vector<Node> nodes;
    for (auto [at, end] = dependence_.ports.equal_range(port); at != end; ++at) nodes.push_back(at->second);
    return nodes;
}

void Doubts::advance(std::uint64_t time, std::uint64_t until, bool in_opening) {
    in_opening_ = in_opening;
    stood_.assign(stood_.size(), false);
    lately_ = stood_;
    open(time);
    for (;;) {
        std::uint64_t next = until;
        for (const Run& run : runs_) next = run.next ? std::min(next, run.next->time) : next;
        if (next == until) return;
        stood_ = lately_;
        in_opening_ = false;
        open(next);
    }
}

void Doubts::open(std::uint64_t time) {
    before_ = passing_;
    for (Run& run : runs_) run.load(time);
    std::set<std::size_t> evaluated;
    for (const auto& [read, values] : runs_.front().values) {
        const std::size_t group = dependence_.reads.at(read).group;
        if (group == 0) continue;
        if (evaluated.insert(group).second) active_[group].clear();
        active_[group].push_back(read);
    }
    weigh();
    const auto has_failed = [](const Run& run) { return run.values.contains(failed_check); };
    if (!verdict_ && !in_opening_ && std::ranges::any_of(runs_, has_failed)) verdict_.emplace();
}

void Doubts::hide(std::vector<Node> nodes) {
    if (nodes == hidden_) return;
    hidden_ = std::move(nodes);
    weigh();
}

bool Doubts::differs(std::size_t read) const {
    const Run& first = runs_.front();
    return std::ranges::any_of(runs_, [&](const Run& run) {
        if (dependence_.reads[read].group != 0) return run.held[read] != first.held[read];
        const auto found = run.values.find(read);
        if (found == run.values.end()) return true;
        // A wait is tried again and again, and only its last try counts.
        if (dependence_.reads[read].role == Role::wait) return run.held[read] != first.held[read];
        // A further run goes on after `$finish`.
        const std::vector<std::uint64_t>& wanted = first.values.at(read);
        return std::ranges::mismatch(wanted, found->second).in1 != wanted.end();
    });
}

void Doubts::find_passing() {
    passing_.assign(passing_.size(), false);
    for (std::vector<Node> pending = hidden_;;) {
        while (!pending.empty()) {
            const Node node = pending.back();
            pending.pop_back();
            if (passing_[node]) continue;
            passing_[node] = true;
            pending.insert(pending.end(), dependence_.follows[node].begin(), dependence_.follows[node].end());
        }
        const auto is_doubtful = [&](Node node) { return passing_[node] || lasting_[node]; };
        for (const auto& [group, numbers] : active_) {
            for (const std::size_t number : numbers) {
                const Dependence::Read& read = dependence_.reads[number];
                if (differs(number) || std::ranges::any_of(read.sources, is_doubtful))
                    std::ranges::copy_if(read.effects, std::back_inserter(pending),
                                         [&](Node node) { return !passing_[node]; });
            }
        }
        if (pending.empty()) return;
    }
}

void Doubts::weigh() {
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        find_passing();
        for (const auto& [read, values] : runs_.front().values)
            has_grown = weigh_read(read, std::ranges::count(values, 0U) != std::ssize(values)) || has_grown;
        for (Node node = 0; node < passing_.size() && !in_opening_; ++node) {
            if (passing_[node]) has_grown = spoil(dependence_.spoils[node], {}) || has_grown;
        }
    }
    for (Node node = 0; node < passing_.size(); ++node) lately_[node] = stood_[node] || passing_[node];
}

bool Doubts::weigh_read(std::size_t number, bool is_true) {
    const Dependence::Read& read = dependence_.reads[number];
    if (read.group != 0) return false;
    const auto is_doubtful = [&](Node node) { return lasting_[node] || passing_[node] || before_[node]; };
    const bool is_lasting = std::ranges::any_of(read.sources, [&](Node node) -> bool { return lasting_[node]; });
    if (!std::ranges::any_of(read.sources, is_doubtful) && (read.role == Role::copy || !differs(number))) return false;
    if (read.is_lenient && in_opening_) return false;
    const bool is_truth = read.role == Role::condition || read.role == Role::wait;
    if (!is_truth || is_true || is_lasting) return spoil(read.effects, read.place);
    // Four states take an unknown condition for false too, so the inputs are right. But a check may have been skipped.
    if (read.role == Role::condition && !in_opening_ && !verdict_) verdict_ = read.place;
    return false;
}

bool Doubts::spoil(const std::vector<Node>& nodes, const Place& place) {
    bool has_grown = false;
    for (std::vector<Node> pending = nodes; !pending.empty();) {
        const Node node = pending.back();
        pending.pop_back();
        if (lasting_[node]) continue;
        lasting_[node] = has_grown = true;
        if (node == Dependence::verdict && !verdict_) verdict_ = place;
        for (const auto* edges : {&dependence_.follows[node], &dependence_.spoils[node]})
            pending.insert(pending.end(), edges->begin(), edges->end());
    }
    return has_grown;
}

}  // namespace hilt::measure
