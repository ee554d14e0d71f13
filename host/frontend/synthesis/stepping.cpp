#include "host/frontend/synthesis/stepping.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "host/engine/prove/sat.hpp"
#include "host/frontend/synthesis/asynchrony.hpp"
#include "host/frontend/synthesis/clock.hpp"
#include "host/frontend/synthesis/print_sampler.hpp"
#include "host/frontend/synthesis/settling.hpp"
#include "host/frontend/synthesis/ticks.hpp"
#include "host/model/design/equivalence.hpp"
#include "host/model/design/promises.hpp"
#include "host/model/design/selection.hpp"

namespace hilt {
namespace {

/// Builds one step. It settles twice: on the new inputs, and again after the edges, while those inputs still stand. The
/// hardware's step is the same while its inputs for timing are 0, and has all that Asynchrony asks for besides.
class StepBuilder {
public:
    StepBuilder(const Wiring& wiring, const DecisionTable& table, const Clocking& clocking,
                const DesignOptions& options, Extent extent)
        : wiring_(wiring),
          table_(table),
          clocking_(clocking),
          options_(options),
          extent_(extent),
          interface_{.inputs = table.packed(true, clocking.clocks()), .clocks = clocking.clocks()},
          clock_inputs_(clock_inputs(table, clocking.clocks())),
          asynchrony_(wiring, clock_inputs_, interface_.has_plain_clock(), options.has_first_rules),
          aig_(netlist_.aig),
          settler_(wiring, netlist_, asynchrony_.late, outcomes()),
          sampler_(wiring, table, netlist_) {
        if (is_hardware()) settler_.add_deviation = [this] { return add_free(FreeInput::Kind::promise, of_promises); };
        netlist_.constants = {wiring.constants.begin(), wiring.constants.end()};
        netlist_.input_width = interface_.input_width();
        netlist_.rests = interface_.rests();
        while (aig_.inputs().size() < netlist_.input_width) aig_.add_input();
        auto own = interface_.inputs.begin();
        for (const Port& port : table.packed(true)) {
            const bool is_clock = own == interface_.inputs.end() || own->name != port.name;
            for (std::size_t i = 0; i < port.width; ++i) {
                inputs_.push_back(is_clock ? never : aig_.inputs()[own->offset + i]);
                can_move_.push_back(!is_clock && port.name != "hilt__fault");
            }
            if (!is_clock) ++own;
        }
    }

    Netlist build() && {
        const Word at_first = power_up();
        Word held = at_first;
        add_clocks();
        while (is_hardware() && moves_.size() < asynchrony_.moves) move_inputs(held);
        const Word earlier = held;
        Connector& before = apply_inputs(inputs_, held, always);
        const Word sampled = held;
        if (is_hardware() && asynchrony_.has_pulse_as_data) allow_active_level(held);
        take_edges(before, held);
        for (std::size_t i = 0; i < held.size(); ++i) {
            const Storage& bit = wiring_.storage[i];
            const Lit kept = while_active_ != nullptr ? seen(before, bit.value) : sampled[i];
            aig_.set_next(aig_.latches()[i].value, aig_.choose(has_edges_, held[i], kept));
            if (bit.trigger) netlist_.registers[i].asynchronous_reset = before(bit.load);
        }
        add_outputs(before);
        if (is_hardware() && !asynchrony_.data_loads.empty()) unsettled_ = &midway(earlier, before);
        for (const Print& print : wiring_.prints) add_probes(print, before);
        for (const Transient& transient : transients_) sampler_.add(transient);
        for (std::size_t i = 0; i < ticks_.size(); ++i) sample_gates(i, at_first, sampled);
        // Assumptions must hold on inputs that have moved, too.
        for (const auto& [happens, predicates] : moves_) {
            for (std::size_t i = 0; i < predicates.size(); ++i) {
                if (options_.predicates[i].role == Predicate::Role::assumption)
                    netlist_.predicates[i] = aig_.both(netlist_.predicates[i], aig_.either(!happens, predicates[i]));
            }
        }
        for (const std::size_t i : clock_inputs_) netlist_.levels.push_back(inputs_[i]);
        netlist_.needs_rests = asynchrony_.needs_rests;
        wiring_.add_large_memories(netlist_, settler_.large_reads());
        netlist_.free_inputs.resize(aig_.inputs().size() - netlist_.input_width);
        return std::move(netlist_);
    }

private:
    [[nodiscard]] bool is_hardware() const { return extent_ == Extent::hardware; }

    /// Under the first rules, a race is a matter of timing, which tests never meet.
    Settler::AddOutcome outcomes() {
        const auto of = extent_ == Extent::steps ? std::optional(of_race) : std::nullopt;
        if (!options_.has_first_rules) return [this, of] { return add_free(FreeInput::Kind::unknown, of); };
        return is_hardware() ? Settler::AddOutcome([this] { return add_choice(); }) : nullptr;
    }

    void add_outputs(Connector& before) {
        if (table_.packed(false).empty()) return;
        for (const Lit output : wiring_.outputs) netlist_.outputs.push_back(seen(before, output));
    }

    Lit add_free(FreeInput::Kind kind, std::optional<std::size_t> of = {}) {
        netlist_.free_inputs.resize(aig_.inputs().size() - netlist_.input_width);
        netlist_.free_inputs.push_back({kind, of});
        return aig_.add_input();
    }
    Lit add_choice() { return add_free(FreeInput::Kind::timing); }

    /// Adds the registers, and returns what each holds as the step begins.
    Word power_up() {
        Word held;
        RegisterBit place;
        for (const Storage& bit : wiring_.storage) {
            const bool continues = !netlist_.registers.empty() && netlist_.registers.back().name == bit.name;
            place = continues ? RegisterBit{place.id, place.bit + 1} : RegisterBit{aig_.add_register()};
            held.push_back(aig_.add_latch(bit.initial.value_or(false), bit.in_memory ? RegisterBit{} : place));
            netlist_.registers.push_back({bit.name, bit.initial.has_value(), bit.in_memory});
        }
        std::optional<std::size_t> statement;
        for (std::size_t i = 0; i < held.size(); ++i) {
            const Storage& bit = wiring_.storage[i];
            if (i == 0 || bit.name != wiring_.storage[i - 1].name)
                statement = zero_statement(options_, table_.top, bit.name);
            if (bit.initial || (statement && !is_hardware())) continue;
            if (netlist_.first_step == never) {
                netlist_.first_step = add_own_latch(true);
                aig_.set_next(netlist_.first_step, never);
            }
            netlist_.registers[i].power_up = add_free(FreeInput::Kind::power_up, statement);
            held[i] = aig_.choose(netlist_.first_step, netlist_.registers[i].power_up, held[i]);
        }
        return held;
    }

    /// One that is no part of the design.
    Lit add_own_latch(bool initial) {
        netlist_.registers.push_back({.has_initial = true});
        return aig_.add_latch(initial);
    }

    Lit is_first() {
        if (is_first_ == never) aig_.set_next(is_first_ = add_own_latch(true), never);
        return is_first_;
    }

    /// Works out what ticks, and the level that each clock has until then.
    void add_clocks() {
        const auto add_latch = [&] { return add_own_latch(false); };
        netlist_.pause = opening_pause(aig_, netlist_.rests, add_latch);
        ticks_ = clock_ticks(aig_, clocking_, add_latch);
        // A monitor can need steps without a tick where the design does not.
        if (is_hardware() && asynchrony_.needs_rests && netlist_.rests.empty()) {
            netlist_.pause = add_choice();
            ticks_.front() = !netlist_.pause;
        }
        for (std::size_t i = 0; i < ticks_.size(); ++i) {
            const Clock& clock = clocking_.clocks()[i];
            const auto kind = clock.period != 0 ? FreeInput::Kind::promise : FreeInput::Kind::timing;
            if (is_hardware() && clock.period != 0) ticks_[i] = aig_.differ(add_free(kind), ticks_[i]);
            Lit& level = inputs_[clock_inputs_[i]];
            level = Lit::constant((clocking_.first_levels() & clock_bit(i)) != 0);
            if (!clock.is_toggled) continue;
            const Lit latch = add_own_latch(level == always);
            const Lit starts_otherwise = is_hardware() ? aig_.all(Word{is_first(), add_free(kind)}) : never;
            level = aig_.differ(starts_otherwise, latch);
            aig_.set_next(latch, aig_.differ(ticks_[i], level));
        }
    }

    /// Without watching the inputs, all that is known of the view before them is what each bit held.
    Connector& apply_inputs(const Word& inputs, Word& held, Lit happens) {
        Stimulus stimulus{.inputs = inputs, .happens = happens, .is_fresh = true, .is_unsure = always};
        Word previous = inputs;
        for (std::size_t i = 0; i < inputs.size() && asynchrony_.watches_inputs; ++i) {
            if (std::ranges::count(clock_inputs_, i) != 0) continue;
            const Lit latch = last_inputs_[i] = add_own_latch(false);
            aig_.set_next(latch, inputs[i]);
            previous[i] = aig_.choose(is_first(), inputs[i], latch);
            stimulus.sources.push_back(wiring_.inputs[i]);
        }
        if (asynchrony_.watches_inputs) stimulus.is_unsure = is_first();
        if (extent_ == Extent::simulated) stimulus.may_have_risen = is_first();
        stimulus.before = &settler_.view(previous, held);
        for (std::size_t i = 0; i < held.size(); ++i) {
            const Storage& bit = wiring_.storage[i];
            if (!bit.can_load() || asynchrony_.late[bit.value.node()]) continue;
            stimulus.before->bind(bit.value, held[i]);
            stimulus.sources.push_back(bit.value);
        }
        const Word earlier = held;
        return with_stale_loads(settle(stimulus, held), inputs, held, [&](std::size_t i, Connector& now) {
            const Lit was_loading = loading_.emplace_back(add_own_latch(false));
            return aig_.both(was_loading, aig_.differ(earlier[i], now(wiring_.storage[i].loaded)));
        });
    }

    /// A lone pulse is worked out as if it came, and `has_edges_` says whether it does.
    void take_edges(Connector& before, Word& held) {
        Stimulus stimulus{.before = &before, .inputs = inputs_};
        if (interface_.has_plain_clock() && !ticks_.empty()) stimulus.happens = has_edges_ = ticks_.front();
        for (std::size_t i = 0; i < ticks_.size(); ++i) {
            Lit& level = stimulus.inputs[clock_inputs_[i]];
            level = aig_.differ(interface_.has_plain_clock() ? always : ticks_[i], level);
            stimulus.sources.push_back(wiring_.inputs[clock_inputs_[i]]);
        }
        const Lit others_move = is_hardware() ? move_with_edges(stimulus) : never;
        const auto has_changed = [&](std::size_t i, Connector& now) {
            return aig_.differ(before(wiring_.storage[i].loaded), now(wiring_.storage[i].loaded));
        };
        Connector& after = with_stale_loads(settle(stimulus, held), stimulus.inputs, held, has_changed);
        if (others_move != never) moves_.emplace_back(others_move, sampler_.predicates(after));
        for (std::size_t i = 0; i < loading_.size(); ++i) {
            const Lit load = wiring_.storage[asynchrony_.data_loads[i]].load;
            aig_.set_next(loading_[i], aig_.choose(has_edges_, after(load), before(load)));
        }
    }

    /// An input that clocks may be a clock, though it is no root, and then it can have an edge together with the roots.
    /// Returns whether any does.
    Lit move_with_edges(Stimulus& stimulus) {
        Word moves;
        for (const std::size_t i : asynchrony_.clocking_inputs) {
            if (!can_move_[i] || ticks_.empty()) continue;
            const Lit choice = add_free(FreeInput::Kind::timing, aig_.node(inputs_[i]).index);
            moves.push_back(aig_.both(choice, aig_.any(ticks_)));
            stimulus.inputs[i] = aig_.differ(moves.back(), inputs_[i]);
            stimulus.sources.push_back(wiring_.inputs[i]);
            aig_.set_next(last_inputs_.at(i), stimulus.inputs[i]);
        }
        return aig_.any(moves);
    }

    Connector& settle(const Stimulus& stimulus, Word& held) {
        return settler_.settle(stimulus, held, is_hardware() ? &transients_ : nullptr);
    }

    /// Synthesis makes an asynchronous load follow its data. A simulator keeps what it took at the last event, which
    /// `has_changed` tells from the data. Proofs allow for both, whatever the data did.
    Connector& with_stale_loads(Connector& settled, const Word& inputs, Word& held,
                                const std::function<Lit(std::size_t, Connector&)>& has_changed) {
        if (extent_ == Extent::steps || asynchrony_.data_loads.empty()) return settled;
        Connector& stale = settler_.view(inputs, held);
        for (const std::size_t i : asynchrony_.data_loads) {
            const Storage& bit = wiring_.storage[i];
            const Lit is_stale = is_hardware() ? add_choice() : has_changed(i, settled);
            const Lit outcome = is_hardware() ? always : add_free(FreeInput::Kind::unknown);
            stale.bind(bit.value, aig_.differ(aig_.all(Word{is_stale, outcome, settled(bit.load)}), held[i]));
        }
        for (std::size_t i = 0; i < held.size(); ++i) held[i] = stale(wiring_.storage[i].value);
        return stale;
    }

    /// The branch of an asynchronous load is also run at the instant when its control arrives, at which only some
    /// registers have reacted.
    Connector& midway(const Word& earlier, Connector& settled) {
        Word read;
        for (const Print& print : wiring_.prints) {
            if (!print.trigger) read.insert(read.end(), print.arguments.begin(), print.arguments.end());
            if (!print.trigger) read.push_back(print.enable);
        }
        Connector& connector = settler_.view(inputs_, {});
        for (const std::size_t i : wiring_.leaves_behind(read).bits) {
            const Storage& bit = wiring_.storage[i];
            const Lit now = settled(bit.value);
            const Lit other = asynchrony_.is_steady(bit) ? earlier[i] : !now;
            connector.bind(bit.value, other == now ? now : aig_.choose(add_choice(), other, now));
        }
        return connector;
    }

    /// Lets the inputs take other values for a while.
    void move_inputs(Word& held) {
        const Lit happens = add_choice();
        Word inputs = inputs_;
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            if (can_move_[i])
                inputs[i] = aig_.differ(add_free(FreeInput::Kind::timing, aig_.node(inputs[i]).index), inputs[i]);
        }
        Word meanwhile = held;
        Connector& moved = apply_inputs(inputs, meanwhile, happens);
        held = chosen(aig_, happens, meanwhile, held);
        moves_.emplace_back(happens, sampler_.predicates(moved));
    }

    /// The clock stays at its active level for some steps after an edge, and may be there at power-up.
    void allow_active_level(const Word& held) {
        const Lit may_be_active = add_own_latch(true);
        is_active_ = aig_.all(Word{netlist_.pause, may_be_active, add_choice()});
        aig_.set_next(may_be_active, aig_.either(!netlist_.pause, is_active_));
        while_active_ = &with_clock_active(0, held);
    }

    Connector& with_clock_active(std::size_t clock, const Word& held) {
        Word inputs = inputs_;
        inputs[clock_inputs_[clock]] = !inputs[clock_inputs_[clock]];
        return settler_.view(inputs, held);
    }

    /// A settled value, at whichever level the clock has.
    Lit seen(Connector& before, Lit lit) {
        const Lit idle = before(lit);
        return while_active_ != nullptr ? aig_.choose(is_active_, (*while_active_)(lit), idle) : idle;
    }

    /// Samples the decisions of a clock's gates again, after its edge. Hardware may also power up in mid-pulse.
    void sample_gates(std::size_t clock, const Word& at_first, const Word& sampled) {
        const std::vector<std::uint64_t>& keys = clocking_.clocks()[clock].gate_keys;
        if (keys.empty()) return;
        const Lit starts_active = is_hardware() ? aig_.all(Word{is_first(), add_choice()}) : never;
        Connector& active = with_clock_active(clock, chosen(aig_, starts_active, at_first, sampled));
        const Lit happens = aig_.either(starts_active, ticks_[clock]);
        for (const Print& print : wiring_.prints) {
            if (std::ranges::binary_search(keys, probe_key(print.arguments, active)))
                sampler_.add(print, active, aig_.both(happens, active(print.enable)), std::ref(active));
        }
    }

    /// Whether it is run only while the control of an asynchronous load is active.
    bool is_under_load(const Print& print, Connector& before) {
        std::set<Lit> controls;
        for (const std::size_t i : asynchrony_.data_loads) controls.insert(before(wiring_.storage[i].load));
        const Lit enable = before(print.enable);
        Sat sat(aig_, Deadline());
        return std::ranges::any_of(controls,
                                   [&](Lit load) { return sat.solve(Word{enable, !load}, 1000) != Answer::yes; });
    }

    void add_probes(const Print& print, Connector& before) {
        if (print.trigger) {
            sampler_.add_clocked(print, before, settler_);
            return;
        }
        Connector& view = unsettled_ != nullptr && is_under_load(print, before) ? *unsettled_ : before;
        sampler_.add(print, before, seen(view, print.enable), [&](Lit lit) { return seen(view, lit); });
    }

    const Wiring& wiring_;
    const DecisionTable& table_;
    const Clocking& clocking_;
    const DesignOptions& options_;
    Extent extent_;
    Interface interface_;  ///< Its inputs and clocks alone.
    std::vector<std::size_t> clock_inputs_;
    Asynchrony asynchrony_;
    Netlist netlist_;
    Aig& aig_;
    Settler settler_;
    PrintSampler sampler_;
    Word inputs_;  ///< By input of the wiring, with each clock at the level at which it is sampled.
    std::vector<bool> can_move_;
    Word ticks_;                               ///< By clock.
    std::map<std::size_t, Lit> last_inputs_;   ///< By input of the wiring, if they are watched.
    std::vector<std::pair<Lit, Word>> moves_;  ///< Whether inputs move between samples, and the predicates meanwhile.
    std::vector<Transient> transients_;
    Lit has_edges_ = always;
    Lit is_first_ = never;
    Word loading_;  ///< For a simulator, by data load: its control stood when the last step ended.
    Lit is_active_ = never;
    Connector* while_active_ = nullptr;
    Connector* unsettled_ = nullptr;
};

}  // namespace

Netlist build_netlist(const Wiring& wiring, const DecisionTable& table, const Clocking& clocking,
                      const DesignOptions& options, Extent extent) {
    return StepBuilder(wiring, table, clocking, options, extent).build();
}

}  // namespace hilt
