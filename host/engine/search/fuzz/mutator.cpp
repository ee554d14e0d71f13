#include "host/engine/search/fuzz/mutator.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace hilt::fuzz {
namespace {

constexpr std::size_t stock_size = 48;
constexpr std::size_t mask_count = 128;
constexpr std::uint64_t random_rows = 64;

Bits field_mask(std::size_t width, std::size_t offset, std::size_t bits) {
    Bits mask(width);
    mask.assign(offset, Bits::ones(bits));
    return mask;
}

}  // namespace

// A row has at least one word, so that rows can be counted.
Mutator::Mutator(const InputShape& shape, const Bits& is_read, Random& random)
    : shape_(shape),
      random_(random),
      words_(std::max<std::size_t>(is_read.words().size(), 1)),
      ports_(words_ * 64),
      rests_(ports_),
      resets_(ports_),
      idle_(shape.interface.with_reset(ports_, false)),
      noise_(words_) {
    for (const Reset& reset : shape.interface.resets) resets_.set(reset.offset, true);
    for (const std::size_t rest : shape.rests) rests_.set(rest, true);
    for (const Port& port : shape.interface.inputs) {
        if (port.width == 0 || resets_[port.offset] || !is_read.slice(port.offset, port.width).any()) continue;
        read_.push_back({"", port.width, port.offset});
        ports_ = ports_ | of_port_.emplace_back(field_mask(ports_.width(), port.offset, port.width));
    }
    both_ = ports_ | rests_;
    while (masks_.size() < mask_count) masks_.push_back(read_.empty() ? ports_ : any_mask(read_));
}

// The ports of one bus are mostly declared together.
Bits Mutator::any_mask(std::span<const Port> ports) {
    const std::size_t first = random_.below(ports.size());
    Bits mask = of_port_[first];
    const std::uint64_t kind = random_.below(8);
    if (kind == 0) {
        const std::size_t low = random_.below(ports[first].width);
        return field_mask(mask.width(), ports[first].offset + low, random_.any_scale(ports[first].width - low));
    }
    const std::size_t count = 1 + random_.below(ports.size());
    for (std::size_t i = 1; i < ports.size() && kind > 1; ++i) {
        const bool is_taken = kind < 5 ? i < count : kind == 5 ? random_.one_in(2) : !random_.one_in(6);
        if (is_taken) mask = mask | of_port_[(first + i) % ports.size()];
    }
    return mask;
}

Past Mutator::past_of(const StateRef& state, std::size_t rows, std::uint64_t pace) const {
    Past past{std::vector<std::uint64_t>(std::min<std::uint64_t>(rows, 1 + (state->depth() / pace)) * words_),
              {{&state, 0}}};
    const std::size_t last = rows_of(past.tape) - 1;
    const auto write = [&](std::size_t back, const Bits& inputs) {
        std::ranges::copy(inputs.words(), &past.tape[(last - back) * words_]);
    };
    write(0, state->inputs());
    std::size_t back = 1;
    std::uint64_t steps = 0;
    for (const ReachedState* at = state.get(); at->parent() && back <= last; at = at->parent().get()) {
        for (const Sequence::Hold& hold : std::views::reverse(at->path().holds())) {
            for (steps += hold.steps; back <= last && back * pace <= steps; ++back) write(back, hold.inputs);
            if (back > last) break;
        }
        const std::uint64_t distance = state->depth() - at->parent()->depth();
        if (pace == 1 && distance <= last && distance > past.ancestors.back().rows)
            past.ancestors.push_back({&at->parent(), distance});
    }
    return past;
}

void Mutator::store(Stock& stock, std::vector<std::uint64_t> tape) {
    (stock.size() < stock_size ? stock.emplace_back() : stock[random_.below(stock_size)]) = std::move(tape);
}

void Mutator::learn(const StateRef& state, std::size_t rows) {
    store(ways_, past_of(state, rows, 1).tape);
    std::vector<std::uint64_t> tape;
    const Sequence steps = random_sequence(shape_, state->inputs(), random_rows, random_);
    // Layers hold their rows as they like.
    for (const Sequence::Hold& hold : steps.holds()) {
        tape.resize(tape.size() + words_);
        std::ranges::copy(hold.inputs.words(), &tape[tape.size() - words_]);
    }
    store(random_tapes_, std::move(tape));
}

Tape Mutator::part(Tape tape, std::size_t begin, std::size_t rows) const {
    return tape.subspan(begin * words_, std::min(rows * words_, tape.size() - (begin * words_)));
}

template <typename Next, typename Hold>
void Mutator::blend(Tape tape, Row mask, const Next& next, const Hold& hold) const {
    const std::size_t words = words_;
    const std::uint64_t* const end = tape.data() + tape.size();
    for (std::uint64_t* row = tape.data(); row != end;) {
        const Row from = next();
        for (std::size_t left = hold(); left > 0 && row != end; --left, row += words) {
            for (std::size_t i = 0; i < words; ++i) row[i] ^= (row[i] ^ from[i]) & mask[i];
        }
    }
}

// Most of what a toggled clock does needs whole pulses.
std::size_t Mutator::in_cycles(std::size_t rows) {
    return shape_.cycle % 2 == 0 && !random_.one_in(4) ? 2 * rows : rows;
}

void Mutator::add_values(Tape tape, Row mask) {
    const std::uint64_t rhythm = random_.below(10);
    const std::size_t beat = in_cycles(rhythm < 4   ? 1
                                       : rhythm < 6 ? 2 + random_.below(15)
                                                    : random_.any_scale(rows_of(tape)));
    std::uint64_t count = random_.word();
    const auto noise = [&] { return scrambled(count += 0x9e37'79b9'7f4a'7c15); };
    const auto hold = [&] { return rhythm < 8 ? beat : 1 + (noise() % (2 * beat)); };
    if (random_.one_in(5)) {
        const auto next = [&] {
            std::ranges::generate(noise_, noise);
            return noise_.data();
        };
        blend(tape, mask, next, hold);
        return;
    }
    std::span<const std::uint64_t> left;
    const bool stays = random_.one_in(2);
    const std::vector<std::uint64_t>* source = &random_.pick(random_tapes_);
    const auto next = [&] {
        if (left.empty()) {
            if (!stays) source = &random_tapes_[noise() % random_tapes_.size()];
            left = std::span(*source).subspan(noise() % rows_of(*source) * words_);
        }
        return std::exchange(left, left.subspan(words_)).data();
    };
    blend(tape, mask, next, hold);
}

void Mutator::add_fragments(Tape tape, Row mask) {
    const std::size_t longest = in_cycles(random_.any_scale(rows_of(tape)));
    const bool repeats = random_.one_in(4);
    std::span<const std::uint64_t> fragment;
    std::span<const std::uint64_t> left;
    const auto next = [&] {
        if (left.empty() && (fragment.empty() || !repeats)) {
            const std::vector<std::uint64_t>& way = random_.pick(ways_);
            fragment = std::span(way).last(std::min(way.size(), (longest + random_.below(longest)) * words_));
        }
        if (left.empty()) left = fragment;
        return std::exchange(left, left.subspan(words_)).data();
    };
    blend(tape, mask, next, [] { return 1U; });
}

// From one ancestor to a later one is often just one transaction.
void Mutator::add_loop(Tape tape, Row mask, const Past& past) {
    const std::size_t last = rows_of(past.tape) - 1;
    std::size_t period = past.ancestors[random_.any_scale(past.ancestors.size()) - 1].rows;
    if (period == 0 || random_.one_in(3)) period = std::min(last + 1, in_cycles(random_.any_scale(last + 1)));
    const std::size_t first = last - std::min(period, last);
    std::size_t row = 0;
    const auto next = [&] {
        row = row == period ? 0 : row;
        return &past.tape[(first + row++) * words_];
    };
    blend(tape, mask, next, [] { return 1U; });
}

void Mutator::add_layer(Tape tape, Row mask, const Past& past) {
    const std::uint64_t kind = random_.below(16);
    const Row of_steps = mask == row_of(ports_) ? row_of(both_) : mask;
    if (kind < 3) {
        add_fragments(tape, of_steps);
    } else if (kind < 6) {
        add_loop(tape, of_steps, past);
    } else if (kind == 6) {
        blend(tape, mask, [&] { return row_of(idle_); }, [&] { return tape.size(); });
    } else {
        add_values(tape, mask);
    }
}

void Mutator::add_ticks(Tape tape) {
    const std::vector<std::uint64_t>& source = random_.pick(random_tapes_);
    std::size_t word = 0;
    const auto next = [&] { return &source[std::exchange(word, word + words_ == source.size() ? 0 : word + words_)]; };
    blend(tape, row_of(rests_), next, [] { return 1U; });
}

void Mutator::go_on(Tape tape, Row previous, const Past& past) {
    if (tape.empty()) return;
    for (std::size_t i = 0; i < words_; ++i) tape[i] = (previous[i] & row_of(ports_)[i]) | row_of(idle_)[i];
    for (std::size_t i = words_; i < tape.size(); ++i) tape[i] = tape[i - words_];
    if (rests_.any() && random_.one_in(shape_.rests.size() > 1 ? 3 : 12)) add_ticks(tape);
    // The step in which something happened may need a few more like it.
    if (random_.one_in(6)) tape = part(tape, random_.any_scale(rows_of(tape)), rows_of(tape));
    for (std::uint64_t layer = 0, layers = 1 + random_.below(3); layer < layers && !tape.empty(); ++layer) {
        add_layer(tape, row_of(layer == 0 && random_.one_in(2) ? ports_ : random_.pick(masks_)), past);
        if (random_.one_in(8)) tape = part(tape, random_.below(rows_of(tape)), rows_of(tape));
    }
    if (tape.empty() || !resets_.any() || !random_.one_in(12)) return;
    const Reset& reset = random_.pick(shape_.interface.resets);
    const Tape pulse = part(tape, random_.any_scale(rows_of(tape)) - 1, in_cycles(1));
    for (std::size_t i = reset.offset / 64; i < pulse.size(); i += words_) pulse[i] ^= lane_bit(reset.offset % 64);
}

/// Some rows from `at` on, or all those around it in which the masked bits are as they are there.
Tape Mutator::stretch_at(Tape tape, std::size_t at, Row mask) {
    const std::size_t rows = rows_of(tape);
    if (random_.one_in(2)) return part(tape, at, in_cycles(random_.one_in(2) ? 1 : random_.any_scale(rows - at)));
    const auto is_alike = [&](std::size_t row) {
        std::uint64_t differs = 0;
        for (std::size_t i = 0; i < words_; ++i)
            differs |= (tape[(row * words_) + i] ^ tape[(at * words_) + i]) & mask[i];
        return differs == 0;
    };
    std::size_t begin = at;
    std::size_t end = at + 1;
    while (begin > 0 && is_alike(begin - 1)) --begin;
    while (end < rows && is_alike(end)) ++end;
    return part(tape, begin, end - begin);
}

void Mutator::change(Tape tape, std::size_t at, const Past& past) {
    const std::uint64_t kind = random_.below(read_.empty() ? 3 : 12);
    if (kind < 3) {
        const Tape rest = part(tape, at, rows_of(tape));
        const Tape moved = part(rest, 0, in_cycles(random_.any_scale(1 + (rows_of(rest) / 2))));
        // What is moved later leaves a copy behind, so that those steps come twice.
        if (kind == 0) std::ranges::copy(rest.subspan(moved.size()), rest.begin());
        if (kind != 0) std::ranges::copy_backward(rest.first(rest.size() - moved.size()), rest.end());
        if (kind == 2) add_layer(moved, row_of(ports_), past);
        return;
    }
    const std::size_t port = random_.below(read_.size());
    const Row mask = row_of(kind < 10 ? of_port_[port] : random_.pick(masks_));
    const Tape stretch = stretch_at(tape, at, mask);
    if (kind < 7) {
        const std::size_t bit = read_[port].offset + random_.below(read_[port].width);
        for (std::size_t i = bit / 64; i < stretch.size(); i += words_) stretch[i] ^= lane_bit(bit % 64);
    } else {
        add_layer(stretch, mask, past);
    }
}

const StateRef& Mutator::fill(const Past& past, Tape tape) {
    const Row own = &past.tape[past.tape.size() - words_];
    if (random_.one_in(2)) {
        const bool is_kept = random_.one_in(2);
        go_on(tape, own, past);
        if (is_kept) std::copy_n(own, words_, tape.begin());
        return *past.ancestors.front().state;
    }
    // The furthest one makes the best use of a long run.
    const std::size_t count = past.ancestors.size();
    const auto [start, back] = past.ancestors[random_.one_in(2) ? count - 1 : random_.below(count)];
    const std::span way = std::span(past.tape).last((back + 1) * words_);
    std::ranges::copy(way, tape.begin());
    go_on(tape.subspan(way.size()), own, past);
    for (std::uint64_t changes = random_.any_scale(4); changes > 0; --changes)
        change(tape, random_.one_in(2) ? random_.below(back + 1) : back + 1 - random_.any_scale(back + 1), past);
    return *start;
}

}  // namespace hilt::fuzz
