#include "host/engine/search/fuzz/batch.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <tuple>

namespace hilt::fuzz {
namespace {

/// That of making and loading one word of inputs for all lanes.
constexpr std::uint64_t word_cost = 2500;
constexpr std::uint64_t lane_cost = 400;

}  // namespace

Batch::Batch(const Aig& aig, WideSimulator& simulator, const InputShape& shape, const Word& goals,
             const Word& landmarks)
    : simulator_(simulator),
      width_(shape.interface.input_width()),
      words_(std::max<std::size_t>(words_for(width_), 1)),
      has_latches_(!aig.latches().empty()),
      goals_{goals},
      landmarks_{landmarks},
      step_cost_(simulator.cost()) {
    for (const Lit rule : shape.rules) rules_.push_back(simulator.place(rule));
    if (!rules_.empty()) legaliser_.emplace(aig, width_, shape.rules);
    for (Watched* watched : {&goals_, &landmarks_}) {
        for (const Lit lit : watched->lits) watched->places.push_back(simulator.place(lit));
    }
}

void Batch::begin(std::size_t rows, std::uint64_t pace) {
    rows_ = rows;
    pace_ = pace;
    wires_.clear();
    // Not a power of two, so that the lanes do not compete for the same lines of the cache.
    stride_ = (rows * words_) + 8;
    tapes_.resize(std::max(tapes_.size(), stride_ * Wide::lanes));
}

void Batch::set_run(std::size_t lane, const StateRef& start, const Sequence& sequence) {
    set_start(lane, start);
    const Tape to = tape(lane);
    auto hold = sequence.holds().begin();
    for (std::uint64_t row = 0, end = hold->steps; row < rows_; ++row) {
        while (row * pace_ >= end && hold + 1 != sequence.holds().end()) end += (++hold)->steps;
        std::ranges::copy(hold->inputs.words(), &to[row * words_]);
    }
}

// A run whose rows last many steps is mended as if each lasted one. That meets most rules.
void Batch::mend(Random& random) {
    if (!legaliser_) return;
    const std::uint64_t pace = std::exchange(pace_, 1);
    for (std::size_t first = 0; first < Wide::lanes; first += lane_count) {
        std::vector<Legaliser::Start> starts;
        std::vector<Sequence> sequences;
        for (std::size_t lane = first; lane < first + lane_count; ++lane) {
            starts.push_back({latest_[lane]->latches(), latest_[lane]->inputs()});
            sequences.push_back(steps(lane, 0, rows_));
        }
        legaliser_->mend(starts, sequences, random);
        for (std::size_t i = 0; i < lane_count; ++i) {
            if (sequences[i].steps() != 0) set_run(first + i, latest_[first + i], sequences[i]);
        }
    }
    pace_ = pace;
    work_ += rows_ * Wide::lanes * 100;
}

const Echo* Batch::echo_in(std::size_t lane) const {
    const auto wire = std::ranges::find_if(wires_, [&](const Wire& each) { return lane - each.first < each.lanes; });
    return wire == wires_.end() ? nullptr : wire->echo;
}

void Batch::drive(const Wire& wire) {
    for (std::size_t bit = wire.echo->offset; const Lit latch : *wire.echo->latches) {
        const Lanes values = simulator_.lanes(simulator_.place(latch), wire.first / lane_count);
        for (std::size_t lane = wire.first; lane < wire.first + wire.lanes; ++lane) {
            std::uint64_t& word = tapes_[(lane * stride_) + (step_ * words_) + (bit / 64)];
            word ^= (((word >> (bit % 64)) ^ (values >> (lane % lane_count))) & 1U) << (bit % 64);
        }
        ++bit;
        work_ += 2 * wire.lanes;
    }
}

Bits Batch::inputs(std::size_t lane, std::uint64_t step) const {
    return Bits::from_words(width_, std::span(tapes_).subspan((lane * stride_) + (step / pace_ * words_), words_));
}

Sequence Batch::steps(std::size_t lane, std::uint64_t begin, std::uint64_t end) const {
    Sequence sequence;
    const auto row = [&](std::uint64_t step) { return &tapes_[(lane * stride_) + (step / pace_ * words_)]; };
    for (std::uint64_t next = begin; begin < end; begin = next) {
        while (next < end && std::equal(row(begin), row(begin) + words_, row(next))) next += pace_ - (next % pace_);
        sequence.append(inputs(lane, begin), std::min(next, end) - begin);
    }
    return sequence;
}

const StateRef& Batch::keep(std::size_t lane) {
    if (is_kept_[lane]) return latest_[lane];
    is_kept_.set(lane, true);
    // Without latches, the steps before this one do not matter.
    latest_[lane] =
        std::make_shared<ReachedState>(latest_[lane], steps(lane, has_latches_ ? since_[lane] : step_, step_),
                                       simulator_.state(lane), inputs(lane, step_));
    work_ += simulator_.state_cost() + (latest_[lane]->path().holds().size() * 50);
    since_[lane] = step_;
    return latest_[lane];
}

std::optional<std::size_t> Batch::best_lane(Lit place, bool needs_shallowest) const {
    const auto rank = [&](std::size_t lane) {
        return std::tuple(!needs_shallowest && !is_kept_[lane], latest_[lane]->depth() + step_ - since_[lane],
                          !is_kept_[lane]);
    };
    std::optional<std::size_t> best;
    for (std::size_t word = 0; word < legal_.words.size(); ++word) {
        for (Lanes lanes = simulator_.lanes(place, word) & legal(word); lanes != 0; lanes &= lanes - 1) {
            const std::size_t lane = (word * lane_count) + static_cast<std::size_t>(std::countr_zero(lanes));
            if (!best || rank(lane) < rank(*best)) best = lane;
        }
    }
    return best;
}

void Batch::watch(Watched& watched, bool are_goals) {
    auto& [lits, places] = watched;
    for (std::size_t i = 0; (i += simulator_.first_true(std::span(places).subspan(i))) < places.size();) {
        const std::optional<std::size_t> lane = best_lane(places[i], are_goals);
        if (!lane) {
            ++i;
            continue;
        }
        finds_.push_back({lits[i], keep(*lane)});
        found_.insert(lits[i]);
        for (Word* list : {&lits, &places}) {
            (*list)[i] = list->back();
            list->pop_back();
        }
    }
}

void Batch::run(const std::function<void(std::uint64_t)>& look, const Deadline& deadline) {
    std::array<const Bits*, Wide::lanes> states{};
    std::ranges::transform(latest_, states.begin(), [](const StateRef& start) { return &start->latches(); });
    simulator_.set_states(states);
    since_.fill(0);
    work_ += (Wide::lanes * lane_cost) + (16 * simulator_.state_cost());
    for (step_ = 0; step_ < rows_ * pace_ && (step_ % 256 != 255 || !deadline.expired()); ++step_) {
        const bool has_new_inputs = step_ % pace_ == 0;
        for (const Wire& wire : wires_) drive(wire);
        if (has_new_inputs) simulator_.set_inputs(&tapes_[step_ / pace_ * words_], stride_);
        std::uint64_t cost = simulator_.evaluate() + goals_.lits.size() + landmarks_.lits.size();
        if (step_ == 0 || !has_latches_) legal_.words.fill(~Lanes{0});
        for (const Lit rule : rules_) {
            for (std::size_t word = 0; word < legal_.words.size(); ++word)
                legal_.words[word] &= simulator_.lanes(rule, word);
        }
        is_kept_ = {};
        watch(goals_, true);
        watch(landmarks_, false);
        look(step_);
        cost += simulator_.advance() + (has_new_inputs ? words_ * word_cost : 0);
        work_ += cost;
        step_cost_ = ((7 * step_cost_) + cost) / 8;
    }
}

}  // namespace hilt::fuzz
