// What the interlock should do, by the requirements in README.md. The design counts cycles in a state machine; this
// notes when things happened and compares times, so that the two are unlikely to share a mistake.

#include <cstdint>
#include <optional>

#include "hilt_model.hpp"

class Interlock {
public:
    void step(const hilt::Inputs& in, hilt::Outputs& out) {
        // Nothing is specified before the first reset.
        if (was_reset_) {
            out.valve_o = stroke_began_.has_value() && buttons(in) == 2 && guard_closed(in) && !in.estop_i;  // R5
            out.ready_o = armed_ && !first_press_;
            out.faults_o = faults_;
        }

        // The clock edge.
        if (in.rst_i) {
            *this = {};
            was_reset_ = true;
            return;
        }
        ++now_;
        const unsigned faults = next_faults(in);
        follow_buttons(in);
        faults_ = faults;
        ack_was_down_ = in.ack_i;
        if (in.guard_a_i == in.guard_b_i) channels_agreed_ = now_;
    }

private:
    using Cycle = std::uint64_t;
    static constexpr Cycle discrepancy_cycles = 4;
    static constexpr Cycle two_hand_cycles = 3;
    static constexpr Cycle stroke_cycles = 12;

    static constexpr unsigned stop = 1;
    static constexpr unsigned discrepancy = 2;
    static constexpr unsigned overrun = 4;

    static bool guard_closed(const hilt::Inputs& in) { return in.guard_a_i && in.guard_b_i; }  // R1
    static int buttons(const hilt::Inputs& in) { return (in.left_i ? 1 : 0) + (in.right_i ? 1 : 0); }

    [[nodiscard]] bool stroke_time_is_up() const { return stroke_began_ && now_ - *stroke_began_ >= stroke_cycles; }

    [[nodiscard]] unsigned next_faults(const hilt::Inputs& in) const {
        const bool channels_differ = in.guard_a_i != in.guard_b_i;
        unsigned faults = faults_;
        if (ack_was_down_ && !in.ack_i && buttons(in) == 0) faults &= channels_differ ? discrepancy : 0;  // R8
        if (channels_differ && now_ - channels_agreed_ > discrepancy_cycles) faults |= discrepancy;       // R2
        if (in.estop_i) faults |= stop;                                                                   // R3
        if (stroke_time_is_up() && !in.bottom_i) faults |= overrun;                                       // R7
        return faults;
    }

    void follow_buttons(const hilt::Inputs& in) {
        if (!guard_closed(in) || in.estop_i || faults_ != 0) {
            disarm();
        } else if (stroke_began_) {
            if (buttons(in) < 2 || in.bottom_i || stroke_time_is_up()) disarm();  // R6
        } else if (buttons(in) == 0) {
            armed_ = true;
            first_press_.reset();
        } else if (armed_ && buttons(in) == 2) {  // R4
            disarm();
            stroke_began_ = now_;
        } else if (armed_) {
            if (!first_press_) first_press_ = now_;
            if (now_ - *first_press_ >= two_hand_cycles) disarm();
        }
    }

    void disarm() {
        armed_ = false;
        first_press_.reset();
        stroke_began_.reset();
    }

    bool was_reset_ = false;
    Cycle now_ = 0;
    unsigned faults_ = stop;  // R3
    bool ack_was_down_ = false;
    Cycle channels_agreed_ = 0;
    bool armed_ = false;  // Both buttons were seen released, and the press has been safe since.
    std::optional<Cycle> first_press_;
    std::optional<Cycle> stroke_began_;
};

HILT_MODEL(Interlock);
