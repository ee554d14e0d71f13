// The part of StampWalk that follows a point's effect forward: to the assignments that override what it writes, and to
// the code that it guards through a signal.

#include <algorithm>
#include <iterator>

#include "host/frontend/verilog/stamps/walk.hpp"

namespace hilt {

void StampWalk::add_overrides(std::span<const Mark> marks) {
    using Range = std::pair<std::uint64_t, std::uint64_t>;
    std::map<const ast::ValueSymbol*, std::map<Range, std::uint64_t>> later;
    const auto overriding = [&](const Access& own) {
        std::uint64_t sum = 0;
        const auto ranges = later.find(own.signal);
        if (ranges == later.end()) return sum;
        for (const auto& [range, outlines] : ranges->second) {
            if (range.first >= own.end) break;
            if (own.low < range.second) sum += outlines;
        }
        return sum;
    };
    const auto add = [&](std::uint64_t& shape, std::size_t first_write, std::size_t end_write) {
        std::uint64_t sum = 0;
        for (std::size_t write = first_write; !later.empty() && write < end_write; ++write)
            sum += overriding(process_.writes[write].bits);
        if (sum != 0) shape = chained(shape, sum);
    };
    for (std::size_t item = marks.size() - 1; item-- > 0;) {
        for (std::size_t i = marks[item].points; i < marks[item + 1].points; ++i) {
            Found& point = found[process_.closed[i]];
            add(point.guarded, point.first_write, point.end_write);
        }
        for (std::size_t i = marks[item].guards; i < marks[item + 1].guards; ++i) {
            const Guard& guard = process_.guards[i];
            add(readers_[guard.reader].shape, guard.first_write, guard.end_write);
        }
        for (std::size_t write = marks[item].writes; write < marks[item + 1].writes; ++write) {
            const Write& own = process_.writes[write];
            later[own.bits.signal][{own.bits.low, own.bits.end}] += own.outline;
        }
    }
}

std::vector<StampWalk::Id> StampWalk::settled_since(std::size_t first_write) {
    std::vector<Id> signals;
    for (const Write& write : std::span(process_.writes).subspan(first_write)) {
        if (write.bits.kind == Access::Kind::blocking || !process_.is_clocked)
            signals.push_back(signal(*write.bits.signal));
    }
    std::ranges::sort(signals);
    signals.erase(std::ranges::unique(signals).begin(), signals.end());
    return signals;
}

std::vector<StampWalk::Id> StampWalk::read_since(std::size_t first_read) const {
    return {process_.reads.begin() + static_cast<std::ptrdiff_t>(first_read), process_.reads.end()};
}

std::uint64_t StampWalk::guards(std::vector<Id> reads, std::size_t first_write, std::uint64_t shape) {
    if (shape == 0 || reads.empty()) return shape;
    process_.guards.push_back({readers_.size(), first_write, process_.writes.size(), !process_.reads.empty()});
    readers_.push_back({std::move(reads), settled_since(first_write), shape});
    return shape;
}

// Only what leads to a guard gets a node, so that logic which merely reads a signal has no say.
void StampWalk::link_readers() {
    std::unordered_map<Id, std::vector<std::size_t>> writers;
    std::vector<std::size_t> pending;
    for (std::size_t i = 0; i < readers_.size(); ++i) {
        for (const Id written : readers_[i].writes) writers[written].push_back(i);
        if (readers_[i].shape != 0) pending.push_back(i);
    }
    std::unordered_map<std::size_t, Id> nodes;
    std::unordered_map<Id, Id> effects;
    while (!pending.empty()) {
        const std::size_t index = pending.back();
        pending.pop_back();
        if (nodes.contains(index)) continue;
        const Id node = nodes[index] = graph.add_hub(chained(graph.word("reader"), readers_[index].shape));
        for (const Id input : std::set(readers_[index].reads.begin(), readers_[index].reads.end())) {
            const auto [effect, is_new] = effects.try_emplace(input);
            if (is_new) {
                effect->second = graph.add_hub(graph.outline(input));
                std::ranges::copy(writers[input], std::back_inserter(pending));
            }
            graph.join(effect->second, node);
        }
    }
    const auto join_effects = [&](Id hub, const std::vector<Id>& signals) {
        for (const Id written : std::set(signals.begin(), signals.end())) {
            if (const auto effect = effects.find(written); effect != effects.end()) graph.join(hub, effect->second);
        }
    };
    for (const auto& [index, node] : nodes) join_effects(node, readers_[index].writes);
    for (Found& point : found) {
        if (std::ranges::none_of(point.drives, [&](Id written) { return effects.contains(written); })) continue;
        const Id hub = graph.add_hub(graph.word("effects"));
        join_effects(hub, point.drives);
        point.node = graph.add("guards", {point.node, hub});
    }
}

}  // namespace hilt
