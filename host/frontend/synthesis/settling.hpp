#pragma once

// How a design settles after its inputs or its clocks have moved. It does so in rounds: latches and asynchronous
// controls react, then every register whose clock pin rose fires, and so on until nothing can. Simulators and clock
// trees differ in the order of things that happen together, so whatever rests on that order becomes unknown.

#include <deque>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "host/engine/prove/sat.hpp"
#include "host/frontend/synthesis/motion.hpp"
#include "host/model/design/netlist.hpp"

namespace hilt {

/// Something that sets the design moving.
struct Stimulus {
    Connector* before = nullptr;  ///< The settled view that it starts from.
    Word inputs;                  ///< By input of the wiring: what they become.
    Word sources;                 ///< The literals of the wiring that may differ at first.
    Lit happens = always;
    /// The bits that can load have yet to follow their controls.
    bool is_fresh = false;
    /// The design may never have been as `before` has it, so that a pin which seems to move may or may not have.
    Lit is_unsure = never;
    /// A clock pin that is high may have just risen.
    Lit may_have_risen = never;
};

/// One chance for a clock pin to rise.
struct Firing {
    Connector* before = nullptr;  ///< What its registers read.
    Lit fires = never;
    Lit glitches = never;  ///< It may rise any number of times.
    std::size_t first_motion = 0;
    std::size_t end_motion = 0;
};

/// An instant of a settling at which a control stands that does so neither before nor after it.
struct Transient {
    Lit happens;
    Connector* view = nullptr;
    std::vector<const Print*> prints;  ///< Those without a clock that read what the control does.
};

class Settler {
public:
    /// Gives a new free input, for the outcome of a race.
    using AddOutcome = std::function<Lit()>;

    /// `late` marks the values of the latches that open after others have closed. With an empty `add_outcome`, there
    /// are no races. The references must outlive it.
    Settler(const Wiring& wiring, Netlist& netlist, const std::vector<bool>& late, AddOutcome add_outcome);

    /// The logic on these inputs and stored values. It lasts as long as this does.
    Connector& view(const Word& inputs, const Word& held);
    /// Returns the settled view, and leaves in `held` the value that each bit has there. `transients` may be null.
    Connector& settle(const Stimulus& stimulus, Word& held, std::vector<Transient>* transients);

    [[nodiscard]] const std::vector<Firing>& firings(std::size_t trigger) const { return firings_[trigger]; }
    /// The reads of large memories that the views have connected.
    [[nodiscard]] const std::vector<LargeMemories::Read>& large_reads() const { return large_reads_; }
    /// What a block reads of a literal of the wiring when it fires.
    Lit taken(const Firing& firing, Lit lit);
    /// `value`, or any value where `race` is true.
    Lit blurred(Lit value, Lit race);

    std::function<Lit()> add_deviation;  ///< For the views, as in Connector.

private:
    struct Run;
    using Races = std::vector<std::pair<std::size_t, Lit>>;  ///< With rising indices of storage.

    bool follow_loads(Run& run);
    Motion& move(Run& run, bool is_fresh);
    void find_load_races(const Run& run, Motion& motion, std::size_t index, Races& glitching, Races& closing);
    std::vector<Firing> find_firings(const Run& run);
    void fire(Run& run, const std::vector<Firing>& firings);
    void note_runt(Run& run, const Storage& bit, const Firing& firing);
    Lit write_others(const Storage& bit, const std::vector<Firing>& firings, Lit& next);
    void blur_delayed(Run& run, const std::vector<Firing>& firings);
    void blur_glitching(Run& run, const std::vector<Firing>& firings);
    Transient find_transient(const Stimulus& stimulus, std::size_t first_motion, Connector& settled);
    void give_up(Run& run, Lit goes_on);
    void blur(Run& run, const Races& races, Race::Kind kind);
    void change(Run& run, std::size_t index, Lit value) const;

    Lit moved(std::size_t first_motion, std::size_t end_motion, Lit lit);
    /// The literal, or `never` if no state and no inputs make it true.
    Lit if_possible(Lit lit);

    const Wiring& wiring_;
    Netlist& netlist_;
    Aig& aig_;
    const std::vector<bool>& late_;
    AddOutcome add_outcome_;
    std::vector<LargeMemories::Read> large_reads_;
    std::deque<Connector> views_;
    std::deque<Motion> motions_;
    std::vector<std::vector<Firing>> firings_;
    std::optional<Sat> sat_;
    std::unordered_map<std::uint32_t, bool> possible_;
};

}  // namespace hilt
