#include "host/frontend/synthesis/settling.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace hilt {
namespace {

/// Past so many rounds that reach no new clock pin, or so many passes through latches, what still moves is unknown.
constexpr std::size_t most_idle_rounds = 3;
constexpr std::size_t most_passes = 8;
constexpr int most_conflicts = 2000;

}  // namespace

struct Settler::Run {
    const Stimulus& stimulus;
    Word& held;
    Connector* now = nullptr;
    Word sources;  ///< What has changed since `now`.
    std::size_t first_motion = 0;
    std::size_t round = 0;
    std::size_t round_motion = 0;                  ///< The first of this round.
    std::unordered_map<std::uint32_t, Lit> runts;  ///< For the next Motion.
};

Settler::Settler(const Wiring& wiring, Netlist& netlist, const std::vector<bool>& late, AddOutcome add_outcome)
    : wiring_(wiring),
      netlist_(netlist),
      aig_(netlist.aig),
      late_(late),
      add_outcome_(std::move(add_outcome)),
      firings_(wiring.triggers.size()) {}

Connector& Settler::view(const Word& inputs, const Word& held) {
    Connector& connector = views_.emplace_back(wiring_, aig_, &large_reads_);
    connector.add_deviation = add_deviation;
    for (std::size_t i = 0; i < inputs.size(); ++i) connector.bind(wiring_.inputs[i], inputs[i]);
    for (std::size_t i = 0; i < held.size(); ++i) {
        const Storage& bit = wiring_.storage[i];
        connector.bind(bit.stored, held[i]);
        if (bit.can_load() && late_[bit.value.node()]) connector.bind(bit.value, held[i]);
    }
    return connector;
}

Connector& Settler::settle(const Stimulus& stimulus, Word& held, std::vector<Transient>* transients) {
    Run run{stimulus, held, stimulus.before, stimulus.sources, motions_.size()};
    std::set<std::size_t> reached;
    for (std::size_t idle_rounds = 0; run.round == 0 || !run.sources.empty(); ++run.round) {
        run.round_motion = motions_.size();
        if (!follow_loads(run)) break;
        const std::vector<Firing> firings = find_firings(run);
        const std::size_t reached_before = reached.size();
        Word goes_on;
        for (std::size_t i = 0; i < firings.size(); ++i) {
            if (firings[i].fires == never && firings[i].glitches == never) continue;
            reached.insert(i);
            goes_on.insert(goes_on.end(), {firings[i].fires, firings[i].glitches});
        }
        if (goes_on.empty()) break;
        if (reached.size() == reached_before && ++idle_rounds > most_idle_rounds) {
            give_up(run, aig_.any(goes_on));
            break;
        }
        fire(run, firings);
    }
    if (transients != nullptr) transients->push_back(find_transient(stimulus, run.first_motion, *run.now));
    return *run.now;
}

/// Returns false if it has had to give up.
bool Settler::follow_loads(Run& run) {
    for (std::size_t pass = 0; pass == 0 || !run.sources.empty(); ++pass) {
        const bool is_fresh = run.stimulus.is_fresh && motions_.size() == run.first_motion;
        Motion& motion = move(run, is_fresh);
        Races opened;
        Races glitching;
        Races closing;
        Word changes;
        for (std::size_t i = 0; i < run.held.size(); ++i) {
            const Storage& bit = wiring_.storage[i];
            if (!bit.can_load() || !(is_fresh || motion.touches(bit.load) || motion.touches(bit.loaded))) continue;
            if (add_outcome_ && motion.touches(bit.load)) find_load_races(run, motion, i, glitching, closing);
            const Lit is_open = motion.after(bit.load);
            if (is_open == never) continue;
            if (!is_fresh && is_open == motion.before(bit.load) &&
                motion.after(bit.loaded) == motion.before(bit.loaded))
                continue;
            const Lit value = aig_.choose(is_open, motion.after(bit.loaded), run.held[i]);
            if (late_[bit.value.node()]) {
                opened.emplace_back(i, value);
                changes.push_back(aig_.differ(value, run.held[i]));
            } else {
                run.held[i] = value;
            }
        }
        if (pass == 0 || if_possible(aig_.any(changes)) != never) {
            for (const auto& [i, value] : opened) change(run, i, value);
        }
        const Word unblurred = pass < most_passes ? Word() : run.held;
        blur(run, glitching, Race::Kind::glitch);
        blur(run, closing, Race::Kind::closing);
        if (pass < most_passes || run.sources.empty()) continue;
        for (std::size_t i = 0; i < unblurred.size(); ++i) changes.push_back(aig_.differ(unblurred[i], run.held[i]));
        give_up(run, aig_.any(changes));
        return false;
    }
    return true;
}

Motion& Settler::move(Run& run, bool is_fresh) {
    Connector& next = view(run.stimulus.inputs, run.held);
    Motion& motion = motions_.emplace_back(wiring_, aig_, *std::exchange(run.now, &next), next,
                                           wiring_.spread(std::exchange(run.sources, {}), late_), late_);
    motion.runts = std::exchange(run.runts, {});
    for (std::size_t i = 0; i < run.held.size() && !is_fresh; ++i) {
        const Storage& bit = wiring_.storage[i];
        if (bit.can_load() && !motion.touches(bit.load) && !motion.touches(bit.loaded))
            next.bind(bit.value, run.held[i]);
    }
    return motion;
}

void Settler::find_load_races(const Run& run, Motion& motion, std::size_t index, Races& glitching, Races& closing) {
    const Storage& bit = wiring_.storage[index];
    Connector& start = motions_[run.round_motion].before;
    const Lit is_unsure = run.round == 0 ? run.stimulus.is_unsure : never;
    const Lit is_closed = !motion.after(bit.load);
    Word by_glitch;
    Word by_closing;
    for (const auto [active, data] : bit.controls) {
        const Lit ends = aig_.both(motion.before(active), is_closed);
        const Lit was_brief = aig_.both(ends, aig_.either(is_unsure, !start(active)));
        const Lit pulses = if_possible(aig_.either(was_brief, aig_.both(motion.glitches(active), is_closed)));
        const Lit has_stood = aig_.either(start(active), moved(run.round_motion, motions_.size(), active));
        const Lit ended = aig_.either(ends, aig_.all(Word{has_stood, motion.before(bit.load), is_closed}));
        if (pulses == never && ended == never) continue;
        const Lit data_moves = moved(run.round_motion, motions_.size(), data);
        by_closing.push_back(aig_.both(ended, data_moves));
        if (pulses == never && bit.controls.size() == 1) continue;
        const Lit loaded = motion.before(data);
        // The edge that makes the pulse may also have changed the bit.
        const Lit would_change = aig_.differ(loaded, run.held[index]);
        by_glitch.push_back(
            aig_.both(pulses, aig_.any(Word{data_moves, would_change, aig_.differ(loaded, start(bit.value))})));
        // Of two controls that end in one round, either may be the last.
        if (bit.controls.size() > 1) by_closing.push_back(aig_.both(ended, would_change));
    }
    glitching.emplace_back(index, aig_.any(by_glitch));
    closing.emplace_back(index, aig_.any(by_closing));
}

std::vector<Firing> Settler::find_firings(const Run& run) {
    Connector& start = motions_[run.round_motion].before;
    std::vector<Firing> firings;
    for (const Trigger& trigger : wiring_.triggers) {
        Firing& firing = firings.emplace_back(Firing{&start, never, never, run.first_motion, motions_.size()});
        const Lit pin = trigger.pin();
        bool is_touched = false;
        Lit changes = never;
        for (std::size_t i = run.round_motion; i < motions_.size(); ++i) {
            is_touched = is_touched || motions_[i].touches(pin);
            const Lit change_now = motions_[i].changes(pin);
            firing.glitches =
                aig_.any(Word{firing.glitches, motions_[i].glitches(pin), aig_.both(changes, change_now)});
            changes = aig_.either(changes, change_now);
        }
        if (is_touched) firing.fires = aig_.all(Word{!start(pin), (*run.now)(pin)});
        if (run.round == 0) {
            firing.glitches = aig_.any(Word{firing.glitches, aig_.both(run.stimulus.is_unsure, changes),
                                            aig_.both(run.stimulus.may_have_risen, (*run.now)(pin))});
        }
        if (run.round > 0 || run.stimulus.is_fresh) firing.fires = if_possible(firing.fires);
        firing.glitches = add_outcome_ ? if_possible(firing.glitches) : never;
    }
    return firings;
}

void Settler::fire(Run& run, const std::vector<Firing>& firings) {
    Races racing;
    for (std::size_t i = 0; i < run.held.size(); ++i) {
        const Storage& bit = wiring_.storage[i];
        if (!bit.trigger || bit.load == always) continue;
        const Firing& firing = firings[*bit.trigger];
        Lit next = run.held[i];
        Lit race = never;
        if (firing.fires != never) {
            const bool load_is_steady = moved(run.round_motion, firing.end_motion, bit.load) == never &&
                                        moved(run.round_motion, firing.end_motion, bit.loaded) == never;
            const Lit takes = aig_.both(firing.fires, !(*run.now)(bit.load));
            next = aig_.choose(load_is_steady ? firing.fires : takes, (*firing.before)(bit.clocked), next);
            if (add_outcome_) race = aig_.both(takes, moved(firing.first_motion, firing.end_motion, bit.clocked));
        }
        if (add_outcome_ && bit.can_load()) note_runt(run, bit, firing);
        race = aig_.either(race, write_others(bit, firings, next));
        if (race != never) racing.emplace_back(i, race);
        change(run, i, next);
    }
    blur(run, racing, Race::Kind::data);
    blur_delayed(run, firings);
    blur_glitching(run, firings);
    for (std::size_t i = 0; i < firings.size(); ++i) {
        Firing firing = firings[i];
        firing.fires = aig_.both(firing.fires, run.stimulus.happens);
        firing.glitches = aig_.both(firing.glitches, run.stimulus.happens);
        if (firing.fires != never || firing.glitches != never) firings_[i].push_back(firing);
    }
}

/// An edge may slip in before a control arrives, or through a gap in it, and change the bit for an instant.
void Settler::note_runt(Run& run, const Storage& bit, const Firing& firing) {
    const Lit has_edge = aig_.either(firing.fires, firing.glitches);
    if (has_edge == never) return;
    const Lit load_moves = moved(run.round_motion, firing.end_motion, bit.load);
    const Lit runt = if_possible(aig_.all(Word{load_moves, has_edge, (*run.now)(bit.load)}));
    if (runt == never) return;
    run.runts[bit.value.node()] = runt;
    run.sources.push_back(bit.value);
}

/// Returns whether those writes race with their clocks, or with each other.
Lit Settler::write_others(const Storage& bit, const std::vector<Firing>& firings, Lit& next) {
    if (bit.other_writes.empty()) return never;
    const Firing& own = firings[*bit.trigger];
    Lit is_written = aig_.both(own.fires, (*own.before)(bit.written));
    Word races;
    for (const Write& write : bit.other_writes) {
        const Firing& firing = firings[write.trigger];
        races.push_back(firing.glitches);
        if (firing.fires == never) continue;
        const Lit writes = aig_.both(firing.fires, (*firing.before)(write.enable));
        const Lit data = (*firing.before)(write.data);
        races.insert(races.end(), {aig_.all(Word{writes, is_written, aig_.differ(data, next)}),
                                   aig_.both(firing.fires, moved(firing.first_motion, firing.end_motion, write.enable)),
                                   aig_.both(writes, moved(firing.first_motion, firing.end_motion, write.data))});
        next = aig_.choose(writes, data, next);
        is_written = aig_.either(is_written, writes);
    }
    return aig_.any(races);
}

void Settler::blur_delayed(Run& run, const std::vector<Firing>& firings) {
    for (std::size_t pin = 0; pin < firings.size(); ++pin) {
        const Firing& firing = firings[pin];
        if (!wiring_.triggers[pin].is_delayed || firing.fires == never) continue;
        Word held = run.held;
        std::vector<std::size_t> bits;
        for (std::size_t i = 0; i < held.size(); ++i) {
            if (wiring_.storage[i].trigger != pin) continue;
            held[i] = (*firing.before)(wiring_.storage[i].value);
            bits.push_back(i);
        }
        Connector& later = view(run.stimulus.inputs, held);
        Races races;
        for (const std::size_t i : bits) {
            const Storage& bit = wiring_.storage[i];
            const Lit differs = aig_.differ((*firing.before)(bit.clocked), later(bit.clocked));
            races.emplace_back(i, aig_.all(Word{firing.fires, differs, !(*run.now)(bit.load)}));
        }
        blur(run, races, Race::Kind::data);
    }
}

// A clock that glitches may have several edges, so once one of its bits would change, each of them may.
void Settler::blur_glitching(Run& run, const std::vector<Firing>& firings) {
    std::map<Lit, Lit> matters;  // By the glitch.
    std::vector<std::size_t> bits;
    for (std::size_t i = 0; i < run.held.size(); ++i) {
        const Storage& bit = wiring_.storage[i];
        if (!bit.trigger || bit.load == always || firings[*bit.trigger].glitches == never) continue;
        const Firing& firing = firings[*bit.trigger];
        const Lit would_change = aig_.any(Word{aig_.differ((*firing.before)(bit.clocked), (*run.now)(bit.value)),
                                               moved(firing.first_motion, firing.end_motion, bit.clocked)});
        Lit& any = matters[firing.glitches];
        any = aig_.either(any, aig_.both(would_change, !(*run.now)(bit.load)));
        bits.push_back(i);
    }
    Races races;
    for (const std::size_t i : bits) {
        const Storage& bit = wiring_.storage[i];
        const Lit glitch = firings[*bit.trigger].glitches;
        races.emplace_back(i, aig_.all(Word{glitch, matters[glitch], !(*run.now)(bit.load)}));
    }
    blur(run, races, Race::Kind::glitch);
}

/// Makes unknown all that storage can clock or load, where `goes_on` says that the design has not settled.
void Settler::give_up(Run& run, Lit goes_on) {
    Word values;
    for (const Storage& bit : wiring_.storage) values.push_back(bit.value);
    const std::vector<bool> from_storage = wiring_.spread(values);
    const auto may_fire = [&](std::size_t trigger) { return from_storage[wiring_.triggers[trigger].clock.node()]; };
    Races races;
    for (std::size_t i = 0; i < run.held.size(); ++i) {
        const Storage& bit = wiring_.storage[i];
        if ((bit.trigger && may_fire(*bit.trigger)) || from_storage[bit.load.node()] ||
            from_storage[bit.loaded.node()] || std::ranges::any_of(bit.other_writes, may_fire, &Write::trigger))
            races.emplace_back(i, goes_on);
    }
    blur(run, races, Race::Kind::endless);
    for (std::size_t i = 0; i < firings_.size() && add_outcome_; ++i) {
        if (may_fire(i)) firings_[i].push_back({run.now, never, aig_.both(goes_on, run.stimulus.happens)});
    }
    run.now = &view(run.stimulus.inputs, run.held);
    for (std::size_t i = 0; i < run.held.size(); ++i) run.held[i] = (*run.now)(wiring_.storage[i].value);
}

void Settler::blur(Run& run, const Races& races, Race::Kind kind) {
    if (!add_outcome_) return;
    // One question for each variable keeps the solver's work small beside that of building the logic.
    for (auto first = races.begin(), end = first; first != races.end(); first = end) {
        const Storage& variable = wiring_.storage[first->first];
        Word all;
        for (; end != races.end() && wiring_.storage[end->first].cell == variable.cell; ++end)
            all.push_back(end->second);
        const Lit any = if_possible(aig_.any(all));
        if (any == never) continue;
        for (auto race = first; race != end; ++race)
            change(run, race->first, blurred(run.held[race->first], race->second));
        netlist_.races.push_back(
            {kind, variable.name, wiring_.place(*variable.cell), aig_.both(any, run.stimulus.happens)});
    }
}

void Settler::change(Run& run, std::size_t index, Lit value) const {
    if (std::exchange(run.held[index], value) == value) return;
    run.sources.insert(run.sources.end(), {wiring_.storage[index].stored, wiring_.storage[index].value});
}

Lit Settler::taken(const Firing& firing, Lit lit) {
    const Lit value = (*firing.before)(lit);
    if (!add_outcome_ || wiring_.aig().node(lit).kind == Aig::Kind::constant) return value;
    return blurred(value, aig_.either(firing.glitches, moved(firing.first_motion, firing.end_motion, lit)));
}

Lit Settler::blurred(Lit value, Lit race) {
    return race == never || !add_outcome_ ? value : aig_.differ(aig_.both(race, add_outcome_()), value);
}

Lit Settler::moved(std::size_t first_motion, std::size_t end_motion, Lit lit) {
    Lit any = never;
    for (std::size_t i = first_motion; i < end_motion; ++i) any = aig_.either(any, motions_[i].moves(lit));
    return any;
}

Lit Settler::if_possible(Lit lit) {
    if (aig_.node(lit).kind != Aig::Kind::gate) return lit;
    const auto [entry, is_new] = possible_.try_emplace(lit.code());
    if (is_new) {
        if (!sat_) sat_.emplace(aig_, Deadline());
        entry->second = sat_->solve(lit, most_conflicts) != Answer::no;
    }
    return entry->second ? lit : never;
}

}  // namespace hilt
